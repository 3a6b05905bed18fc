"""Saying the same thing at another pace and pitch, in the same voice."""

from __future__ import annotations

import numpy as np
import soxr

from elija_core.sound import Floats, Sound

_GRAIN_S, _LEEWAY_S = 0.03, 0.007
_ENVELOPE_S = 0.0025
"""Quefrencies below this are the tract's: a voice's period is longer."""
_MOST_GAIN = 2.0
"""In nepers."""


def respoken(sound: Sound, pace: float, semitones: float) -> Sound:
    """The sound ``pace`` times as fast and ``semitones`` higher, with its formants unmoved.

    With r = 2^(semitones / 12), it is stretched in time by r / pace and resampled to play r times
    as fast. That raises pitch and formants alike, so the spectral envelope is then lowered by r.
    """
    ratio = 2 ** (semitones / 12)
    longer = _stretched(sound, ratio / pace)
    higher = Sound(soxr.resample(longer, sound.rate_hz * ratio, sound.rate_hz), sound.rate_hz)
    return Sound(_with_formants_lowered(higher, ratio), sound.rate_hz)


def _stretched(sound: Sound, factor: float) -> Floats:
    """``factor`` times as long, at the same pitch, by WSOLA (Verhelst and Roelands, 1993).

    Hann-windowed grains of 30 ms are added every 15 ms. The one for time t is cut within 7 ms of
    t / factor, where it correlates best with what followed the last grain in the source.
    """
    hop, leeway = round(_GRAIN_S / 2 * sound.rate_hz), round(_LEEWAY_S * sound.rate_hz)
    length = round(len(sound.samples) * factor)
    source = np.pad(sound.samples, (hop + leeway, 6 * hop + leeway))
    window, out = _hann(2 * hop), np.zeros(length + 3 * hop, np.float32)
    start = leeway - hop
    for at in range(0, length + hop, hop):
        earliest, sequel = round(at / factor), source[start + hop : start + 3 * hop]
        nearby = source[earliest : earliest + 2 * (hop + leeway)]
        start = earliest + int(np.correlate(nearby, sequel).argmax())
        out[at : at + 2 * hop] += window * source[start : start + 2 * hop]
    return out[hop : hop + length]


def _with_formants_lowered(sound: Sound, ratio: float) -> Floats:
    """Each frame's spectrum times E(ratio f) / E(f), for its cepstrally smoothed envelope E."""
    from scipy.signal import ShortTimeFFT  # Slow to import, and the plain caregiver has no use.

    size = 4 * round(_GRAIN_S / 4 * sound.rate_hz)
    transform = ShortTimeFFT(_hann(size), size // 4, sound.rate_hz)
    spectra = transform.stft(np.pad(sound.samples, (0, size)))
    cepstra = np.fft.irfft(np.log(np.abs(spectra) + 1e-4 * np.abs(spectra).max() + 1e-12), axis=0)
    order = np.arange(1, round(_ENVELOPE_S * sound.rate_hz))
    angles = np.linspace(0, np.pi, len(spectra))[:, None]
    change = np.cos(np.minimum(ratio * angles, np.pi) * order) - np.cos(angles * order)
    gains = np.exp((2 * change @ cepstra[order]).clip(-_MOST_GAIN, _MOST_GAIN))
    return np.asarray(transform.istft(spectra * gains)[: len(sound.samples)], np.float32)


def _hann(size: int) -> Floats:
    """Periodic, so that windows half their size apart sum to 1."""
    return np.hanning(size + 1)[:-1].astype(np.float32)
