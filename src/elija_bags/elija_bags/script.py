"""Following a recorded lesson: which take, if any, answers what Elija does now."""

from __future__ import annotations

import numpy as np

from elija_bags.lesson import Lesson, Take
from elija_core.lesson import Cue, TurnKind
from elija_core.sound import Sound

_ALIKE = 0.02
"""Another processor may round otherwise, so waveforms may differ by this share of their size."""


class Ended(Exception):
    """The recording has run out."""


class Script:
    """The caregiver answers only what was answered in the recording, and never goes back."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._takes = [take for take in lesson.takes if take.stands]
        self._next = 0

    @property
    def next_start(self) -> int | None:
        """Where the take after the latest that was found begins."""
        return self._takes[self._next].start if self._next < len(self._takes) else None

    def find(self, cue: Cue, voice: Sound) -> Take | None:
        """The next take with this cue and sound. Only a cue for a new word passes the next word."""
        if cue.kind == TurnKind.QUIET:  # It opens a lesson, which may go on from any turn.
            self._next = max(self._next, sum(take.cue.turn < cue.turn for take in self._takes))
            return None
        for at in range(self._next, len(self._takes)):
            take = self._takes[at]
            same = (take.cue.kind, take.cue.object_id) == (cue.kind, cue.object_id)
            if same and self._said(take, voice):
                self._next = at + 1
                return take
            if _asks_anew(take.cue):
                return None
        if _asks_anew(cue) or self._next == len(self._takes):
            raise Ended
        return None

    def _said(self, take: Take, voice: Sound) -> bool:
        if take.voice[1] - take.voice[0] != len(voice.samples):
            return False
        then = self._lesson.voice(take).samples
        return bool(np.linalg.norm(then - voice.samples) <= _ALIKE * np.linalg.norm(then))


def _asks_anew(cue: Cue) -> bool:
    return cue.kind == TurnKind.ASK and not cue.object_id
