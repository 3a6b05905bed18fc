"""Clean recordings, made to sound as they would in a room."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.fft import next_fast_len
from scipy.signal import fftconvolve

from elija_core.audio_files import resample
from elija_core.sound import Sound

Doubles = NDArray[np.float64]
Noise = Callable[[int, int, np.random.Generator], Doubles]
"""From a count of samples and their rate to that much noise, with an RMS of 1."""

_RT60_S = 0.3
_KEPT_TAIL_S = 0.1
_CALIBRATION_S = 2
_STREAM_RMS = 0.03


def pink(count: int, rate_hz: int, rng: np.random.Generator) -> Doubles:
    size = next_fast_len(count, real=True)
    spectrum = np.fft.rfft(rng.normal(size=size))
    spectrum[0] = 0
    spectrum[1:] /= np.sqrt(np.arange(1, len(spectrum)))
    return _unit(np.fft.irfft(spectrum, size)[:count])


def recorded(noise: Sound) -> Noise:
    """Stretches of a recording, which loops, from random starts."""
    by_rate: dict[int, Sound] = {}

    def stretch(count: int, rate_hz: int, rng: np.random.Generator) -> Doubles:
        if rate_hz not in by_rate:
            by_rate[rate_hz] = resample(noise, rate_hz)
        samples = by_rate[rate_hz].samples
        places = rng.integers(len(samples)) + np.arange(count)
        return _unit(samples.take(places, mode="wrap").astype(np.float64))

    return stretch


def degraded(sound: Sound, noise: Noise, rng: np.random.Generator) -> Sound:
    """With reverberation as strong as the sound, noise 10 dB down, and a peak of -26 to -1 dB."""
    rate_hz = sound.rate_hz
    seconds = np.arange(1, _RT60_S * rate_hz) / rate_hz
    tail = rng.normal(size=len(seconds)) * 10 ** (-3 * seconds / _RT60_S)
    wet = fftconvolve(sound.samples, np.r_[1, tail / np.linalg.norm(tail)])
    wet = _unit(wet[: len(sound.samples) + round(_KEPT_TAIL_S * rate_hz)])
    noisy = wet + 10 ** (-10 / 20) * noise(len(wet), rate_hz, rng)
    noisy *= 10 ** (rng.uniform(-26, -1) / 20) / np.abs(noisy).max()
    return Sound(noisy.astype(np.float32), rate_hz)


def joined(words: Sequence[Sound]) -> Sound:
    """End to end, each cut to where it is within 30 dB of its loudest 10 ms."""
    hop = words[0].rate_hz // 100
    parts = []
    for word in words:
        power = word.samples[: len(word.samples) // hop * hop].reshape(-1, hop).var(axis=1)
        loud = np.flatnonzero(power > 1e-3 * power.max())
        parts.append(word.samples[loud[0] * hop : (loud[-1] + 1) * hop])
    return Sound(np.concatenate(parts), words[0].rate_hz)


def spaced(
    words: Sequence[Sound], noise: Noise, rng: np.random.Generator
) -> tuple[Sound, list[tuple[float, float]]]:
    """Words at equal RMS, 0.9 to 2 s apart, in noise 15 dB down; and each one's start and end."""
    rate_hz = words[0].rate_hz
    parts, spans, now = [np.zeros(_CALIBRATION_S * rate_hz)], [], _CALIBRATION_S * rate_hz
    for word in words:
        pause = round(rng.uniform(0.9, 2) * rate_hz)
        parts += [_unit(word.samples.astype(np.float64)), np.zeros(pause)]
        spans.append((now / rate_hz, now / rate_hz + word.seconds))
        now += len(word.samples) + pause
    stream = np.concatenate(parts) + 10 ** (-15 / 20) * noise(now, rate_hz, rng)
    return Sound((_STREAM_RMS * stream).astype(np.float32), rate_hz), spans


def _unit(samples: Doubles) -> Doubles:
    scaled: Doubles = samples / np.sqrt(np.square(samples).mean())
    return scaled
