"""Which units each babble's answers really stand for.

A caregiver mishears a third of a babble's units, and the network would learn little from such
labels. But all the caregivers say back the same thing, and the first says it so regularly that a
small network can decode it. So that caregiver's answer, decoded, labels everyone's.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from elija_core.acoustics import AcousticModel, Search
from elija_core.sound import Floats
from elija_perception.units.decoding import emission_costs, viterbi_decode
from elija_perception.units.network import features

Row = tuple[int, ...]

# In the decoder's costs. Of many units, some that are unsure or seldom answered seem the best by
# chance, so each frame costs this much for each nat of either.
_UNSURE, _SELDOM = 4.0, 3.0
_RARELY_DECODED = 10.0
"""For each use and nat. As the passes go on, one unit takes over from those that sound like it."""
_EFFORT, _INSERTION_PENALTY = 12.5, -15.0
_PASSES = 5
_LEAST_SHARE = 0.0025


def relabelled(
    model: AcousticModel,
    answers: Sequence[Floats],
    babbles: Sequence[Row],
    efforts: Mapping[int, float],
) -> list[Row]:
    """The Viterbi decoding of each answer (frames, observations), as unit ids (our own costs).

    a frame costs  -4 ln(strength / its mean) - 3 ln(share of the babbles / its mean)
    a unit costs   12.5 effort - 15 - 10 ln(share of the last pass's decodings / the largest)
    """
    heard = [features(model.layers, each) for each in answers]
    strengths = model.confirmed / (model.confirmed + model.refuted)
    answered = _shares(model, babbles)
    per_frame = -_UNSURE * np.log(strengths / strengths.mean())
    per_frame -= _SELDOM * np.log(answered / answered.mean())
    effort = _EFFORT * np.array([efforts[unit] for unit in model.units], np.float32)
    priors, rows = np.zeros_like(effort), list(babbles)
    for iteration in range(_PASSES):
        search, rows = Search(priors + effort, _INSERTION_PENALTY), []
        for each in heard:
            costs = emission_costs(each, model.means, model.silence) + per_frame[:, None]
            spans, _ = viterbi_decode(costs, model.positions, search)
            rows.append(tuple(int(model.units[span.hmm]) for span in spans))
        shares = _shares(model, rows)
        priors = _RARELY_DECODED * -np.log(shares / shares.max())
        if iteration >= _PASSES // 2:
            priors[shares < _LEAST_SHARE] = np.inf
    return rows


def _shares(model: AcousticModel, rows: Iterable[Row]) -> Floats:
    """(hmms,): the share that each one's unit has in these rows."""
    counts = Counter(unit for row in rows for unit in row)
    return np.array([(counts[unit] + 1) / counts.total() for unit in model.units], np.float32)
