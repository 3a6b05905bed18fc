"""The units that Elija has, and the answers that are tied to them."""

from __future__ import annotations

from typing import Any

from elija_core.acoustics import AcousticModel, Answer, Fit, Speaker
from elija_core.lesson import TurnKind
from elija_core.memory import Action, Association, Turn
from elija_core.sound import Sound
from elija_executive.mind import Mind
from elija_executive.units.priors import effort

_MOST_ANSWERS = 6000
"""Older answers are passed over, so that fitting has a limit to its cost."""
_LONGEST_ANSWER_S = 2.44
"""Anything longer is a remark of hers, and no reformulation of a babble."""
_AT_ONCE = 128


def babbled(turn: Turn) -> dict[str, Any]:
    """The records of a babble that was made of units. Her answer, if any, is tied to it."""
    ties = [Association(turn.index, turn.action, 0, 0, 0)] if len(turn.heard.samples) else []
    return {"turns": [turn], "associations": ties}


def answer_to(action: Action, turn: int, heard: Sound) -> list[Answer]:
    """What she said to a babble, unless that is nothing or too long to be a reformulation."""
    fits = 0 < heard.seconds < _LONGEST_ANSWER_S
    return [Answer(turn, heard, action.parts, action.shape)] if fits else []


class Inventory:
    """A unit that is given up stays on record with its answers, and may be taken up again."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._observed: dict[int, bool] = {}
        """For each turn that has been looked at, whether perception was given its answer."""

    def tried(self) -> list[Action]:
        """Every unit there has been."""
        return [self._mind.actions[unit] for unit in sorted(self._mind.units)]

    def kept(self) -> list[Action]:
        return [unit for unit in self.tried() if unit.kept]

    def efforts(self) -> dict[int, float]:
        return {unit.id: effort(unit, self._mind.space) for unit in self.tried()}

    def model(self) -> AcousticModel | None:
        """The one that the memory holds for the front end in use."""
        return self._mind.models.get(self._mind.perception.front_end())

    def speaker_of(self, sound: Sound, model: AcousticModel) -> Speaker:
        """Perception has adopted the model."""
        known = [each for each in self._mind.speakers.values() if each.front_end == model.front_end]
        if not known:
            return Speaker(0, model.front_end)
        return self._mind.perception.identify(sound, sorted(known, key=lambda each: each.id))

    def fit(self) -> tuple[list[Association], Fit] | None:
        """Her latest answers to babbles of units, oldest first, and a model of them, if any."""
        mind = self._mind
        ties = [
            tie
            for _, tie in sorted(mind.associations.items())
            if mind.turns[tie.turn].kind == TurnKind.BABBLE
            and (parts := mind.actions[tie.action].parts)
            and parts[0] in mind.units
        ][-_MOST_ANSWERS:]
        new = [tie for tie in ties if tie.turn not in self._observed]
        for batch in (new[at : at + _AT_ONCE] for at in range(0, len(new), _AT_ONCE)):
            sounds = mind.memory.sounds(tuple(tie.turn for tie in batch))
            answers = []
            for tie, sound in zip(batch, sounds, strict=True):
                answers += (found := answer_to(mind.actions[tie.action], tie.turn, sound))
                self._observed[tie.turn] = bool(found)
            mind.perception.observe(answers)
        ties = [tie for tie in ties if self._observed[tie.turn]]
        return (ties, mind.perception.fit(tuple(tie.turn for tie in ties))) if ties else None
