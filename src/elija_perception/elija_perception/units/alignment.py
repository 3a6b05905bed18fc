"""Forced alignment: which stretch of an answer goes with which unit of the babble that drew it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from elija_core.acoustics import STATES
from elija_core.sound import Floats, Ints

_SKIP_PENALTY = 40.0
"""The cost of leaving out a unit, which the caregiver may not have heard."""
_CHUNK = 256


def align(
    answers: Sequence[Floats], sequences: Sequence[Floats], skip: float = _SKIP_PENALTY
) -> list[Ints]:
    """For each frame of each answer (frames, features), its place in that answer's state sequence.

    A sequence (2 + STATES * units, features) is the means of silence, of each unit's states in
    turn, and of silence again. By Viterbi's (1967) recursion, for frame x and state j's mean m:

        D[t, j] = |x[t] - m[j]|^2 + min(D[t-1, j],  D[t-1, j-1],  D[t-1, j-1-STATES] + skip)

    The last way is open only where j begins a unit, or is the final silence.
    """
    order = np.argsort([len(answer) for answer in answers], kind="stable")
    paths: dict[int, Ints] = {}
    for at in range(0, len(order), _CHUNK):
        chunk = order[at : at + _CHUNK].tolist()
        found = _viterbi([answers[i] for i in chunk], [sequences[i] for i in chunk], skip)
        paths.update(zip(chunk, found, strict=True))
    return [paths[index] for index in range(len(answers))]


def _viterbi(answers: Sequence[Floats], sequences: Sequence[Floats], skip: float) -> list[Ints]:
    frames, states = _padded(answers), _padded(sequences)
    costs = np.square(states).sum(axis=2)[:, None] - 2 * frames @ states.transpose(0, 2, 1)
    costs = np.ascontiguousarray(costs.transpose(1, 2, 0))
    total = np.full(costs.shape[1:], np.inf, np.float32)
    total[0] = 0
    moves = np.zeros(costs.shape, np.int8)
    for frame in range(1, len(costs)):
        onward, leap = total[:-1].copy(), total[: -STATES - 1 : STATES] + skip
        moves[frame, 1:] = onward < total[1:]
        np.minimum(total[1:], onward, out=total[1:])
        landing = total[STATES + 1 :: STATES]
        moves[frame, STATES + 1 :: STATES][leap < landing] = STATES + 1
        np.minimum(landing, leap, out=landing)
        total += costs[frame]
    lengths, each = np.array([len(answer) for answer in answers]), np.arange(len(answers))
    state = np.array([len(each) - 1 for each in sequences])
    paths = np.zeros((len(answers), len(costs)), np.int32)
    for frame in reversed(range(len(costs))):
        paths[:, frame] = state
        state = state - moves[frame, state, each] * (frame < lengths)
    return [path[:length] for path, length in zip(paths, lengths, strict=True)]


def _padded(arrays: Sequence[Floats]) -> Floats:
    padded = np.zeros((len(arrays), max(map(len, arrays)), arrays[0].shape[1]), np.float32)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return padded
