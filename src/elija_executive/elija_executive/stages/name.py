"""Naming: Elija sees each object again, and says its word with no prompt."""

from __future__ import annotations

from elija_core.lesson import Stage
from elija_executive.step import Step, StepSettings


class Name(Step[StepSettings]):
    """Each accepted word is said once. The verdict goes on record, and changes no word."""

    Settings = StepSettings
    state = Stage.NAME
    recurs = True

    def run(self) -> None:
        words = list(self.agent.words.values())
        start = self.progress or 0
        due = {at: word for at, word in enumerate(words) if word.accepted and at >= start}
        if due:
            self.conversation.rehearse([self.agent.actions[word.action] for word in due.values()])
        for at, word in due.items():
            self.report(at, len(words))
            turn = self.conversation.attempt(self.agent.actions[word.action], word.object_id)
            self.commit(at + 1, turns=[turn])
        self.report(len(words), len(words))
