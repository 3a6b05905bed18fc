"""The room between the caregiver's mouth and Elija's microphone."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
import soxr
from numpy.typing import NDArray

from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Sound

_QUIET_AFTER = round(0.3 * MICROPHONE_RATE_HZ)
_TICK = MICROPHONE_RATE_HZ // 100
"""Every block ends on a whole 10 ms, so a listener frames a turn alike wherever it begins."""


@dataclass(frozen=True)
class Acoustics:
    """A pair is a range, drawn from for each utterance. Levels are RMS, against full scale."""

    reaction_s: tuple[float, float] = (0.12, 0.18)
    speech_db: tuple[float, float] = (-26.0, -20.0)
    reverberant_db: tuple[float, float] = (-20.0, -12.0)
    """The room's reverberation, against the direct sound."""
    reverberation_s: float = 0.2
    """RT60."""
    tail_s: float = 0.1
    """How much of the reverberation is kept."""
    noise_db: float = -62.0


QUIET_ROOM = Acoustics()


class Air:
    """The microphone's stream. What a turn holds doesn't depend on when the turn begins."""

    def __init__(self, rng: np.random.Generator, room: Acoustics = QUIET_ROOM) -> None:
        self._room = room
        self._noise = _at_level(pink_loop(2**17, rng).astype(np.float32), room.noise_db)
        self._clock = 0
        self.begin(0.0, None, rng)

    def begin(self, elija_s: float, speech: Sound | None, rng: np.random.Generator) -> None:
        """Start a turn now: Elija sounds for `elija_s`, and then the caregiver may speak."""
        self._turn_start = self._clock
        self._noise_start = int(rng.integers(len(self._noise)))
        self._elija_end = math.ceil(elija_s * MICROPHONE_RATE_HZ)
        self._turn = np.zeros(0, np.float32)
        if speech is not None:
            wait = self._elija_end + int(rng.uniform(*self._room.reaction_s) * MICROPHONE_RATE_HZ)
            self._turn = np.pad(across_room(speech, self._room, rng), (wait, _QUIET_AFTER))

    def at_caregiver(self, voice: Sound, padding_s: float, rng: np.random.Generator) -> Sound:
        """Elija's sound across the room, in noise that runs on for ``padding_s`` at each end."""
        level_db = sum(self._room.speech_db) / 2
        wet = across_room(voice, replace(self._room, speech_db=(level_db, level_db)), rng)
        padding = round(padding_s * MICROPHONE_RATE_HZ)
        wet = np.pad(wet, padding)[: round(voice.seconds * MICROPHONE_RATE_HZ) + 2 * padding]
        positions = rng.integers(len(self._noise)) + np.arange(len(wet))
        return Sound(wet + self._noise.take(positions, mode="wrap"), MICROPHONE_RATE_HZ)

    def block(self, until_s: float) -> Sound:
        start = self._clock - self._turn_start
        end = math.ceil(until_s * MICROPHONE_RATE_HZ - 1e-4) - self._turn_start
        end = max(end if end > start else start + _TICK, self._elija_end)
        if start < len(self._turn):
            end = min(end, len(self._turn))
        end += -end % _TICK
        samples = self._noise[(self._noise_start + np.arange(start, end)) % len(self._noise)]
        speech = self._turn[start:end]
        samples[: len(speech)] += speech
        self._clock += end - start
        return Sound(samples, MICROPHONE_RATE_HZ)


def pink_loop(count: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """A seamless loop of pink noise (count,), at the microphone's rate and an arbitrary level.

    White noise is filtered by 1 / sqrt(f + 60) above f = 60 Hz, and by 0 below.
    """
    hz = np.fft.rfftfreq(count, 1 / MICROPHONE_RATE_HZ)
    return np.fft.irfft(np.fft.rfft(rng.normal(size=count)) * (hz > 60) / np.sqrt(hz + 60))


def across_room(speech: Sound, room: Acoustics, rng: np.random.Generator) -> Floats:
    """The speech as heard from a new spot in the room, at the microphone's rate.

    It is convolved with h(t) = delta(t) + g n(t) 10^(-3 t / RT60), for 3 ms < t < ``tail_s``. Here
    n is Gaussian noise, and g sets the tail's energy to ``reverberant_db``. This is the usual
    statistical model of late reverberation: noise that decays by 60 dB in RT60. The result is
    longer by the tail, and is scaled down if its peak would pass 0.95.
    """
    tail = round(room.tail_s * MICROPHONE_RATE_HZ)
    dry = soxr.resample(speech.samples, speech.rate_hz, MICROPHONE_RATE_HZ, "MQ")
    seconds = np.arange(tail) / MICROPHONE_RATE_HZ
    decay = 10 ** (-3 * seconds / room.reverberation_s)
    response = rng.normal(size=tail) * decay * (seconds > 0.003)
    response *= 10 ** (rng.uniform(*room.reverberant_db) / 20) / np.linalg.norm(response)
    response[0] = 1
    count = len(dry) + tail
    size = 2048 * math.ceil(count / 2048)
    spectrum = np.fft.rfft(_at_level(dry, rng.uniform(*room.speech_db)), size)
    wet = np.fft.irfft(spectrum * np.fft.rfft(response.astype(np.float32), size))[:count]
    return np.asarray(wet * (0.95 / max(0.95, np.abs(wet).max())), np.float32)


def _at_level(samples: Floats, level_db: float) -> Floats:
    """Silence stays silent."""
    size = np.sqrt(np.square(samples).mean()) if samples.any() else 1
    return samples * np.float32(10 ** (level_db / 20) / size)
