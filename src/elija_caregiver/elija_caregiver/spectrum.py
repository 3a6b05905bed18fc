"""The caregiver's acoustic features: log mel spectra. They share nothing with Elija's."""

from __future__ import annotations

from functools import cache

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


def warp_for(pitch_hz: float) -> float:
    """The share of their frequency at which a voice's first formants are heard, by its pitch.

    It falls from 1 at 230 Hz to 0.95 at 310 Hz, in steps of 0.01, and is 1 if the pitch is NaN. A
    high voice is a child's, whose vowels would otherwise seem too open. That is vocal tract length
    normalisation by pitch (Faria and Gelbart, 2005).
    """
    return round(float(np.interp(np.nan_to_num(pitch_hz), (230, 310), (1, 0.95))), 2)


@cache
def _mel_filters(warp: float) -> Floats:
    """Triangles (FFT bins, BANDS), evenly spaced in ln(1 + f / 700 Hz) from 120 to 7,800 Hz.

    f is the frequency times ``warp`` from 750 to 1,200 Hz, and times 1 below 400 or above 3,500.
    """
    hz = np.fft.rfftfreq(_FFT, 1 / RATE_HZ)
    hz *= np.interp(hz, (400, 750, 1200, 3500), (1, warp, warp, 1))
    mels = np.log1p(hz / 700)
    triangles = np.maximum(0, 1 - np.abs(mels[:, None] - _MELS) / _MEL_STEP)
    return np.asarray(triangles / np.square(_WINDOW).sum() / (_FFT / 2), np.float32)


def _smoothing() -> Floats:
    """The matrix S (BANDS, LEVELS) that gives 48 lightly and 16 fully smoothed bands.

    With W a triangular average over 420 Hz to either side, S = [0.85 I + 0.15 W, W'], where W' is
    every second one of W's lowest 32 columns.

    A child's harmonics lie far apart. The depth of the gaps tells of the voice, not of the phone.
    """
    hz = 700 * np.expm1(_MELS)
    wide = np.maximum(0, 1 - np.abs(hz[:, None] - hz) / 420)
    wide /= wide.sum(axis=0)
    return np.hstack([0.85 * np.eye(BANDS) + 0.15 * wide, wide[:, :32:2]]).astype(np.float32)


_SMOOTHING = _smoothing()
LEVELS = _SMOOTHING.shape[1]


def band_powers(sound: Sound, warp: float = 1.0) -> Floats:
    """Power in mel bands (frames, BANDS), as a mean square against full scale.

    P[t, b] = sum_k M[k, b] |X[t, k]|^2, for the mel filters M and the 512-point FFT X of a 20 ms
    Hann window. Frame t is centred on sample t * HOP at 16 kHz.
    """
    samples = soxr.resample(sound.samples, sound.rate_hz, RATE_HZ, "MQ")
    padded = np.pad(samples.astype(np.float32), len(_WINDOW) // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(_WINDOW))[::HOP]
    powers = np.abs(np.fft.rfft(frames * _WINDOW, _FFT)) ** 2
    return np.asarray(powers @ _mel_filters(warp), np.float32)


def levels(powers: Floats) -> Floats:
    """The network's input (..., frames, LEVELS), from band powers P (..., frames, BANDS).

    x = log10(1 + 10^6 P S / P_max) / 2 - 1, for the smoothing S and the loudest frame's total power
    P_max. So x is free of the sound's level, and runs from -1, 60 dB below that frame, to 2.
    """
    loudest = powers.sum(axis=-1, keepdims=True).max(axis=-2, keepdims=True) + 1e-20
    above_floor = powers @ _SMOOTHING * (10 ** (RANGE_DB / 10) / loudest)
    return np.asarray(np.log10(1 + above_floor) * (30 / RANGE_DB) - 1, np.float32)
