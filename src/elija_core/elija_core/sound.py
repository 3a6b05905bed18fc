"""Sound as a value."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

SHAREABLE = "shareable"
SharedFloats = Annotated[Floats, SHAREABLE]
"""An array that all the items of a batch may have in common, and that then travels once."""

MICROPHONE_RATE_HZ = 16_000
"""The rate at which Elija hears the room and stores what the caregiver says."""


@dataclass(frozen=True, eq=False)
class Sound:
    """Mono audio: ``samples`` has shape (n,), and full scale is -1 to 1."""

    samples: Floats
    rate_hz: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate_hz


NO_SOUND = Sound(np.zeros(0, np.float32), MICROPHONE_RATE_HZ)


def centred(sound: Sound) -> Sound:
    """Without any DC offset."""
    return Sound(sound.samples - sound.samples.sum() / max(len(sound.samples), 1), sound.rate_hz)
