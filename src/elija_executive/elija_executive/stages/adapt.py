"""Babbling to a new caregiver with the units that Elija already has, to learn how she sounds."""

from __future__ import annotations

from itertools import islice

from pydantic import Field

from elija_core.lesson import Stage
from elija_executive.step import Step, StepSettings
from elija_executive.units.babbles import Form, babbles
from elija_executive.units.inventory import Inventory, answer_to, babbled


class AdaptSettings(StepSettings):
    babbles: int = Field(40, ge=1, le=20_000)
    forms: list[Form] = Field(["CVC", "CVCV"], min_length=1)
    """The forms of its babbles, in turn. V is a nucleus, and C any other unit."""


class Adapt(Step[AdaptSettings]):
    """With no acoustic model for this front end, the words step fits one to these answers."""

    Settings = AdaptSettings
    state = Stage.BABBLE

    def run(self) -> None:
        inventory, count = Inventory(self.mind), self.settings.babbles
        if not inventory.kept():
            raise ValueError(f"the step {self.name!r} needs units; start --from raised")
        if self.progress is None:
            rows = babbles(
                inventory.kept(),
                self.settings.forms,
                0,
                self.mind.space,
                self.random(),
                self.mind.next_action,
            )
            plan = list(islice(rows, count))
            self.commit({"first": plan[0].id, "turn": len(self.mind.turns)}, actions=plan)
        if model := inventory.model():
            self.mind.perception.adopt(model)
        for done in range(len(self.mind.turns) - self.progress["turn"], count):
            self.report(done, count)
            action = self.mind.actions[self.progress["first"] + done]
            turn = self.conversation.babble(action)
            answers, speakers = answer_to(action, turn.index, turn.heard), []
            if answers and model and model.voiceprints.size:
                speaker = inventory.speaker_of(turn.heard, model)
                speakers.append(self.mind.perception.adapt(speaker, answers))
            self.commit(**babbled(turn), speakers=speakers)
        self.report(count, count)
