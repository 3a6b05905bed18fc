"""Stringing units into motor patterns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from elija_core.memory import Action
from elija_core.motor import MotorPattern, MotorSpace, Role
from elija_core.sound import Floats

GLIDE = "G"
"""The shape of an open posture that is passed through quickly, at the edge of a syllable."""
ONSET = "O"
"""The shape of the unit that only starts the voice, in the posture of the unit that follows it."""
ONSET_S = 0.01
_BETA = 50.0
_FIRST_PITCH, _LAST_PITCH = 0.3, -0.3
_DIPHTHONG_S = (0.13, 0.09)


def concatenate_units(
    id_: int, units: Sequence[Action], postures: Floats, durations_s: ArrayLike, space: MotorSpace
) -> Action:
    """The action that performs each unit in turn, for its share of ``durations_s`` (units,).

    ``postures`` (targets, parameters) has a row for each target of each unit. The pitch falls
    evenly from 0.3 to -0.3, and the stiffness is 50 a second. Both are innate.
    """
    if units[0].shape == ONSET and len(units) > 1:
        postures = postures[[1, *range(1, len(postures))]]
    shares = np.concatenate([unit.pattern.durations_s / unit.pattern.seconds for unit in units])
    seconds = np.asarray(durations_s)[owners_of(units)] * shares
    pattern = MotorPattern.of(postures.clip(-1, 1), seconds, _BETA)
    pitch = np.linspace(_FIRST_PITCH, _LAST_PITCH, len(shares)) if len(shares) > 1 else np.zeros(1)
    pattern.targets[:, space.having(Role.PITCH)] = pitch[:, None]
    shape = "".join(unit.shape for unit in units)
    return Action(id_, shape, pattern, tuple(unit.id for unit in units), 0.0, False)


def diphthong(start: Action, end: Action) -> Action:
    """A nucleus with two targets: it moves from the one's posture to the other's."""
    pattern = MotorPattern.of(postures_of([start, end]), _DIPHTHONG_S)
    return replace(start, pattern=pattern, parts=(start.id, end.id))


def is_diphthong(unit: Action) -> bool:
    return len(unit.pattern.targets) > 1


def postures_of(units: Sequence[Action]) -> Floats:
    """The targets (n, parameters) of these actions, one after another."""
    return np.concatenate([unit.pattern.targets for unit in units])


def owners_of(units: Sequence[Action]) -> NDArray[np.intp]:
    """For each row of `postures_of`, the index of its unit."""
    return np.repeat(np.arange(len(units)), [len(unit.pattern.targets) for unit in units])
