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
_MELS, _MEL_STEP = np.linspace(np.log1p(120 / 700), np.log1p(7800 / 700), BANDS, retstep=True)


def _mel_filters() -> Floats:
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / RATE_HZ) / 700)
    triangles = np.maximum(0, 1 - np.abs(mels[:, None] - _MELS) / _MEL_STEP)
    return np.asarray(triangles / np.square(_WINDOW).sum() / (_FFT / 2), np.float32)


def _views() -> Floats:
    """(BANDS, LEVELS): each band with the gaps between harmonics part filled, then the envelope.

    A child's harmonics lie far apart. The depth of the gaps tells of the voice, not of the phone.
    """
    hz = 700 * np.expm1(_MELS)
    wide = np.maximum(0, 1 - np.abs(hz[:, None] - hz) / 420)
    wide /= wide.sum(axis=0)
    return np.hstack([0.85 * np.eye(BANDS) + 0.15 * wide, wide[:, :32:2]]).astype(np.float32)


_FILTERS, _VIEWS = _mel_filters(), _views()
LEVELS = _VIEWS.shape[1]


def band_powers(sound: Sound) -> Floats:
    """Mean-square power (frames, BANDS) in mel bands; frame i is centred on sample i * HOP."""
    samples = soxr.resample(sound.samples, sound.rate_hz, RATE_HZ, "MQ")
    padded = np.pad(samples.astype(np.float32), len(_WINDOW) // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(_WINDOW))[::HOP]
    return np.asarray(np.abs(np.fft.rfft(frames * _WINDOW, _FFT)) ** 2 @ _FILTERS, np.float32)


def levels(powers: Floats) -> Floats:
    """Powers as levels (..., frames, LEVELS): from -1, RANGE_DB below the loudest frame, to 2."""
    loudest = powers.sum(axis=-1, keepdims=True).max(axis=-2, keepdims=True) + 1e-20
    above_floor = powers @ _VIEWS * (10 ** (RANGE_DB / 10) / loudest)
    return np.asarray(np.log10(1 + above_floor) * (30 / RANGE_DB) - 1, np.float32)
