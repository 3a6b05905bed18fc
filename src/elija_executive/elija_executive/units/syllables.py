"""Stringing units into motor patterns."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from elija_core.memory import Action
from elija_core.motor import MotorPattern, MotorSpace, Role
from elija_core.sound import Floats

GLIDE = "G"
"""The shape of an open posture that is passed through quickly, at the edge of a syllable."""
_BETA = 50.0
_FIRST_PITCH, _LAST_PITCH = 0.3, -0.3


def concatenate_units(
    id_: int, units: Sequence[Action], postures: Floats, durations_s: ArrayLike, space: MotorSpace
) -> Action:
    """The action that holds each unit's row of ``postures`` (units, parameters) in turn.

    The pitch falls evenly from 0.3 to -0.3, and the stiffness is 50 a second. Both are innate.
    """
    pattern = MotorPattern.of(postures.clip(-1, 1), durations_s, _BETA)
    pitch = np.linspace(_FIRST_PITCH, _LAST_PITCH, len(units)) if len(units) > 1 else np.zeros(1)
    pattern.targets[:, space.having(Role.PITCH)] = pitch[:, None]
    shape = "".join(unit.shape for unit in units)
    return Action(id_, shape, pattern, tuple(unit.id for unit in units), 0.0, False)


def postures_of(units: Sequence[Action]) -> Floats:
    """The targets (n, parameters) of these actions, one after another."""
    return np.concatenate([unit.pattern.targets for unit in units])
