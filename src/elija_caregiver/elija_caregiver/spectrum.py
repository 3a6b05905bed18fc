"""The front end of her ear. It shares nothing with Elija's."""

from __future__ import annotations

import numpy as np
import soxr

from elija_core.sound import Floats, Sound

RATE_HZ = 16_000
HOP = 160
BANDS = 48
RANGE_DB = 60.0
_WINDOW = np.hanning(320).astype(np.float32)
_FFT = 512


def _mel_filters() -> Floats:
    def mel(hz: Floats) -> Floats:
        return np.log1p(hz / 700)

    low, high = mel(np.array([120, 7800], np.float32))
    centres, step = np.linspace(low, high, BANDS, retstep=True)
    hz = np.fft.rfftfreq(_FFT, 1 / RATE_HZ).astype(np.float32)
    triangles = np.maximum(0, 1 - np.abs(mel(hz)[:, None] - centres) / step)
    return np.asarray(triangles / np.square(_WINDOW).sum() / (_FFT / 2), np.float32)


_FILTERS = _mel_filters()


def band_powers(sound: Sound) -> Floats:
    """Mean-square power (frames, BANDS) in mel bands; frame i is centred on sample i * HOP."""
    samples = soxr.resample(sound.samples, sound.rate_hz, RATE_HZ, "MQ")
    padded = np.pad(samples.astype(np.float32), len(_WINDOW) // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(_WINDOW))[::HOP]
    return np.asarray(np.abs(np.fft.rfft(frames * _WINDOW, _FFT)) ** 2 @ _FILTERS, np.float32)


def levels(powers: Floats) -> Floats:
    """Powers (..., frames, BANDS) as levels: 0 is RANGE_DB below the loudest frame, 3 is at it."""
    loudest = powers.sum(axis=-1, keepdims=True).max(axis=-2, keepdims=True) + 1e-20
    above_floor = powers * (10 ** (RANGE_DB / 10) / loudest)
    return np.asarray(np.log10(1 + above_floor) * (30 / RANGE_DB), np.float32)
