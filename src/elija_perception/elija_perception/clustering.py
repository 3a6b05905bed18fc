"""DTW K-means (Howard and Messum, 2011): K-means whose centres are members."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from elija_core.hearing import Clusters
from elija_core.sound import Floats, Ints
from elija_perception.dtw import Bank, Query, Warping

_MAX_ROUNDS = 30
_MOST_TRIED, _SAMPLED = 256, 48


def medoid(items: Sequence[Floats], warping: Warping) -> int:
    """The index of the feature sequence with the least total distance from the others.

    Of many, only those are tried that lie nearest to an even sample, so the cost grows linearly.
    """
    bank = Bank(items)

    def distances(at: int) -> Floats:
        return warping.distances(Query.whole(items[at]), bank)

    tried = np.arange(len(items))
    if len(items) > _MOST_TRIED:
        rough = sum(map(distances, (n * len(items) // _SAMPLED for n in range(_SAMPLED))))
        tried = np.sort(np.argsort(rough, kind="stable")[:_SAMPLED])
    return int(tried[np.argmin([distances(at).sum() for at in tried.tolist()])])


def dtw_k_means(items: Sequence[Floats], count: int, seed: int, warping: Warping) -> Clusters:
    """Cluster feature sequences (frames, width) into at most ``count``, by k-medoids under DTW.

        label[i] = argmin over k of d(centre[k], item[i])
        centre[k] = argmin over its members m of the sum over its members i of d(m, i)

    The two steps alternate until no centre moves. The papers draw the first centres uniformly. We
    draw them as k-means++ does (Arthur and Vassilvitskii, 2007), which seldom puts two in one
    cluster. Fewer than ``count`` come out only if there are fewer different items.
    """
    if not items:
        return Clusters(np.zeros(0, np.int32), np.zeros(0, np.int32))
    everything = Bank(items)

    def distances(item: int) -> Floats:
        return warping.distances(Query.whole(items[item]), everything)

    @cache
    def central(*members: int) -> int:
        return members[medoid([items[member] for member in members], warping)]

    rng = np.random.default_rng(seed)
    from_centre: dict[int, Floats] = {}
    nearest = np.ones(len(items))
    while len(from_centre) < count and nearest.any():
        centre = int(rng.choice(len(items), p=nearest / nearest.sum()))
        row = distances(centre)
        spare = (row - row[centre]).clip(0)  # A distance from itself is rounding error.
        nearest = np.minimum(nearest, spare) if from_centre else spare.astype(np.float64)
        from_centre[centre] = row

    labels = _assign(from_centre)
    for _ in range(_MAX_ROUNDS):
        centres = [central(*np.flatnonzero(labels == k).tolist()) for k in range(len(from_centre))]
        if centres == list(from_centre):
            break
        from_centre = {
            centre: from_centre[centre] if centre in from_centre else distances(centre)
            for centre in centres
        }
        labels = _assign(from_centre)
    return Clusters(labels, np.array(list(from_centre), np.int32))


def _assign(from_centre: dict[int, Floats]) -> Ints:
    labels: Ints = np.argmin(list(from_centre.values()), axis=0).astype(np.int32)
    labels[list(from_centre)] = range(len(from_centre))
    return labels
