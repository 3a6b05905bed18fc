"""Which stretch of her answer goes with which unit of the babble that drew it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from elija_core.sound import Floats, Ints

PHASES = 3
"""A unit's stretch has a beginning, a middle and an end."""
_UNHEARD = 40.0
"""The cost of leaving out a unit, which she may not have heard."""
_CHUNK = 256


def align(answers: Sequence[Floats], chains: Sequence[Floats]) -> list[Ints]:
    """For each frame of each answer, its row in the chain, by the least squared distance.

    A chain is quiet, the phases of each unit in turn, and quiet again.
    """
    order = np.argsort([len(answer) for answer in answers], kind="stable")
    paths: dict[int, Ints] = {}
    for at in range(0, len(order), _CHUNK):
        chunk = order[at : at + _CHUNK].tolist()
        found = _viterbi([answers[i] for i in chunk], [chains[i] for i in chunk])
        paths.update(zip(chunk, found, strict=True))
    return [paths[index] for index in range(len(answers))]


def _viterbi(answers: Sequence[Floats], chains: Sequence[Floats]) -> list[Ints]:
    frames, states = _padded(answers), _padded(chains)
    costs = np.square(states).sum(axis=2)[:, None] - 2 * frames @ states.transpose(0, 2, 1)
    costs = np.ascontiguousarray(costs.transpose(1, 2, 0))
    total = np.full(costs.shape[1:], np.inf, np.float32)
    total[0] = 0
    moves = np.zeros(costs.shape, np.int8)
    for frame in range(1, len(costs)):
        onward, leap = total[:-1].copy(), total[: -PHASES - 1 : PHASES] + _UNHEARD
        moves[frame, 1:] = onward < total[1:]
        np.minimum(total[1:], onward, out=total[1:])
        landing = total[PHASES + 1 :: PHASES]
        moves[frame, PHASES + 1 :: PHASES][leap < landing] = PHASES + 1
        np.minimum(landing, leap, out=landing)
        total += costs[frame]
    lengths, each = np.array([len(answer) for answer in answers]), np.arange(len(answers))
    state = np.array([len(chain) - 1 for chain in chains])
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
