"""Shapes: a letter for each target of an action, after the attention that found it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Annotated

from pydantic import Field

from elija_core.memory import Action
from elija_core.motor import MotorPattern
from elija_executive.agent import Agent

Letter = Annotated[str, Field(pattern="^[A-Z]$")]
Shape = Annotated[str, Field(pattern="^[A-Z]{1,3}$")]
"""As in the papers, a unit has at most three targets."""
Seconds = Annotated[float, Field(ge=0.02, le=2)]


def kept(agent: Agent, shapes: Collection[str] | None) -> list[Action]:
    """The repertoire's actions of these shapes, or of any, by id."""
    return [action for action in agent.repertoire() if shapes is None or action.shape in shapes]


def joined(own_id: int, row: Sequence[Action], kept: bool = True) -> Action:
    """A new action, with the id ``own_id``, that performs those of the ``row`` in turn."""
    return Action(
        own_id,
        "".join(action.shape for action in row),
        MotorPattern.join([action.pattern for action in row]),
        tuple(part for action in row for part in action.parts or (action.id,)),
        sum(action.value for action in row) / len(row),
        kept,
    )
