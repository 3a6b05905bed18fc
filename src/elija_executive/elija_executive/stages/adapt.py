"""Speaker adaptation: babbling to a new caregiver with the units that Elija already has."""

from __future__ import annotations

from pydantic import Field

from elija_core.lesson import Stage
from elija_executive.step import Step, StepSettings
from elija_executive.units.babbles import Form, babbles, still_to_say
from elija_executive.units.inventory import Inventory, answer_to, babble_records


class AdaptSettings(StepSettings):
    babbles: int = Field(40, ge=1, le=20_000)
    """How many it says."""
    forms: list[Form] = Field(["CVC", "CVCV"], min_length=1)
    """The forms of its babbles, in turn. V is a nucleus, and C any other unit."""


class Adapt(Step[AdaptSettings]):
    """Each answer adapts the acoustic model to its speaker, if the model can adapt.

    With no acoustic model for this front end, the words step fits one to these answers.
    """

    Settings = AdaptSettings
    state = Stage.BABBLE

    def run(self) -> None:
        agent, inventory, count = self.agent, Inventory(self.agent), self.settings.babbles
        if not (units := inventory.kept()):
            raise ValueError(f"the step {self.name!r} needs units; start --from raised")
        forms = self.settings.forms
        drawn = babbles(units, forms, 0, agent.space, self.random(), agent.next_action)
        due = still_to_say(self, drawn, count)
        if model := inventory.model():
            agent.perception.adopt(model)
        for turn in self.babble(due, count - len(due), count):
            answers, speakers = answer_to(agent.actions[turn.action], turn.index, turn.heard), []
            if answers and model and model.can_adapt:
                speaker = inventory.speaker_of(turn.heard, model)
                speakers.append(agent.perception.adapt(speaker, answers))
            self.commit(**babble_records(turn), speakers=speakers)
