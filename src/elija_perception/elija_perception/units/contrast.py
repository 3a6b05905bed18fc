"""Where a reformulation differs from the word that was meant. Both are the caregiver's speech."""

from __future__ import annotations

import numpy as np

from elija_core.sound import Floats
from elija_perception.units.arrays import squared_distances

_SAME, _OTHER = 20.0, 120.0
"""Typical squared distances between two frames of one speech sound, and of different ones."""
_WARP_PENALTY = 0.1


def frame_errors(word: Floats, reformulation: Floats) -> Floats:
    """The error (frames,) at each frame of the word: the sum of c over the DTW path's steps in it.

        c = clip((|word[i] - reformulation[j]|^2 - same) / (other - same), 0, 1)
        D[i, j] = c + min(D[i-1, j-1],  D[i-1, j] + 0.1,  D[i, j-1] + 0.1)

    Both are features (frames, features). The recursion is after Sakoe and Chiba (1978), and c is
    our own.

    >>> frame_errors(np.float32([[0], [20]]), np.float32([[0], [0], [40]])).tolist()
    [0.0, 1.0]
    """
    costs = ((squared_distances(word, reformulation) - _SAME) / (_OTHER - _SAME)).clip(0, 1)
    bent = np.cumsum(costs + _WARP_PENALTY, axis=1)
    totals = np.full((len(word) + 1, len(reformulation) + 1), np.inf)
    totals[0, 0] = 0
    for above, row, cost, run in zip(totals, totals[1:], costs, bent, strict=False):
        arriving = cost + np.minimum(above[:-1], above[1:] + _WARP_PENALTY)
        row[1:] = run + np.minimum.accumulate(arriving - run)
    found = np.zeros(len(word), np.float32)
    at, there = len(word), len(reformulation)
    while at and there:
        found[at - 1] += costs[at - 1, there - 1]
        _, at, there = min(
            (totals[at - 1, there - 1], at - 1, there - 1),
            (totals[at - 1, there] + _WARP_PENALTY, at - 1, there),
            (totals[at, there - 1] + _WARP_PENALTY, at, there - 1),
        )
    return found
