"""The room between her mouth and Elija's microphone."""

from __future__ import annotations

import math

import numpy as np
import soxr
from numpy.typing import NDArray

from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Sound

PAUSE_S = 0.4
_REACTION_S = (0.12, 0.18)
_SPEECH_DB = (-26.0, -20.0)
_ECHO_DB = (-20.0, -12.0)
"""The room's reverberation, against the direct sound."""
_NOISE_DB = -62.0
_REVERBERATION_S = 0.2
_TAIL = MICROPHONE_RATE_HZ // 10
_TICK = MICROPHONE_RATE_HZ // 100
"""Every block ends on a whole 10 ms, so a listener frames a turn alike wherever it begins."""


class Air:
    """The microphone's stream. What a turn holds doesn't depend on when the turn begins."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._noise = _at_level(pink_loop(2**17, rng).astype(np.float32), _NOISE_DB)
        self._clock = 0
        self.begin(0.0, None, rng)

    def begin(self, elija_s: float, speech: Sound | None, rng: np.random.Generator) -> None:
        """Start a turn now: Elija sounds for `elija_s`, and then she may speak."""
        self._turn_start = self._clock
        self._noise_start = int(rng.integers(len(self._noise)))
        self._elija_end = math.ceil(elija_s * MICROPHONE_RATE_HZ)
        self._turn = np.zeros(0, np.float32)
        if speech is not None:
            wait = self._elija_end + int(rng.uniform(*_REACTION_S) * MICROPHONE_RATE_HZ)
            pause = int(PAUSE_S * MICROPHONE_RATE_HZ) - _TAIL
            self._turn = np.pad(_across_room(speech, rng), (wait, pause))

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
    """A seamless loop of pink noise, with no rumble, at the microphone's rate and any level."""
    hz = np.fft.rfftfreq(count, 1 / MICROPHONE_RATE_HZ)
    return np.fft.irfft(np.fft.rfft(rng.normal(size=count)) * (hz > 60) / np.sqrt(hz + 60))


def _across_room(speech: Sound, rng: np.random.Generator) -> Floats:
    """As heard from a new spot in the same room. It is longer by `_TAIL` samples."""
    dry = soxr.resample(speech.samples, speech.rate_hz, MICROPHONE_RATE_HZ, "MQ")
    seconds = np.arange(_TAIL) / MICROPHONE_RATE_HZ
    response = rng.normal(size=_TAIL) * 10 ** (-3 * seconds / _REVERBERATION_S) * (seconds > 0.003)
    response *= 10 ** (rng.uniform(*_ECHO_DB) / 20) / np.linalg.norm(response)
    response[0] = 1
    count = len(dry) + _TAIL
    size = 2048 * math.ceil(count / 2048)
    spectrum = np.fft.rfft(_at_level(dry, rng.uniform(*_SPEECH_DB)), size)
    wet = np.fft.irfft(spectrum * np.fft.rfft(response.astype(np.float32), size))[:count]
    return np.asarray(wet * (0.95 / max(0.95, np.abs(wet).max())), np.float32)


def _at_level(samples: Floats, level_db: float) -> Floats:
    """Silence stays silent."""
    size = np.sqrt(np.square(samples).mean()) if samples.any() else 1
    return samples * np.float32(10 ** (level_db / 20) / size)
