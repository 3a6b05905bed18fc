"""The intake node's core: a microphone's bytes in, and 16 kHz mono without Elija's voice out."""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np
import soxr
from pydantic import Field

from elija_body.intake.channels import ChannelPicker
from elija_body.intake.formats import USE_PCM, Format
from elija_body.intake.own_voice import OwnVoice
from elija_core.audio_files import MAX_RATE_HZ, MIN_RATE_HZ, resample
from elija_core.settings import Settings
from elija_core.sound import MICROPHONE_RATE_HZ, NO_SOUND, Floats, Sound

INFO_WAIT_S = 6.0
"""audio_capture says its format every 5 s."""
GAP_S = 1.5
_USUAL = Format(MICROPHONE_RATE_HZ, 1)
_VETTED_S = 0.25
_LOUDEST_PCM = 0.3
"""The mean of |sample|. Compressed or misread bytes give about 0.5, and shouting under 0.2."""
_MOST_BYTES = 64 << 20
NO_MICROPHONE = "no sound is arriving from the microphone"


class IntakeSettings(Settings):
    channel: int | None = Field(None, ge=0, le=254)
    """The channel to hear, from 0. By default, the one in which sounds are clearest."""
    longest_delay_s: float = Field(0.8, ge=0.1, le=3)
    """The longest that Elija's voice takes to come back. `elija doctor` measures it."""
    rate_hz: int | None = Field(None, ge=MIN_RATE_HZ, le=MAX_RATE_HZ)
    """For a publisher that sends no audio_info, its rate."""
    channels: int = Field(1, ge=1, le=255)
    """With rate_hz, its number of channels."""
    sample_format: str = "S16LE"
    """With rate_hz, its sample format."""


class Intake:
    """Time is counted in samples, so it needs no stamps. ``trouble`` says why nothing comes out."""

    Settings = IntakeSettings

    def __init__(
        self, settings: IntakeSettings, *, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.trouble = NO_MICROPHONE
        self._settings = settings
        self._clock = clock
        self._format: Format | None = None
        self._guessed = False
        self._fed_at = self._began_at = -np.inf
        self._restart()
        if settings.rate_hz:
            given = Format(settings.rate_hz, settings.channels, settings.sample_format)
            if given.fault():
                raise ValueError(given.fault())
            self.describe(given)

    def describe(self, stream: Format) -> None:
        """Take note of an audio_info message. What came before the first one is heard too."""
        if stream != self._format:
            self._restart(self._bytes if self._format is None else b"")
        self._format, self._guessed = stream, False

    def speak(self, voice: Sound) -> None:
        """The loudspeaker has just been given this sound."""
        self._own_voice.speak(resample(voice, MICROPHONE_RATE_HZ).samples)

    def watch(self) -> None:
        """Call this now and then, so that a stream that has stopped is noticed."""
        if self._clock() - self._fed_at > GAP_S and self.trouble != NO_MICROPHONE:
            self.trouble = NO_MICROPHONE
            self._bytes, self._vetted = bytearray(), False
            if self._guessed:
                self._format = None

    def feed(self, data: bytes) -> Sound:
        """Hear the next bytes, cut anywhere. What comes out may be longer, shorter or empty."""
        self._fed_at = self._clock()
        if not self._bytes and self._format is None:
            self._began_at = self._fed_at
        self._bytes += data
        stream = self._format or self._guess()
        if stream is None:
            return NO_SOUND
        if fault := stream.fault() or self._missing_channel(stream):
            return self._refuse(fault)
        count = len(self._bytes) // stream.frame_bytes
        if count < (1 if self._vetted else _VETTED_S * stream.rate_hz):
            return NO_SOUND
        frames = stream.frames(bytes(self._bytes[: count * stream.frame_bytes]))
        del self._bytes[: count * stream.frame_bytes]
        if not self._vetted:
            if fault := _not_pcm(frames):
                self.trouble = fault
                return NO_SOUND
            self._picker = ChannelPicker(stream.rate_hz)
            self._resampler = soxr.ResampleStream(stream.rate_hz, MICROPHONE_RATE_HZ, 1)
            self._vetted, self.trouble = True, ""
        channel = self._settings.channel
        if channel is None:
            if stream.channels > 1 and not self._own_voice.sounding:
                self._picker.weigh(frames)
            channel = self._picker.channel
        mono = self._resampler.resample_chunk(np.ascontiguousarray(frames[:, channel]))
        return Sound(self._own_voice.feed(mono), MICROPHONE_RATE_HZ)

    def _restart(self, waiting: bytes | bytearray = b"") -> None:
        self._bytes, self._vetted = bytearray(waiting), False
        self._own_voice = OwnVoice(self._settings.longest_delay_s)

    def _guess(self) -> Format | None:
        """With no audio_info, the usual format is taken only if the bytes come at its pace."""
        seconds = self._clock() - self._began_at
        if seconds < INFO_WAIT_S and len(self._bytes) < _MOST_BYTES:
            if self.trouble == NO_MICROPHONE:
                self.trouble = "waiting for the microphone's audio_info"
            return None
        pace = len(self._bytes) / max(seconds, 1e-3)
        if 0.8 < pace / (_USUAL.rate_hz * _USUAL.frame_bytes) < 1.25:
            self._format, self._guessed = _USUAL, True
        else:
            self._refuse(
                _not_pcm(_USUAL.frames(bytes(self._bytes[: 1 << 20])))
                or "the microphone sends no audio_info, and isn't 16 kHz mono S16LE; give"
                " intake.rate_hz, intake.channels and intake.sample_format"
            )
        return self._format

    def _missing_channel(self, stream: Format) -> str:
        if (self._settings.channel or 0) < stream.channels:
            return ""
        return (
            f"intake.channel is {self._settings.channel}, and the microphone's channels are"
            f" 0 to {stream.channels - 1}"
        )

    def _refuse(self, reason: str) -> Sound:
        self.trouble = reason
        self._bytes.clear()
        return NO_SOUND


def _not_pcm(frames: Floats) -> str:
    if not len(frames) or np.abs(frames).mean(axis=0).min() < _LOUDEST_PCM:
        return ""
    return f"the microphone sends mp3 or some other data that is not the PCM expected: {USE_PCM}"
