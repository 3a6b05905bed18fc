"""Keeping a few sure units that between them draw all of her sounds."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from elija_executive.units.averaging import Stretches
from elija_executive.units.prototypes import Prototypes

_DOUBT = 6.0
"""The squared distance that a nat of misgiving is worth."""
_UNEXPLAINED = 60.0
"""The most that one stretch of her answers can cost."""


def chosen(
    prototypes: Prototypes, stretches: Stretches, units: Sequence[int], count: int
) -> list[int]:
    """At most ``count`` of the units; or all, if she has answered none.

    Units are taken greedily by how much better they explain her answers than those taken so far.
    So a second unit for one sound of hers gains little, and the only one for a rare sound much.
    """
    among = np.isin(prototypes.units, units)
    rows = among[stretches.entries] & stretches.heard
    answered = np.unique(prototypes.units[stretches.entries[rows]])
    if not len(answered):
        return list(units)
    distances = stretches.distances[rows]
    costs = distances - distances.min(axis=1, keepdims=True)
    costs += _DOUBT * prototypes.misgivings
    by_unit = np.array([costs[:, prototypes.units == unit].min(axis=1) for unit in answered])
    by_unit = by_unit.clip(max=_UNEXPLAINED)
    best = np.full(by_unit.shape[1], _UNEXPLAINED, np.float32)
    kept: list[int] = []
    while len(kept) < min(count, len(answered)):
        totals = np.minimum(by_unit, best).sum(axis=1)
        totals[kept] = np.inf
        kept.append(int(totals.argmin()))
        best = np.minimum(best, by_unit[kept[-1]])
    return sorted(answered[kept].tolist())
