"""Where her reformulation of a try differs from her own word: her voice against her voice."""

from __future__ import annotations

import numpy as np

from elija_core.sound import Floats

_SAME, _OTHER = 20.0, 120.0
"""The squared distances between frames of one sound of hers, and of two."""
_BEND = 0.1


def differences(word: Floats, answer: Floats) -> Floats:
    """(frames,): for each frame of the word, the sum of c over the DTW path's steps in it.

        c = clip((|word[i] - answer[j]|^2 - same) / (other - same), 0, 1)
        D[i, j] = c + min(D[i-1, j-1],  D[i-1, j] + bend,  D[i, j-1] + bend)

    Both are features (frames, features). The recursion is Sakoe and Chiba's (1978).
    """
    squares = np.square(word).sum(axis=1)[:, None] + np.square(answer).sum(axis=1)
    costs = ((squares - 2 * word @ answer.T - _SAME) / (_OTHER - _SAME)).clip(0, 1)
    bent = np.cumsum(costs + _BEND, axis=1)
    totals = np.full((len(word) + 1, len(answer) + 1), np.inf)
    totals[0, 0] = 0
    for above, row, cost, run in zip(totals, totals[1:], costs, bent, strict=False):
        arriving = cost + np.minimum(above[:-1], above[1:] + _BEND)
        row[1:] = run + np.minimum.accumulate(arriving - run)
    found = np.zeros(len(word), np.float32)
    at, there = len(word), len(answer)
    while at and there:
        found[at - 1] += costs[at - 1, there - 1]
        _, at, there = min(
            (totals[at - 1, there - 1], at - 1, there - 1),
            (totals[at - 1, there] + _BEND, at - 1, there),
            (totals[at, there - 1] + _BEND, at, there - 1),
        )
    return found
