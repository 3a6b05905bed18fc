"""Babbling: an answer keeps an action, and is associated with it (Howard and Messum, 2011)."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from pydantic import Field

from elija_core.lesson import Stage, TurnKind
from elija_core.memory import Action, Association
from elija_executive.shapes import Shape, kept
from elija_executive.step import Step, StepSettings


class BabbleSettings(StepSettings):
    shapes: tuple[Shape, ...] | None = None
    """The shapes that are said; by default, all."""
    repeats: int = Field(1, ge=1, le=100)
    """How often each action is said in all. It is dropped if the caregiver never answers."""


class Babble(Step[BabbleSettings]):
    """Says the repertoire in random order. What it says does not depend on the answers."""

    Settings = BabbleSettings
    state = Stage.BABBLE

    def run(self) -> None:
        counts = Counter[str](self.progress or {})
        answered = {link.action for link in self.agent.associations.values()}
        due = self._due()
        turns = self.babble([each for _, each in due], counts["said"], counts["said"] + len(due))
        for (repeat, action), turn in zip(due, turns, strict=True):
            links, dropped = [], []
            if turn.heard.seconds:
                answered.add(action.id)
                links = [Association(turn.index, action.id, action.id, confirmed=0, refuted=0)]
            elif repeat + 1 == self.settings.repeats and action.id not in answered:
                dropped = [replace(action, kept=False)]
            counts.update(said=1, answered=len(links))
            self.commit(counts, turns=[turn], associations=links, actions=dropped)

    def _due(self) -> list[tuple[int, Action]]:
        """Each saying that is still to come, with how many of that action go before it."""
        said = Counter(turn.action for turn in self.agent.turns if turn.kind == TurnKind.BABBLE)
        due = [
            (repeat, action)
            for action in kept(self.agent, self.settings.shapes)
            for repeat in range(said[action.id], self.settings.repeats)
        ]
        return sorted(due, key=lambda each: (each[0], self.random(each[0], each[1].id).random()))
