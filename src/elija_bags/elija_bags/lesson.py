"""A recorded lesson, unpacked into a scratch folder so that its sound needn't fit in memory."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from pydantic import BaseModel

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
    objects: list[str] = []
    """The classes that the eyes attended to."""

    @classmethod
    def load(cls, folder: Path) -> Lesson:
        return cls.model_validate_json((folder / _INDEX).read_bytes())

    def save(self) -> None:
        (self.folder / _INDEX).write_text(self.model_dump_json(), "utf-8")

    @property
    def length(self) -> int:
        return self.blocks[-1] if self.blocks else 0

    def room(self, start: int, end: int) -> Sound:
        """What the microphone heard."""
        return self._read(MICROPHONE, self.skipped + start, end - start, MICROPHONE_RATE_HZ)

    def voice(self, take: Take) -> Sound:
        start, end = take.voice
        return self._read(VOICE, start, end - start, self.voice_rate_hz)

    def _read(self, name: str, start: int, count: int, rate_hz: int) -> Sound:
        return from_pcm(np.fromfile(self.folder / name, "<i2", count, offset=2 * start), rate_hz)


def samples(seconds: float) -> int:
    """A time on the microphone's clock, as a place in its stream."""
    return round(seconds * MICROPHONE_RATE_HZ)
