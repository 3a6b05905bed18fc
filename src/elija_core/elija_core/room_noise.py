"""Telling a recording of a room alone from one with speech in it, whatever its level."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import Floats

_HOP = RATE // 100
_SHORTEST = RATE // 2
"""Less steady sound than this may be a fricative that was trimmed close."""
_BAND_EDGES_HZ = np.array([200, 1000, 2000, 4000])
_HELD_HOPS, _HELD_RANGE = 5, 10.0  # A click or a knock dies away faster than this.
_RISE = 8.0
_SIBILANT = 5.0
_VOICE_BAND_HZ, _HUM_BELOW_HZ = (200, 4000), 260
_PITCH_LAGS = slice(RATE // 500, RATE // 70)
_LONG_LAGS = slice(RATE // 5, RATE // 5 + RATE // 45)
_PERIODIC, _COHERENT = 0.7, 0.9


def is_room_noise(samples: Floats) -> bool:
    """Whether samples (n,) at 16 kHz are steady noise, with at most some clicks.

    They are not if, in any of four bands, the power stays 9 dB above its lower quartile for 50 ms,
    and within 10 dB of itself. Nor is a sustained vowel noise, or a sustained sibilant, whose power
    density is 7 dB greater in a band above 2 kHz than from 0.2 to 1 kHz. Digital silence is left
    out, and under 0.5 s of sound is never called noise.
    """
    hops = samples[: len(samples) // _HOP * _HOP].reshape(-1, _HOP)
    samples = hops[np.ptp(hops, axis=1) > 0].ravel()
    if len(samples) < _SHORTEST:
        return False
    frames = sliding_window_view(samples - samples.mean(), 2 * _HOP)[::_HOP]
    spectra = np.abs(np.fft.rfft(frames * np.hanning(2 * _HOP))) ** 2
    edges = _BAND_EDGES_HZ * 2 * _HOP // RATE
    bands = np.add.reduceat(spectra, edges, axis=1) / np.diff(edges, append=spectra.shape[1])
    windows = sliding_window_view(bands, _HELD_HOPS, axis=0)
    least, most = windows.min(axis=2), windows.max(axis=2)
    floor = np.quantile(windows.mean(axis=2), 0.25, axis=0)
    held = (least > _RISE * floor + 1e-6 * floor.max()) & (most < _HELD_RANGE * least)
    if held.any() or floor[2:].max() > _SIBILANT * floor[0]:
        return False
    return not is_sustained_voice(samples)


def is_sustained_voice(samples: Floats) -> bool:
    """Whether samples (n,) at 16 kHz last 0.5 s or more, and are voiced for most of that.

    With r(lag) the normalised autocorrelation from 0.2 to 4 kHz, a frame of 50 ms is voiced if r
    peaks above 0.7 at a pitch of 70 to 500 Hz (as in Boersma, 1993). Mains hum and a fan's tones
    are periodic too, but are strongest below 260 Hz and keep their phase: over the whole sound,
    r is still 0.9 of that peak at a lag of 0.2 s, where a voice's pitch has wandered.
    """
    if len(samples) < _SHORTEST:
        return False
    spectrum, hz = np.fft.rfft(samples - samples.mean()), np.fft.rfftfreq(len(samples), 1 / RATE)
    low, high = _VOICE_BAND_HZ
    gains = (hz / low) ** 8 / (1 + (hz / low) ** 8) / (1 + (hz / high) ** 8)  # Sharp edges ring.
    band = np.fft.irfft(spectrum * gains, len(samples))
    limit = np.quantile(np.abs(band), 0.8)
    band = band.clip(-limit, limit)  # Or a click would outweigh all the rest.
    frames = sliding_window_view(band, 5 * _HOP)[:: 5 * _HOP]
    periodicity = np.median(_autocorrelation(frames)[:, _PITCH_LAGS].max(axis=1))
    if periodicity < _PERIODIC:
        return False
    keeps_phase = _autocorrelation(band)[_LONG_LAGS].max() > _COHERENT * min(periodicity, 1)
    return not (keeps_phase and hz[np.abs(spectrum).argmax()] < _HUM_BELOW_HZ)


def _autocorrelation(frames: NDArray[np.floating]) -> NDArray[np.float64]:
    """Unbiased, along the last axis, and 1 at a lag of 0."""
    size = frames.shape[-1]
    sums = np.fft.irfft(np.abs(np.fft.rfft(frames.astype(np.float64), 2 * size)) ** 2)[..., :size]
    means = sums / np.arange(size, 0, -1)
    return np.asarray(means / (means[..., :1] + 1e-30))
