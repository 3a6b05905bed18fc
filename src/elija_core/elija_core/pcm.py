"""Sound as 16-bit samples, the form in which it travels between a robot's audio nodes."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from elija_core.sound import Sound

_FULL_SCALE = 32768


def to_pcm(sound: Sound) -> NDArray[np.int16]:
    """Round to S16LE, clipping what is beyond full scale."""
    scaled = np.rint(sound.samples * np.float32(_FULL_SCALE))
    pcm: NDArray[np.int16] = scaled.clip(-_FULL_SCALE, _FULL_SCALE - 1, out=scaled).astype("<i2")
    return pcm


def from_pcm(pcm: NDArray[np.int16], rate_hz: int) -> Sound:
    """The sound of 16-bit samples (n,), with 32768 as full scale."""
    return Sound(np.multiply(pcm, 1 / _FULL_SCALE, dtype=np.float32), rate_hz)


def quantised(sound: Sound) -> Sound:
    """The sound as it arrives over an audio topic."""
    return from_pcm(to_pcm(sound), sound.rate_hz)
