"""Keeping one unit for each category of the caregiver's answers. The method is our own."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import STATES, AcousticModel, Fit, Position
from elija_core.sound import Ints

Flags = NDArray[np.bool_]
Doubles = NDArray[np.float64]

_ALIKE = 6.0
_LEAST_CONFIRMED = 4.0


def scatters(fit: Fit) -> Doubles:
    """For each HMM (hmms,), how far its unit's answers lie from that unit's HMMs.

    That is the first quartile of `Fit.distances` over the unit's stretches, as a multiple of the
    median of that over all stretches. A unit that draws now this and now that has a blur for an
    HMM. No answer is near it, and in a word it would explain what it should not.
    """
    columns = np.unique(fit.model.units, return_inverse=True)[1]
    of_stretch = columns[fit.hmms]
    own = fit.distances[np.arange(len(fit.hmms)), of_stretch]
    counts = np.bincount(of_stretch)
    quartiles = own[np.lexsort((own, of_stretch))][counts.cumsum() - counts + counts // 4] + 1e-6
    return np.asarray(quartiles[columns] / np.median(quartiles[of_stretch]), float)


def distinct(model: AcousticModel, groups: Ints, costs: Doubles) -> Flags:
    """Which HMMs are in a group that is answered unlike every cheaper one. All are (hmms,).

    A group has at most one HMM for each position, and one cost; an infinite cost bars it. Two are
    alike if the squared distance between their states' means is under 6, on average over the
    positions in which both have been confirmed 4 times. With no such position, they are not.
    """
    means = model.means.reshape(len(groups), -1)
    names, first, rows = np.unique(groups, return_index=True, return_inverse=True)
    hmms = np.full((len(names), len(Position)), -1)
    known = np.flatnonzero(model.confirmed >= _LEAST_CONFIRMED)
    hmms[rows[known], model.positions[known]] = known
    kept: list[int] = []
    for row in np.argsort(costs[first], kind="stable")[: np.isfinite(costs[first]).sum()]:
        shared = (hmms[row] >= 0) & (hmms[kept] >= 0)
        distances = np.square(means[hmms[row]] - means[hmms[kept]]).sum(axis=2) / STATES
        if not ((distances * shared).sum(axis=1) < _ALIKE * shared.sum(axis=1)).any():
            kept.append(row)
    return np.isin(rows, kept)
