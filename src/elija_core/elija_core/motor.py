"""Motor patterns, and the synthesiser that turns them into sound and touch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from elija_core.sound import Floats, SharedFloats, Sound

BODY_RATE_HZ = 100
"""Frames a second of touch and of articulator positions."""

USUAL_BETA = 40.0
"""Stiffness of an ordinary movement, in 1/s (Howard and Messum, 2011)."""


class Role(IntEnum):
    """What a motor parameter moves, so that the executive can drive any synthesiser."""

    ARTICULATOR = 0
    """Shapes the tract."""
    VOICING = 1
    """-1 spreads the vocal folds, so that only breath flows; 1 is the loudest voice."""
    PITCH = 2
    NASALITY = 3
    """-1 shuts the nose."""


@dataclass(frozen=True, eq=False)
class MotorSpace:
    """A synthesiser's parameters. Each runs from -1 to 1; arrays have shape (parameters,)."""

    identity: str
    """Names the model and every setting that changes what a pattern sounds like."""
    names: tuple[str, ...]
    roles: tuple[Role, ...]
    rest: Floats
    """A relaxed, open, voiced posture with the nose shut."""
    effort: Floats
    """The relative cost of moving each parameter."""

    @property
    def articulator_effort(self) -> Floats:
        """``effort``, but 0 for whatever doesn't shape the tract."""
        return np.where(np.equal(self.roles, Role.ARTICULATOR), self.effort, 0)

    def having(self, role: Role) -> list[int]:
        """The indices of the parameters with this role."""
        return [index for index, own in enumerate(self.roles) if own == role]


@dataclass(frozen=True, eq=False)
class MotorPattern:
    """Targets (n, parameters), each approached for ``durations_s`` (n,) at ``betas`` (n,) in 1/s.

    >>> closure, vowel = MotorPattern.of([1, 0], 0.125), MotorPattern.of([0, 0], 0.25)
    >>> syllable = MotorPattern.join([closure, vowel])
    >>> syllable.targets.shape, syllable.seconds
    ((2, 2), 0.375)
    """

    targets: Floats
    durations_s: SharedFloats
    betas: SharedFloats

    @classmethod
    def of(
        cls, targets: ArrayLike, durations_s: ArrayLike, betas: ArrayLike = USUAL_BETA
    ) -> MotorPattern:
        """Build a pattern from anything array-like; one duration or beta serves every target."""
        rows = np.array(targets, np.float32, ndmin=2)
        return cls(
            rows, np.full(len(rows), durations_s, np.float32), np.full(len(rows), betas, np.float32)
        )

    @classmethod
    def join(cls, patterns: Sequence[MotorPattern]) -> MotorPattern:
        """One pattern that performs these in turn."""
        return cls(
            np.concatenate([pattern.targets for pattern in patterns]),
            np.concatenate([pattern.durations_s for pattern in patterns]),
            np.concatenate([pattern.betas for pattern in patterns]),
        )

    @property
    def seconds(self) -> float:
        return float(np.add.reduce(self.durations_s))

    def to_bytes(self) -> bytes:
        """A key that is equal for equal patterns."""
        return self.targets.tobytes() + self.durations_s.tobytes() + self.betas.tobytes()


@dataclass(frozen=True, eq=False)
class Utterance:
    """What performing a pattern sounds and feels like. Frames are at ``BODY_RATE_HZ``."""

    sound: Sound
    touch: Floats
    """(frames, places), glottis to lips: 1 is contact, falling to 0 as a narrow gap widens."""
    trajectory: SharedFloats
    """(frames, parameters): where the articulators are."""


class Synthesiser(Protocol):
    """The body. `elija_synth.core.MaedaSynthesiser` has an example."""

    def motor_space(self) -> MotorSpace:
        """The parameters that every target must give, in order."""
        ...

    def render(self, patterns: Sequence[MotorPattern], held: bool = False) -> list[Utterance]:
        """An utterance for each of the ``patterns``, unplayed. Each depends on its pattern alone.

        With ``held``, only sound and touch are wanted, and only while the pattern lasts. The
        release that follows may be left out, and the trajectory may be empty.
        """
        ...
