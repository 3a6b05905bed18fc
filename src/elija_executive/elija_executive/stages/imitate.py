"""Imitation: a word is parsed into the caregiver's earlier answers (Howard and Messum, 2011)."""

from __future__ import annotations

from functools import cached_property
from itertools import accumulate

from pydantic import Field

from elija_core.lesson import Signal
from elija_core.memory import NO_ACTION, Action, Turn
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_executive.evidence import with_verdict
from elija_executive.shapes import joined
from elija_executive.step import Records, StepSettings
from elija_executive.syllabary import Syllabary, SyllableSequence
from elija_executive.word_lesson import WordLesson

_LONGEST_TRY_S = 20.0
_RERANKED = 16
"""How many of the nearest parses are ranked again by the strength of their associations."""


class ImitateSettings(StepSettings):
    attempts: int = Field(4, ge=1, le=100)
    """The most tries at one word."""
    posterior: bool = False
    """Prefer associations that answers and verdicts have borne out. The papers do not."""
    words: int | None = Field(None, ge=1)
    """Stop after this many words; by default, when the caregiver has no more."""
    revisit: bool = False
    """First ask again for the words that the caregiver has not accepted."""


class Imitate(WordLesson[ImitateSettings]):
    """The candidates are the N best parses of the latest hearing. The word is the last try."""

    Settings = ImitateSettings
    stored = -1

    def run(self) -> None:
        self._syllabary = Syllabary(self.agent)
        self.learn_words(self.settings.attempts, self.settings.words, self.settings.revisit)

    def hear(self, turn: Turn, again: bool) -> None:
        self._parses = self._parse(turn.heard)

    def candidates(self) -> dict[SyllableSequence, Action]:
        return {parse: self._word_action(parse) for parse in self._ranked(self._parses)}

    def after_verdict(self, key: SyllableSequence, verdict: Signal) -> Records:
        """The verdict is evidence on each association in the try. They share a rejection."""
        links = [self.agent.associations[each] for each in sorted(set(key.associations))]
        return {"associations": [with_verdict(link, verdict, 1 / len(links)) for link in links]}

    def repeat(self, sound: Sound) -> MotorPattern:
        """The pattern for the sound's best parse, or for an accepted word if that is nearer."""
        if not (parses := self._ranked(self._parse(sound))):
            raise ValueError("Elija found none of its caregiver's sounds in that recording")
        if words := [word for word in self.agent.words.values() if word.accepted]:
            names = self.agent.memory.sounds(tuple(word.turn for word in words))
            distances = self.agent.perception.compare([sound] * len(names), names)
            if distances.min() < parses[0].distance:
                return self.agent.actions[words[distances.argmin()].action].pattern
        return MotorPattern.join([each.pattern for each in self._syllabary.actions(parses[0])])

    @cached_property
    def _syllabary(self) -> Syllabary:
        return Syllabary(self.agent)

    def _parse(self, sound: Sound) -> list[SyllableSequence]:
        count = max(self.settings.attempts, _RERANKED * self.settings.posterior)
        return self._syllabary.parse(sound, count)

    def _ranked(self, parses: list[SyllableSequence]) -> list[SyllableSequence]:
        weighted = self._syllabary.weighted_distance
        return sorted(parses, key=weighted) if self.settings.posterior else parses

    def _word_action(self, parse: SyllableSequence) -> Action:
        """A word belongs to the word lexicon, so it is not kept in the repertoire."""
        actions = self._syllabary.actions(parse)
        ends_s = accumulate(action.pattern.seconds for action in actions)
        return joined(NO_ACTION, actions[: sum(end <= _LONGEST_TRY_S for end in ends_s)], False)
