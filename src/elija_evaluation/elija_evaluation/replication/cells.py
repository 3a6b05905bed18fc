"""Phonetic cells, labelled from the tract's contact and resonances."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from elija_core.motor import MotorPattern, Role
from elija_core.sound import Floats
from elija_synth.core import MaedaSynthesiser

_CLOSED, _NARROW = 0.99, 0.3
"""The touch of a closure, and of a gap narrow enough for friction."""


class Consonant(NamedTuple):
    place: int
    """Of the six places of touch, the foremost of the narrowest."""
    manner: str
    voiced: bool


class Vowel(NamedTuple):
    f1_bark: int
    f2_bark: int


Cell = Consonant | Vowel | None
"""None is breath, or a nasal with no closure or no voice."""


def cells_of(synth: MaedaSynthesiser, postures: Floats) -> list[Cell]:
    space = synth.motor_space()
    [voicing], [nasality] = space.having(Role.VOICING), space.having(Role.NASALITY)

    def cell(posture: Floats, touch: Floats) -> Cell:
        voiced, nasal = bool(posture[voicing] > -0.25), posture[nasality] > 0.3
        place = int(np.flatnonzero(touch >= touch.max() - 0.005)[-1])
        if nasal:
            return Consonant(place, "nasal", voiced) if voiced and touch[place] > _CLOSED else None
        if touch[place] > _NARROW:
            return Consonant(place, "stop" if touch[place] > _CLOSED else "narrow", voiced)
        if not voiced:
            return None
        formants = np.array(synth.formants_hz(posture)[:2])
        return Vowel(*map(int, 26.81 * formants / (1960 + formants) - 0.53))  # Traunmüller's Bark.

    utterances = synth.render([MotorPattern.of(posture, 0.02) for posture in postures])
    return [cell(p, each.touch[1]) for p, each in zip(postures, utterances, strict=True)]
