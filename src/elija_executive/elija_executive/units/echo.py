"""Where her echo of a try differs from her own word: her voice against her voice."""

from __future__ import annotations

import numpy as np

from elija_core.sound import Floats

_SAME, _OTHER = 20.0, 120.0
"""The squared distances between frames of one sound of hers, and of two."""
_BEND = 0.1


def differences(word: Floats, echo: Floats) -> Floats:
    """For each frame of the word, how many frames' worth of plain difference DTW lays at it."""
    squares = np.square(word).sum(axis=1)[:, None] + np.square(echo).sum(axis=1)
    costs = ((squares - 2 * word @ echo.T - _SAME) / (_OTHER - _SAME)).clip(0, 1)
    bent = np.cumsum(costs + _BEND, axis=1)
    totals = np.full((len(word) + 1, len(echo) + 1), np.inf)
    totals[0, 0] = 0
    for above, row, cost, run in zip(totals, totals[1:], costs, bent, strict=False):
        arriving = cost + np.minimum(above[:-1], above[1:] + _BEND)
        row[1:] = run + np.minimum.accumulate(arriving - run)
    found = np.zeros(len(word), np.float32)
    at, there = len(word), len(echo)
    while at and there:
        found[at - 1] += costs[at - 1, there - 1]
        _, at, there = min(
            (totals[at - 1, there - 1], at - 1, there - 1),
            (totals[at - 1, there] + _BEND, at - 1, there),
            (totals[at, there - 1] + _BEND, at, there - 1),
        )
    return found
