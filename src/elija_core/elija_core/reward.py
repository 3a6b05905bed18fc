"""The reward that guides discovery."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from elija_core.motor import MotorPattern
from elija_core.sound import Floats


@dataclass(frozen=True)
class Attention:
    """The weight of each term of the reward, from 0 to 10; a negative weight avoids it."""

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


@dataclass(frozen=True, eq=False)
class Scores:
    """One row a pattern."""

    rewards: Floats
    """(patterns,): salience + diversity - sensitivity - effort."""
    terms: Floats
    """(patterns, terms): each term before weighting, in the order of ``Attention``'s fields."""
    impressions: Floats
    """(patterns, measures): a few figures, 0 to 1, for how a pattern felt and sounded."""


class Reward(Protocol):
    def score(self, patterns: Sequence[MotorPattern], attention: Attention) -> Scores: ...

    def habituate(self, patterns: Sequence[MotorPattern], replace: bool) -> None:
        """Count these as discovered, so that diversity is measured from them too."""
        ...
