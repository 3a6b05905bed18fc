"""The units that Elija has, and the answers that are tied to them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from elija_core.lesson import TurnKind
from elija_core.memory import Action, Association, Turn
from elija_executive.mind import Mind
from elija_executive.units.averaging import Answer
from elija_executive.units.frames import Speech, hear
from elija_executive.units.syllables import NUCLEUS

_EFFORT_OF_NUCLEI = 0.3
_MOST_ANSWERS = 6000
"""Older answers are passed over, so that weighing them has a limit to its cost."""
_LONGEST_ANSWER_S = 2.5
"""Anything longer is a remark of hers, and no echo of a babble."""


def babbled(turn: Turn) -> dict[str, Any]:
    """The records of a babble that was made of units. Her answer, if any, is tied to it."""
    ties = [Association(turn.index, turn.action, 0, 0, 0)] if len(turn.heard.samples) else []
    return {"turns": [turn], "associations": ties}


class Inventory:
    """A unit that is given up stays on record with its answers, and may be taken up again."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._speech: dict[int, Speech] = {}

    def tried(self) -> list[Action]:
        """Every unit there has been."""
        return [self._mind.actions[unit] for unit in self._mind.note("units", [])]

    def kept(self) -> list[Action]:
        return [unit for unit in self.tried() if unit.kept]

    def add(self, units: Sequence[Action]) -> dict[str, Any]:
        """The records that make these actions units."""
        ids = [unit.id for unit in (*self.tried(), *units)]
        return {"actions": units, "notes": {"units": ids}}

    def efforts(self) -> dict[int, float]:
        """How far each unit takes the articulators from rest. It counts for less in a nucleus."""
        space = self._mind.space
        costs = space.articulator_effort
        return {
            unit.id: float(np.abs(unit.pattern.targets[0] - space.rest) @ costs)
            * (_EFFORT_OF_NUCLEI if unit.shape == NUCLEUS else 1)
            for unit in self.tried()
        }

    def answers(self) -> tuple[list[Association], list[Answer]]:
        """Her latest answers to babbles that were made of units, oldest first."""
        mind, units = self._mind, {unit.id for unit in self.tried()}
        ties = [
            tie
            for _, tie in sorted(mind.associations.items())
            if mind.turns[tie.turn].kind == TurnKind.BABBLE
            and (parts := mind.actions[tie.action].parts)
            and parts[0] in units
        ][-_MOST_ANSWERS:]
        heard = zip(ties, self.speech([tie.turn for tie in ties]), strict=True)
        short = [(tie, said) for tie, said in heard if len(said) * said.hop_s < _LONGEST_ANSWER_S]
        said = ((mind.actions[tie.action], speech) for tie, speech in short)
        answers = [Answer(speech, action.parts, action.shape) for action, speech in said]
        return [tie for tie, _ in short], answers

    def speech(self, turns: Sequence[int]) -> list[Speech]:
        """What she said in these turns."""
        new = [turn for turn in turns if turn not in self._speech]
        for at in range(0, len(new), 256):
            batch = tuple(new[at : at + 256])
            heard = hear(self._mind.perception, self._mind.memory.sounds(batch))
            self._speech.update(zip(batch, heard, strict=True))
        return [self._speech[turn] for turn in turns]
