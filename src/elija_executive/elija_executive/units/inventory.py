"""The units that Elija has, and the answers that are tied to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from elija_core.lesson import TurnKind
from elija_core.memory import Action, Association
from elija_core.motor import Role
from elija_executive.mind import Mind
from elija_executive.units.averaging import Answer
from elija_executive.units.frames import Speech, hear
from elija_executive.units.syllables import NUCLEUS

_EFFORT_OF_NUCLEI = 0.3
_MOST_ANSWERS = 6000
"""Older answers are passed over, so that weighing them has a limit to its cost."""
_LONGEST_ANSWER_S = 2.5
"""Anything longer is a remark of hers, and no echo of a babble."""


class Inventory:
    """A unit that is given up has an heir: the one that she answers in the most similar way."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._speech: dict[int, Speech] = {}

    @property
    def heirs(self) -> dict[int, int]:
        """For every unit there has been, the one that stands for it now."""
        return dict(self._mind.note("heirs", []))

    def units(self) -> list[Action]:
        return [self._mind.actions[unit] for unit in sorted(set(self.heirs.values()))]

    def efforts(self) -> dict[int, float]:
        """How far each unit takes the articulators from rest. It counts for less in a nucleus."""
        space = self._mind.space
        costs = np.where(np.equal(space.roles, Role.ARTICULATOR), space.effort, 0)
        return {
            unit.id: float(np.abs(unit.pattern.targets[0] - space.rest) @ costs)
            * (_EFFORT_OF_NUCLEI if unit.shape == NUCLEUS else 1)
            for unit in self.units()
        }

    @staticmethod
    def as_notes(heirs: Mapping[int, int]) -> dict[str, Any]:
        return {"heirs": sorted(heirs.items())}

    def answers(self) -> tuple[list[Association], list[Answer]]:
        """Her latest answers to babbles that were made of units, oldest first."""
        mind, heirs = self._mind, self.heirs
        ties = [
            tie
            for _, tie in sorted(mind.associations.items())
            if mind.turns[tie.turn].kind == TurnKind.BABBLE
            and (parts := mind.actions[tie.action].parts)
            and parts[0] in heirs
        ][-_MOST_ANSWERS:]
        heard = zip(ties, self.speech([tie.turn for tie in ties]), strict=True)
        short = [(tie, said) for tie, said in heard if len(said) * said.hop_s < _LONGEST_ANSWER_S]
        answers = []
        for tie, speech in short:
            units = [heirs[part] for part in mind.actions[tie.action].parts]
            answers.append(Answer(speech, units, "".join(mind.actions[u].shape for u in units)))
        return [tie for tie, _ in short], answers

    def speech(self, turns: Sequence[int]) -> list[Speech]:
        """What she said in these turns."""
        new = [turn for turn in turns if turn not in self._speech]
        for at in range(0, len(new), 256):
            batch = tuple(new[at : at + 256])
            heard = hear(self._mind.perception, self._mind.memory.sounds(batch))
            self._speech.update(zip(batch, heard, strict=True))
        return [self._speech[turn] for turn in turns]
