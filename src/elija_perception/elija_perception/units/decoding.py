"""Decoding speech into a sequence of units, by one-pass Viterbi (Vintsyuk, 1971; Ney, 1984).

A path costs, for each unit u in position p after position q, and each frame x in a state of mean m:

    sum over units (insertion + prior[u] + transition[q, p])  +  sum over frames e(x, m)

    e(x, m) = |x - m|^2 - |x - silence|^2

So silence is free. Costs are squared distances between features. The transition costs are our own
and innate: they favour margins and nuclei in turn.
"""

from __future__ import annotations

import numpy as np

from elija_core.acoustics import STATES, Search, Span
from elija_core.sound import Floats, Ints
from elija_perception import _native

_TRANSITION_WEIGHT = 25.0
_NEVER = np.inf
# To a position (column) from another, the start or a pause (row), in the order of `Position`.
#    initial medial final  first later nucleus  the same at the end
_TRANSITIONS = _TRANSITION_WEIGHT * np.array(
    [
        [0.3, 0.3, _NEVER, 0, 0.5, 0, 0.5],
        [0.6, 0.3, _NEVER, 0.2, 0, 0.2, 0],
        [0.3, 0.3, 0.3, 0.6, 0.6, 0.6, 0.6],
        [1, 0, 0, 1, 1, 1, 1],
        [1, 0, 0, 1, 1, 1, 1],
        [2, 1, 1, 2, 2, 2, 2],
        [2, 1, 1, 2, 2, 2, 2],
        [0, 1, 2, 0, 0.5, 0, 0.5],
        [1, 1, 1, 1, 1, 1, 1],
    ],
    np.float32,
)
_ENDINGS = _TRANSITION_WEIGHT * np.array([2, 1, 0, 0.5, 0.5, 0, 0], np.float32)


def emission_costs(features: Floats, means: Floats, silence: Floats) -> Floats:
    """e as (frames, hmms, STATES), from (frames, features) and (hmms * STATES, features)."""
    means = means - silence
    costs = np.square(means).sum(axis=1) - 2 * (features - silence) @ means.T
    return np.asarray(costs.reshape(len(features), -1, STATES))


def viterbi_decode(
    emissions: Floats, positions: Ints, search: Search
) -> tuple[tuple[Span, ...], float]:
    """The spans of the least costly path with at least one unit, and its cost.

    ``emissions`` is from `emission_costs`, and ``positions`` (hmms,) has each HMM's position.
    """
    frames, hmms, _ = emissions.shape
    if search.biases.size and search.biases.shape != (frames, hmms):
        raise ValueError(f"the biases have shape {search.biases.shape}; expected {(frames, hmms)}")
    biased = emissions + search.biases[..., None] if search.biases.size else emissions
    entering = search.priors.astype(float) + search.insertion
    spans, cost = _native.viterbi(biased, positions, entering, _TRANSITIONS, _ENDINGS)
    return tuple(Span(*span) for span in spans), cost
