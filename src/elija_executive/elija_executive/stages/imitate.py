"""Imitation: her word is parsed into her own earlier answers (Howard and Messum, 2011)."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from pydantic import Field

from elija_core.lesson import Signal, Stage
from elija_core.memory import NO_ACTION, Action, Association, Word
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_executive.shapes import joined
from elija_executive.step import Step, StepSettings
from elija_executive.syllabary import Reading, Syllabary

_MOST_SILENCES = 3
_LONGEST_TRY_S = 20.0
_WEIGHED = 16
"""How many of the nearest readings are ranked again by the strength of their associations."""


class ImitateSettings(StepSettings):
    attempts: int = Field(4, ge=1, le=100)
    """The most tries at one word."""
    posterior: bool = False
    """Prefer associations that her answers and verdicts have borne out. The papers do not."""
    words: int | None = Field(None, ge=1)
    """Stop after this many words; by default, when she has no more."""
    revisit: bool = False
    """First ask again for the words that she has not accepted."""


@dataclass
class _Lesson:
    """All that must be known to go on after a turn."""

    owed: list[str]
    """Objects to revisit."""
    begun: int = 0
    object_id: str = ""
    """The object in hand, if any."""
    listening: bool = True
    silences: int = 0
    tried: list[list[int]] = field(default_factory=list)

    def move_on(self) -> None:
        self.object_id, self.listening, self.silences, self.tried = "", True, 0, []


class Imitate(Step[ImitateSettings]):
    """On a rejection Elija tries the next reading, unless she wants to say the word again."""

    Settings = ImitateSettings
    state = Stage.LEARN_WORDS
    recurs = True

    def run(self) -> None:
        unaccepted = [word.object_id for word in self.mind.words.values() if not word.accepted]
        lesson = _Lesson(**self.progress or {"owed": unaccepted if self.settings.revisit else []})
        readings: dict[int, list[Reading]] = {}
        self._syllabary = Syllabary(self.mind)
        while lesson.object_id or lesson.begun != self.settings.words:
            self.report(len(self.mind.words), 0)
            if lesson.listening:
                if not self._listen(lesson):
                    break
                continue
            word = self.mind.words[lesson.object_id]
            if word.turn not in readings:
                readings = {word.turn: self._read(*self.mind.memory.sounds((word.turn,)))}
            self._try(lesson, word, self._ranked(readings[word.turn], lesson.tried))
        self.report(len(self.mind.words), len(self.mind.words))

    def repeat(self, sound: Sound) -> MotorPattern:
        """A word that Elija has learnt, if that is nearer than any row of units."""
        readings = self._ranked(self._read(sound), [])
        if not readings:
            raise ValueError("Elija found none of its caregiver's sounds in that recording")
        if words := [word for word in self.mind.words.values() if word.accepted]:
            names = self.mind.memory.sounds(tuple(word.turn for word in words))
            distances = self.mind.perception.compare([sound] * len(names), names)
            if distances.min() < readings[0].distance:
                return self.mind.actions[words[distances.argmin()].action].pattern
        return MotorPattern.join([unit.pattern for unit in self._syllabary.actions(readings[0])])

    @cached_property
    def _syllabary(self) -> Syllabary:
        return Syllabary(self.mind)

    def _listen(self, lesson: _Lesson) -> bool:
        """Hear the word in hand, or the next one. False if she has finished."""
        turn = self.conversation.ask(lesson.object_id or next(iter(lesson.owed), ""))
        if turn.signal == Signal.FINISH:
            return False
        if not lesson.object_id:
            lesson.owed, lesson.begun = lesson.owed[1:], lesson.begun + 1
        if turn.object_id != lesson.object_id or turn.signal != Signal.SHOW:
            lesson.move_on()
        words = []
        if turn.signal == Signal.SHOW:
            word = self.mind.words.get(turn.object_id)
            word = word or Word(turn.object_id, turn.index, NO_ACTION, accepted=False)
            lesson.object_id, lesson.listening = turn.object_id, not turn.heard.seconds
            lesson.silences += lesson.listening
            words = [word if lesson.listening else replace(word, turn=turn.index)]
        if lesson.silences == _MOST_SILENCES:
            lesson.move_on()
        self.commit(asdict(lesson), turns=[turn], words=words)
        return True

    def _try(self, lesson: _Lesson, word: Word, readings: list[Reading]) -> None:
        if not readings:
            lesson.move_on()
            self.commit(asdict(lesson))
            return
        first = self.mind.next_action
        tries = [self._word_action(first + at, each) for at, each in enumerate(readings)]
        turn = self.conversation.offer(tries, word.object_id)
        reading = readings[turn.action - first]
        lesson.tried.append(reading.units)
        lesson.listening = turn.signal == Signal.AGAIN
        wants_more = turn.signal in (Signal.REJECT, Signal.AGAIN)
        if not wants_more or len(lesson.tried) >= self.settings.attempts:
            lesson.move_on()
        self.commit(
            asdict(lesson),
            turns=[turn],
            actions=[tries[turn.action - first]],
            associations=self._judged(reading, turn.signal),
            words=[replace(word, action=turn.action, accepted=turn.signal == Signal.ACCEPT)],
        )

    def _read(self, sound: Sound) -> list[Reading]:
        count = max(self.settings.attempts, _WEIGHED * self.settings.posterior)
        return self._syllabary.read(sound, count)

    def _ranked(self, readings: list[Reading], tried: list[list[int]]) -> list[Reading]:
        """Best first, and one for each row of units that has not been tried."""
        if self.settings.posterior:
            readings = sorted(readings, key=self._syllabary.doubt)
        fresh: dict[tuple[int, ...], Reading] = {}
        for reading in readings:
            if reading.units not in tried:
                fresh.setdefault(tuple(reading.units), reading)
        return list(fresh.values())

    def _word_action(self, own_id: int, reading: Reading) -> Action:
        """A word belongs to the word lexicon, and not to the repertoire of units."""
        units = self._syllabary.actions(reading)
        ends_s = accumulate(unit.pattern.seconds for unit in units)
        return joined(own_id, units[: sum(end <= _LONGEST_TRY_S for end in ends_s)], kept=False)

    def _judged(self, reading: Reading, verdict: Signal) -> list[Association]:
        """Acceptance confirms every unit. One fault is enough for a rejection, so they share it."""
        ties = [self.mind.associations[key] for key in sorted(set(reading.ties))]
        if verdict == Signal.NONE:
            return []
        if verdict == Signal.ACCEPT:
            return [replace(tie, confirmed=tie.confirmed + 1) for tie in ties]
        return [replace(tie, refuted=tie.refuted + 1 / len(ties)) for tie in ties]
