"""The two cores of a replay: a caregiver who plays the recording, and an executive that keeps time.

A real room runs on while Elija thinks or waits for a key, and a simulated one only while it
listens. So whenever the executive reads the microphone's clock, its room first plays the recording
up to what was read then. Perception thus hears the whole stream, and each turn keeps its place.
"""

from __future__ import annotations

import bisect
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from elija_bags.lesson import Lesson, Span, Take, samples
from elija_bags.script import Ended, Script
from elija_core.files import replace_file
from elija_core.hearing import Heard
from elija_core.lesson import Cue, Gesture, Room, Signal, Stage, State, TurnKind
from elija_core.motor import MotorPattern, Synthesiser
from elija_core.pcm import quantised
from elija_core.plugins import load_class
from elija_core.settings import Settings
from elija_core.sound import MICROPHONE_RATE_HZ, NO_SOUND, Sound
from elija_core.voice import Voice

OUTCOME = "outcome.json"
"""Where in the lesson's folder the executive leaves its `Outcome`."""
_LONGEST_BLOCK = samples(10)


class Outcome(BaseModel):
    replayed: int = 0
    """The takes in which Elija did as in the recording."""
    unanswered: int = 0
    """Those in which it did something that the caregiver never heard."""
    segments: list[Span] = []
    """As the replay's own ear cut them."""


class PlayerSettings(Settings):
    lesson: str
    """The folder into which the bag has been unpacked."""


class Player:
    """Implements `Caregiver`."""

    Settings = PlayerSettings

    def __init__(self, settings: PlayerSettings) -> None:
        self._lesson = Lesson.load(Path(settings.lesson))
        self._script = Script(self._lesson)
        self._played = 0

    def respond(self, cue: Cue, voice: Sound) -> Gesture:
        if (take := self._script.find(cue, voice)) and (gesture := take.gesture):
            return Gesture(cue.turn, gesture.signal, gesture.object_id, gesture.choice)
        signal = Signal.SKIP if cue.kind == TurnKind.ASK else Signal.NONE
        return Gesture(cue.turn, signal, cue.object_id)

    def air(self, until_s: float) -> Sound:
        start, self._played = self._played, samples(until_s)
        return self._lesson.room(start, self._played)


class ReplayingSettings(PlayerSettings):
    executive: str
    """The executive's own core."""
    settings: str
    """Its settings, as JSON."""


class Replaying:
    """Stands in for the executive's core, which it runs until the course or the recording ends."""

    Settings = ReplayingSettings

    def __init__(
        self,
        settings: ReplayingSettings,
        *,
        synth: Synthesiser,
        room: Room,
        report: Callable[[State], None],
        **peers: Any,
    ) -> None:
        self._lesson = Lesson.load(Path(settings.lesson))
        self._room = _RecordedRoom(self._lesson, room, Voice(synth))
        self._report = report
        core = load_class(settings.executive)
        own = core.Settings.model_validate(json.loads(settings.settings))
        self._executive = core(own, synth=synth, room=self._room, report=report, **peers)

    def learn(self) -> None:
        with suppress(Ended):
            self._executive.learn()
        self._room.play_out()
        self._report(State(Stage.IDLE, "", 0, 0))
        outcome = self._room.outcome.model_dump_json().encode()
        replace_file(self._lesson.folder / OUTCOME, outcome, private=True)


class _RecordedRoom:
    """Implements `Room`, around the room in which the `Player` is. Both follow the one script."""

    def __init__(self, lesson: Lesson, room: Room, voice: Voice) -> None:
        self.outcome = Outcome()
        self._lesson, self._room, self._voice = lesson, room, voice
        self._script = Script(lesson)
        self._take: Take | None = None
        self._readings: Iterator[int] = iter(())
        self._played = 0
        self._speaking = False
        self._now_s = 0.0

    def rehearse(self, patterns: Sequence[MotorPattern]) -> None:
        self._voice.rehearse(patterns)
        self._room.rehearse(patterns)

    def begin(self, cue: Cue, pattern: MotorPattern | None) -> float:
        sound = NO_SOUND if pattern is None else quantised(self._voice.speak(pattern).sound)
        self._take = take = self._script.find(cue, sound)
        self._readings = iter(take.readings if take else ())
        self.outcome.replayed += bool(take)
        self.outcome.unanswered += not take and cue.kind != TurnKind.QUIET
        self._room.begin(cue, pattern)
        return self.now() + sound.seconds

    def gesture(self) -> Gesture:
        return self._room.gesture()

    def now(self) -> float:
        if (reading := next(self._readings, None)) is not None:
            self._play_to(min(reading, self._lesson.length))
            self._now_s = reading / MICROPHONE_RATE_HZ
        return self._now_s

    def listen(self, until_s: float) -> Heard:
        """Past the end of its take Elija hears nothing new, and the recording waits."""
        following, blocks = self._script.next_start, self._lesson.blocks
        more = self._played < self._lesson.length
        if self._take and following is None and not more:
            raise Ended
        if (
            self._take
            and more
            and (following is None or self._played < following or self._speaking)
        ):
            heard = self._play(blocks[bisect.bisect(blocks, self._played)])
        else:
            heard = Heard(max(until_s, self._now_s), False, ())
        self._now_s = heard.until_s
        return heard

    def play_out(self) -> None:
        self._room.begin(Cue(0, TurnKind.QUIET, "", 0), None)
        self._play_to(self._lesson.length)

    def _play_to(self, end: int) -> None:
        while self._played < end:
            self._play(min(end, self._played + _LONGEST_BLOCK))

    def _play(self, end: int) -> Heard:
        heard = self._room.listen(end / MICROPHONE_RATE_HZ)
        self.outcome.segments += [(samples(s.start_s), samples(s.end_s)) for s in heard.segments]
        if self._lesson.as_cut:
            heard = self._lesson.report(self._played, end)
        self._played, self._speaking = end, heard.speaking
        return heard
