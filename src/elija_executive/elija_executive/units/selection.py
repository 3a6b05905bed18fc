"""Pruning: keeping a few reliable units that between them explain all the caregiver's answers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import Fit, Position

_PRIOR_WEIGHT = 6.0
"""The squared distance that a nat of prior cost is worth."""
_UNEXPLAINED = 60.0
"""The most that one stretch of an answer can cost."""


def select_units(
    fit: Fit, priors: NDArray[np.float64], units: Sequence[int], count: int
) -> list[int]:
    """The ids of at most ``count`` of the ``units``; or of all, if none has been answered.

    Greedy facility location (Nemhauser, Wolsey and Fisher, 1978). With d `Fit.distances` less each
    stretch's least, and ``priors`` (hmms,) in nats, each next unit is the one that most lowers

        sum over stretches s of min(60, min over the units u taken of d[s, u] + 6 prior[u])

    So a second unit for one sound gains little, and the only one for a rare sound gains much.
    """
    model = fit.model
    rows = np.isin(model.units, units)[fit.hmms] & (fit.frames > 0)
    answered = np.unique(model.units[fit.hmms[rows]])
    if not len(answered):
        return list(units)
    every, columns = np.unique(model.units, return_inverse=True)
    prior_at = np.zeros((len(Position), len(every)))
    prior_at[model.positions, columns] = priors
    costs = fit.distances[rows] - fit.distances[rows].min(axis=1, keepdims=True)
    costs += _PRIOR_WEIGHT * prior_at[model.positions[fit.hmms[rows]]]
    by_unit = np.ascontiguousarray(costs[:, np.isin(every, answered)].T).clip(max=_UNEXPLAINED)
    best = np.full(by_unit.shape[1], _UNEXPLAINED, np.float32)
    kept: list[int] = []
    while len(kept) < min(count, len(answered)):
        totals = np.minimum(by_unit, best).sum(axis=1)
        totals[kept] = np.inf
        kept.append(int(totals.argmin()))
        best = np.minimum(best, by_unit[kept[-1]])
    return sorted(answered[kept].tolist())
