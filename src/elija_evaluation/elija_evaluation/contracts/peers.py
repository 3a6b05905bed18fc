"""What a clause is given, and how it objects."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from elija_core.hearing import Perception
from elija_core.lesson import Room
from elija_core.memory import Memory
from elija_core.motor import MotorPattern, Role, Synthesiser
from elija_core.reward import Reward

WORDS = ("ball", "mama")
"""What the caregiver is given to teach."""


@dataclasses.dataclass(frozen=True)
class Peers:
    """The nodes as the executive sees them. The memory starts empty."""

    synth: Synthesiser
    perception: Perception
    reward: Reward
    memory: Memory
    room: Room

    def patterns(self) -> list[MotorPattern]:
        """The resting posture, another, and a move from the one to the other."""
        space = self.synth.motor_space()
        moved = space.rest.copy()
        articulators = space.having(Role.ARTICULATOR)[:3]
        moved[articulators] -= np.copysign(0.4, moved[articulators])
        return [
            MotorPattern.of(space.rest, 0.2),
            MotorPattern.of(moved, 0.2),
            MotorPattern.of([space.rest, moved], [0.1, 0.2]),
        ]


class Broken(Exception):
    """A node does not keep a clause."""


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Broken(otherwise)


def expect_count(items: Any, count: int, what: str) -> None:
    expect(len(items) == count, f"gave {len(items)} {what}, not {count}")


def expect_array(values: Any, shape: tuple[int | None, ...], what: str) -> None:
    """It is finite float32, which is what a message holds. None in the shape is any size."""
    expect(isinstance(values, np.ndarray), f"{what} is a {type(values).__name__}, not an array")
    fits = values.ndim == len(shape) and all(
        wanted in (None, size) for size, wanted in zip(values.shape, shape, strict=True)
    )
    expect(fits, f"{what} has shape {values.shape}, not {shape}".replace("None", "any"))
    expect(values.dtype == np.float32, f"{what} is {values.dtype}, not float32")
    expect(np.isfinite(values).all(), f"{what} holds NaN or infinity")


def expect_within(values: Any, low: float, high: float, what: str) -> None:
    outside = values[(values < low - 1e-4) | (values > high + 1e-4)]
    expect(not len(outside), f"{what} holds {outside[:1]}, outside {low} to {high}")


def expect_refusal(call: Callable[[], object], what: str) -> None:
    try:
        call()
    except ValueError:
        return
    raise Broken(f"accepted {what}, and should raise ValueError")


def same(first: Any, second: Any) -> bool:
    """Whether two values are equal in every field and every bit."""
    if dataclasses.is_dataclass(first):
        return type(first) is type(second) and same(
            [*vars(first).values()], [*vars(second).values()]
        )
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(same, first, second))
    return bool(np.array_equal(first, second))
