"""Where the articulators are at a given moment, as the listener hears the sound."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from elija_core.settings import Settings
from elija_core.sound import Floats


class TimingSettings(Settings):
    delay_s: float = Field(0.1, ge=0, le=3)
    """How long a sound takes to leave a loudspeaker whose node doesn't say, as audio_play's."""


@dataclass(frozen=True, eq=False)
class Motion:
    """The movement behind one utterance."""

    stamp_ns: int
    rate_hz: int
    names: tuple[str, ...]
    trajectory: Floats
    """(frames, names), from -1 to 1."""
    outlines: Floats
    """(frames, values): x and y in cm along the tract's inner contour, then its outer. Optional."""

    def __post_init__(self) -> None:
        frames, columns = self.trajectory.shape
        if not (self.rate_hz and frames and columns == len(self.names)):
            raise ValueError("an articulation needs a rate, frames, and a name for each column")
        if not (np.isfinite(self.trajectory).all() and np.isfinite(self.outlines).all()):
            raise ValueError("an articulation holds NaN or infinite values")

    @property
    def seconds(self) -> float:
        return len(self.trajectory) / self.rate_hz


class Timeline:
    """Pairs the latest motion with the loudspeaker's report on it, whichever comes first."""

    def __init__(self, settings: TimingSettings) -> None:
        self.motion: Motion | None = None
        self._delay_ns = round(settings.delay_s * 1e9)
        self._playing = (-1, 0)

    def playing(self, stamp_ns: int, start_ns: int) -> None:
        self._playing = stamp_ns, start_ns

    def start_ns(self, motion: Motion) -> int:
        """When the motion's sound begins."""
        stamp_ns, start_ns = self._playing
        return start_ns if stamp_ns == motion.stamp_ns else motion.stamp_ns + self._delay_ns
