"""The PCM formats of `audio_common_msgs`, and a stream of one as frames."""

from __future__ import annotations

import io
from dataclasses import dataclass

import numpy as np
import soundfile

from elija_core.audio_files import MAX_RATE_HZ, MIN_RATE_HZ
from elija_core.sound import Floats

SAMPLE_FORMATS = {
    "U8": ("PCM_U8", 1),
    "S8": ("PCM_S8", 1),
    **{
        f"{name}{order}": (subtype, int(name[1:]) // 8)
        for name, subtype in {
            "S16": "PCM_16",
            "S24": "PCM_24",
            "S32": "PCM_32",
            "F32": "FLOAT",
            "F64": "DOUBLE",
        }.items()
        for order in ("LE", "BE")
    },
}
"""GStreamer's names, each with libsndfile's and the bytes in a sample."""

USE_PCM = "start audio_capture with format:=wave"


@dataclass(frozen=True)
class Format:
    """What an `AudioInfo` message says."""

    rate_hz: int
    channels: int
    sample_format: str = "S16LE"
    coding: str = "wave"

    def fault(self) -> str:
        """Why Elija can't hear a stream of this format, if it can't."""
        if self.coding.lower() not in {"", "wave", "wav", "raw", "pcm"}:
            return f"the microphone sends {self.coding}, and Elija needs PCM: {USE_PCM}"
        if self.sample_format not in SAMPLE_FORMATS:
            return f"the microphone sends {self.sample_format!r} samples; use S16LE or F32LE"
        if not (MIN_RATE_HZ <= self.rate_hz <= MAX_RATE_HZ and self.channels):
            return (
                f"the microphone's audio_info gives {self.channels} channels at {self.rate_hz} Hz"
            )
        return ""

    @property
    def frame_bytes(self) -> int:
        return self.channels * SAMPLE_FORMATS[self.sample_format][1]

    def frames(self, data: bytes) -> Floats:
        """(frames, channels), from a whole number of frames."""
        frames, _ = soundfile.read(
            io.BytesIO(data),
            dtype="float32",
            always_2d=True,
            format="RAW",
            subtype=SAMPLE_FORMATS[self.sample_format][0],
            endian="BIG" if self.sample_format.endswith("BE") else "LITTLE",
            samplerate=self.rate_hz,
            channels=self.channels,
        )
        return np.asarray(np.fmin(np.fmax(frames, -1), 1), np.float32)  # NaN goes too.
