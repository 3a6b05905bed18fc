"""Stringing units into motor patterns, and the place that each then holds."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from elija_core.memory import Action
from elija_core.motor import MotorPattern, MotorSpace, Role
from elija_core.sound import Floats

NUCLEUS = "V"
GLIDE = "G"
"""The shape of an open posture that is passed through quickly, at the edge of a syllable."""
_BETA = 50.0
_FIRST_PITCH, _LAST_PITCH = 0.3, -0.3


class Place(IntEnum):
    """Her answer to one unit sounds different in each of these."""

    OPENING = 0
    """Before the first nucleus."""
    BETWEEN = 1
    CLOSING = 2
    """After the last nucleus."""
    FIRST_NUCLEUS = 3
    LATER_NUCLEUS = 4
    FIRST_NUCLEUS_AT_END = 5
    LATER_NUCLEUS_AT_END = 6


def places(shape: str) -> list[Place]:
    found = []
    for at, letter in enumerate(shape):
        before, after = NUCLEUS in shape[:at], NUCLEUS in shape[at + 1 :]
        if letter == NUCLEUS:
            found.append(Place(Place.FIRST_NUCLEUS + before + 2 * (at == len(shape) - 1)))
        else:
            found.append((Place.BETWEEN if after else Place.CLOSING) if before else Place.OPENING)
    return found


def strung(
    id_: int, units: Sequence[Action], postures: Floats, durations_s: ArrayLike, space: MotorSpace
) -> Action:
    """The action that takes each unit's posture in turn, on a falling pitch."""
    pattern = MotorPattern.of(postures.clip(-1, 1), durations_s, _BETA)
    pitch = np.linspace(_FIRST_PITCH, _LAST_PITCH, len(units)) if len(units) > 1 else np.zeros(1)
    pattern.targets[:, space.having(Role.PITCH)] = pitch[:, None]
    shape = "".join(unit.shape for unit in units)
    return Action(id_, shape, pattern, tuple(unit.id for unit in units), 0.0, False)


def postures_of(units: Sequence[Action]) -> Floats:
    return np.concatenate([unit.pattern.targets for unit in units])
