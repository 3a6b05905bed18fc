"""The pitch that the caregiver hears. It shares nothing with Elija's."""

from __future__ import annotations

import numpy as np
import soxr

from elija_core.sound import Floats, Sound

_RATE_HZ, _WINDOW, _FFT = 8000, 320, 512
_LAGS = np.arange(_RATE_HZ // 700, _RATE_HZ // 75)
_HANN = np.hanning(_WINDOW).astype(np.float32)
_OF_WINDOW = np.fft.irfft(np.abs(np.fft.rfft(_HANN, _FFT)) ** 2)[: _LAGS[-1] + 2]
_OCTAVE_COST, _VOICED, _AUDIBLE = 0.08, 0.6, 1e-3
_LEAST_RISE = 1.5
"""In semitones."""


def pitch_track(sound: Sound, hop_s: float) -> Floats:
    """F0 in Hz (frames,), or NaN where there is no voice. Frame i is centred on i * ``hop_s``.

    By Boersma's (1993) autocorrelation, with no search across frames: for a 40 ms Hann window w,

        lag = argmax r_xw(lag) / r_w(lag) - 0.08 log2(lag)        from 75 to 700 Hz

    A frame is voiced if that quotient is over 0.6 of its value at 0, and it is within 30 dB of the
    loudest frame.
    """
    samples = np.pad(soxr.resample(sound.samples, sound.rate_hz, _RATE_HZ, "LQ"), _WINDOW // 2)
    frames = np.lib.stride_tricks.sliding_window_view(samples, _WINDOW)[:: round(hop_s * _RATE_HZ)]
    powers = np.abs(np.fft.rfft(frames * _HANN, _FFT)) ** 2
    correlations = np.fft.irfft(powers)[:, : len(_OF_WINDOW)] / _OF_WINDOW
    energies = correlations[:, 0] + 1e-20
    shares = correlations / energies[:, None]
    lags = _LAGS[(shares[:, _LAGS] - _OCTAVE_COST * np.log2(_LAGS)).argmax(axis=1)]
    left, peak, right = (shares[np.arange(len(lags)), lags + step] for step in (-1, 0, 1))
    exact = lags + ((right - left) / np.maximum(4 * peak - 2 * (left + right), 1e-9)).clip(-1, 1)
    voiced = (peak > _VOICED) & (energies > _AUDIBLE * energies.max())
    return np.where(voiced, _RATE_HZ / exact, np.nan).astype(np.float32)


def median_hz(track: Floats) -> float:
    """The median F0 of the voiced frames, or NaN if there are none."""
    voiced = np.sort(track[np.isfinite(track)])
    return float(voiced[len(voiced) // 2]) if len(voiced) else np.nan


def rises(track: Floats) -> bool:
    """Whether the last fifth of the voice is 1.5 semitones above both its whole and its middle."""
    voiced = track[np.isfinite(track)]
    count = len(voiced)
    before = max(median_hz(voiced), median_hz(voiced[count // 2 : 3 * count // 4]))
    return bool(12 * np.log2(median_hz(voiced[4 * count // 5 :]) / before) > _LEAST_RISE)
