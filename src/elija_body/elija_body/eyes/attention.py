"""The attention node's core: one steady object out of a detector's flickering many."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from elija_core.entries import MAX_CHARACTERS
from elija_core.settings import Settings

_TAKE_UP, _LET_GO = 0.55, 0.15
"""The share of recent frames that an object must be in, to win attention and to keep it."""
_RIVAL = 1.5
"""How many times more prominent than the object of attention another must be."""
_SLOWEST_FRAME_S = 10.0


def object_name(label: str) -> str:
    """A detector's class as a word list can hold it; empty if it has no letter or digit."""
    printable = "".join(char if char.isprintable() else " " for char in label)
    name = " ".join(unicodedata.normalize("NFC", printable).split())[:MAX_CHARACTERS].rstrip()
    return name if any(map(str.isalnum, name)) else ""


@dataclass(frozen=True)
class Sighting:
    """One detection: its likeliest class, and the area of its box in any unit."""

    label: str
    score: float
    area: float = 1.0


class AttentionSettings(Settings):
    least_score: float = Field(0.5, ge=0, le=1)
    """A detection with a lower score can't win attention. Half of this is enough to keep it."""
    memory_s: float = Field(0.7, ge=0.05, le=10)
    """The time over which detections are averaged."""
    ignore: tuple[str, ...] = ("person", "dining table", "chair", "couch", "bed")
    """Classes that are always in view, and are not what the caregiver is showing."""


@dataclass
class _Track:
    presence: float = 0.0
    size: float = 0.0

    @property
    def prominence(self) -> float:
        return self.presence * self.size


class VisualAttention:
    """Attends to the largest object that is steadily there, and is slow to look away."""

    Settings = AttentionSettings

    def __init__(self, settings: AttentionSettings) -> None:
        self.label = ""
        """The class of the object of attention; empty if there is none."""
        self._settings = settings
        self._ignored = {object_name(label).casefold() for label in settings.ignore}
        self._tracks: dict[str, _Track] = {}
        self._seen_at: float | None = None
        self._frame_s = _SLOWEST_FRAME_S

    def see(self, sightings: Sequence[Sighting], now_s: float) -> str:
        """Take in one frame. No single frame wins attention, however slow the detector is."""
        if self._seen_at is not None:
            self._frame_s = min(max(now_s - self._seen_at, 0), _SLOWEST_FRAME_S)
        self._seen_at = now_s
        step = 1 - math.exp(-self._frame_s / self._settings.memory_s)
        step = min(step, 0.4) if self._tracks else min(step, 0.1)
        sizes: dict[str, float] = {}
        for each in sightings:
            label = object_name(each.label)
            least = self._settings.least_score / (2 if label == self.label else 1)
            if label and each.score >= least and label.casefold() not in self._ignored:
                size = each.score * (math.sqrt(each.area) if 0 < each.area < math.inf else 1)
                sizes[label] = max(size, sizes.get(label, 0))
        for label, size in sizes.items():
            track = self._tracks.setdefault(label, _Track(size=size))
            track.size += step * (size - track.size)
        for label, track in list(self._tracks.items()):
            track.presence += step * ((label in sizes) - track.presence)
            if label not in sizes and track.presence < (_LET_GO if label == self.label else 0.01):
                del self._tracks[label]
        self._choose()
        return self.label

    def watch(self, now_s: float) -> str:
        """Call this now and then: some detectors publish nothing when they see nothing."""
        patience_s = 3 * max(self._frame_s, self._settings.memory_s)
        if self._seen_at is not None and now_s - self._seen_at > patience_s:
            self._tracks, self.label = {}, ""
        return self.label

    def _choose(self) -> None:
        held = self._tracks.get(self.label)
        steady = {name: t for name, t in self._tracks.items() if t.presence >= _TAKE_UP}
        best = max(steady, key=lambda name: steady[name].prominence, default="")
        if held is None or (best and steady[best].prominence > _RIVAL * held.prominence):
            self.label = best
