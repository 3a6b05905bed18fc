"""A recorded lesson, unpacked into a scratch folder so that its sound needn't fit in memory."""

from __future__ import annotations

import bisect
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from elija_core.files import replace_file
from elija_core.hearing import Heard, Segment
from elija_core.lesson import Cue, Gesture
from elija_core.pcm import from_pcm
from elija_core.sound import MICROPHONE_RATE_HZ, Sound

Span = tuple[int, int]
"""From one sample up to another."""

MICROPHONE, VOICE = "microphone.pcm", "voice.pcm"
"""The folder's S16LE files: the room's whole stream, and Elija's utterances end to end."""
_INDEX = "lesson.json"


@dataclass
class Take:
    """One go at a turn. Times are samples of the microphone's stream."""

    cue: Cue
    start: int
    readings: list[int] = field(default_factory=list)
    """What the executive read on the microphone's clock, each time that it looked."""
    voice: Span = (0, 0)
    """Where Elija's utterance lies in the file of them all."""
    gesture: Gesture | None = None
    stands: bool = False
    """Whether it counts: it is whole, and wasn't spoilt by a pause, undone or taken again."""


class Lesson(BaseModel):
    folder: Path
    skipped: int = 0
    """The samples in the microphone's file from before perception began to listen."""
    blocks: list[int] = []
    """Where each of the microphone's blocks ends."""
    voice_rate_hz: int = MICROPHONE_RATE_HZ
    takes: list[Take] = []
    segments: list[Span] = []
    gaps: list[Span] = []
    """Where silence stands in for messages that the bag lacks."""
    closings: list[int] = []
    """Where each segment was reported."""
    speaking: list[Span] = []
    """The stretches over which each block's report said that a segment was open."""
    heard_whole: bool = True
    """Whether one ear heard the stream, from the start that the bag has.

    If not, it had another measure of the room's noise than a new ear would take.
    """
    as_cut: bool = False
    """Whether a replay gives the executive the recorded reports, in place of the new ear's."""
    objects: list[str] = []
    """The classes that the eyes attended to."""

    @classmethod
    def load(cls, folder: Path) -> Lesson:
        return cls.model_validate_json((folder / _INDEX).read_bytes())

    def save(self) -> None:
        replace_file(self.folder / _INDEX, self.model_dump_json().encode(), private=True)

    @property
    def length(self) -> int:
        return self.blocks[-1] if self.blocks else 0

    def room(self, start: int, end: int) -> Sound:
        """What the microphone heard."""
        return self._read(MICROPHONE, self.skipped + start, end - start, MICROPHONE_RATE_HZ)

    def report(self, start: int, end: int) -> Heard:
        """What perception reported, when recorded, of the blocks from ``start`` to ``end``."""
        first, last = (bisect.bisect(self.closings, at) for at in (start, end))
        segments = tuple(
            Segment(a / MICROPHONE_RATE_HZ, b / MICROPHONE_RATE_HZ, self.room(a, b))
            for a, b in self.segments[first:last]
        )
        begun = bisect.bisect(self.speaking, (end + 1,))
        speaking = begun > 0 and end < self.speaking[begun - 1][1]
        return Heard(end / MICROPHONE_RATE_HZ, speaking, segments)

    def voice(self, take: Take) -> Sound:
        start, end = take.voice
        return self._read(VOICE, start, end - start, self.voice_rate_hz)

    def _read(self, name: str, start: int, count: int, rate_hz: int) -> Sound:
        return from_pcm(np.fromfile(self.folder / name, "<i2", count, offset=2 * start), rate_hz)


def samples(seconds: float) -> int:
    """A time on the microphone's clock, as a place in its stream."""
    return round(seconds * MICROPHONE_RATE_HZ)
