"""A stage of one's own: Elija says each word that was refused once more, slowly."""

from dataclasses import replace

from pydantic import Field

from elija_core.lesson import Signal, Stage
from elija_core.memory import NO_ACTION
from elija_executive.step import Step, StepSettings


class SlowDownSettings(StepSettings):
    stretch: float = Field(1.3, ge=1, le=1.5)
    """Each target is held this many times as long."""


class SlowDown(Step[SlowDownSettings]):
    """If the caregiver accepts the slow try, it becomes the word."""

    Settings = SlowDownSettings
    state = Stage.LEARN_WORDS
    recurs = True  # A later lesson may bring more words.

    def run(self) -> None:
        words = list(self.agent.words.values())
        for at in range(self.progress or 0, len(words)):
            self.report(at, len(words))
            if (word := words[at]).accepted or word.action == NO_ACTION:
                continue
            refused = self.agent.actions[word.action]
            durations_s = refused.pattern.durations_s * self.settings.stretch
            pattern = replace(refused.pattern, durations_s=durations_s)
            slow = replace(refused, id=self.agent.next_action, pattern=pattern)
            turn = self.conversation.attempt(slow, word.object_id)
            if turn.signal == Signal.ACCEPT:
                word = replace(word, action=slow.id, accepted=True)
            # The turn and the progress are one commit, so a resumed step neither skips nor repeats.
            self.commit(at + 1, turns=[turn], actions=[slow], words=[word])
