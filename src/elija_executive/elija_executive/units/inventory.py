"""The units that Elija has, and the caregiver's answers to them."""

from __future__ import annotations

from elija_core.acoustics import AcousticModel, Answer, Fit, Speaker
from elija_core.lesson import TurnKind
from elija_core.memory import Action, Association, Turn
from elija_core.sound import Sound
from elija_executive.agent import Agent
from elija_executive.step import Records
from elija_executive.units.priors import effort

_MOST_ANSWERS = 6000
"""Older answers are passed over, so that fitting has a limit to its cost."""
_LONGEST_ANSWER_S = 2.44
"""Anything longer is a remark, and no reformulation of a babble."""


def babble_records(turn: Turn) -> Records:
    """The records of a babble of units: the turn, and an association if it was answered."""
    links = [Association(turn.index, turn.action, 0, 0, 0)] if len(turn.heard.samples) else []
    return {"turns": [turn], "associations": links}


def answer_to(action: Action, turn: int, heard: Sound) -> list[Answer]:
    """What was heard, labelled with the babble's units; or nothing, if it is empty or too long."""
    fits = 0 < heard.seconds < _LONGEST_ANSWER_S
    return [Answer(turn, heard, action.parts, action.shape)] if fits else []


class Inventory:
    """A unit that is given up stays on record with its answers, and may be taken up again."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._observed: dict[int, bool] = {}
        """For each turn that has been looked at, whether perception was given its answer."""

    def tried(self) -> list[Action]:
        """Every unit there has been."""
        return [self._agent.actions[unit] for unit in sorted(self._agent.units)]

    def kept(self) -> list[Action]:
        """The units in use."""
        return [unit for unit in self.tried() if unit.kept]

    def efforts(self) -> dict[int, float]:
        """The `effort` of every unit there has been, by id."""
        return {unit.id: effort(unit, self._agent.space) for unit in self.tried()}

    def model(self) -> AcousticModel | None:
        """The acoustic model that the memory holds for the front end in use, if any."""
        return self._agent.models.get(self._agent.perception.front_end())

    def speaker_of(self, sound: Sound, model: AcousticModel) -> Speaker:
        """Who said it: one of this model's speakers, or a new one. Perception has adopted it."""
        known = [
            each for each in self._agent.speakers.values() if each.front_end == model.front_end
        ]
        return self._agent.perception.identify(sound, sorted(known, key=lambda each: each.id))

    def fit(self) -> tuple[list[Association], Fit] | None:
        """The latest answers to babbles of units, oldest first, and HMMs trained on them.

        None if there are no answers.
        """
        agent = self._agent
        links = [
            link
            for _, link in sorted(agent.associations.items())
            if agent.turns[link.turn].kind == TurnKind.BABBLE
            and (parts := agent.actions[link.action].parts)
            and parts[0] in agent.units
        ][-_MOST_ANSWERS:]
        new = [link for link in links if link.turn not in self._observed]
        for batch in agent.answers(new):
            answers = []
            for link, sound in batch:
                answers += (found := answer_to(agent.actions[link.action], link.turn, sound))
                self._observed[link.turn] = bool(found)
            agent.perception.observe(answers)
        links = [link for link in links if self._observed[link.turn]]
        return (links, agent.perception.fit(tuple(link.turn for link in links))) if links else None
