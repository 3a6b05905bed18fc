"""The reward that guides discovery."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from elija_core.motor import MotorPattern
from elija_core.sound import Floats


@dataclass(frozen=True)
class Attention:
    """The weight of each term of the reward, from 0 to 10; a negative weight avoids it.

    The terms down to ``sensory_diversity`` are added, and the rest are subtracted.
    """

    power: float = 0.0
    low_balance: float = 0.0
    high_balance: float = 0.0
    touch: float = 0.0
    motor_diversity: float = 0.0
    tactile_diversity: float = 0.0
    sensory_diversity: float = 0.0
    sensitivity: float = 0.0
    articulator_effort: float = 0.0
    voicing_effort: float = 0.0
    stray_touch: float = 0.0


class Impression(IntEnum):
    """The columns of ``Scores.impressions``."""

    LOUDNESS = 0
    BRIGHTNESS = 1
    """Where the sound's power lies, from the lowest band to the highest."""
    CONTACT = 2
    """How nearly the tract is shut."""
    PLACE = 3
    """Where it is narrowest, from the glottis to the lips."""
    TIMBRE_1 = 4
    """The timbres describe the shape of the spectrum, coarsest first."""
    TIMBRE_2 = 5
    TIMBRE_3 = 6
    TIMBRE_4 = 7
    TIMBRE_5 = 8
    TIMBRE_6 = 9


@dataclass(frozen=True, eq=False)
class Scores:
    """One row a pattern."""

    rewards: Floats
    """(patterns,): salience + diversity - sensitivity - effort."""
    terms: Floats
    """(patterns, terms): each term before weighting, in the order of ``Attention``'s fields."""
    impressions: Floats
    """(patterns, measures): how a pattern felt and sounded, 0 to 1, by ``Impression``."""


class Reward(Protocol):
    def score(self, patterns: Sequence[MotorPattern], attention: Attention) -> Scores:
        """Try each pattern silently. A row depends on its own pattern and on habituation alone."""
        ...

    def habituate(self, patterns: Sequence[MotorPattern], replace: bool) -> None:
        """Count these as discovered, so that diversity is measured from them too."""
        ...
