"""A cascade formant synthesiser (after Klatt, 1980), computed a few milliseconds at a time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import fft

from elija_caregiver.spectrum import RATE_HZ
from elija_core.sound import Floats, Sound

Doubles = NDArray[np.float64]
Spectra = NDArray[np.complex64]
_STEP, _FFT = 80, 480
STEP_S = _STEP / RATE_HZ
_HZ = fft.rfftfreq(_FFT, 1 / RATE_HZ).astype(np.float32)
_DELAYS = np.exp(-2j * np.pi * np.outer([0, 1, 2], _HZ) / RATE_HZ).astype(np.complex64)
_OCTAVES = np.log2(_HZ + 30)
_WINDOW = np.hanning(2 * _STEP + 1)[:-1].astype(np.float32)


@dataclass(frozen=True)
class Tracks:
    """One row every STEP_S. Voice, breath and hiss are amplitudes, against a vowel's."""

    formants_hz: Doubles
    voice: Doubles
    muffling: Doubles
    """From 0 to 1, when the voice comes only through the walls of a shut mouth."""
    nasality: Doubles
    notch_hz: Doubles
    """0 for none."""
    breath: Doubles
    hiss: Doubles
    hiss_hz: Doubles
    hiss_octaves: Doubles

    @classmethod
    def silent(cls, steps: int) -> Tracks:
        return cls(np.zeros((steps, 3)), *np.zeros((6, steps)), *np.ones((2, steps)))


def sound_of(tracks: Tracks, pitch_hz: float, rng: np.random.Generator) -> Sound:
    """The speaker's higher formants, bandwidths and voice source are drawn at random."""
    steps = len(tracks.voice)
    widths = np.array([85, 115, 170]) * rng.lognormal(0, 0.25) * rng.lognormal(0, 0.2, 3)
    widths = widths * (1 + np.outer(tracks.nasality, rng.uniform(0, 1.3, 3)))
    poles = [_pair(f, b) for f, b in zip(tracks.formants_hz.T, widths.T, strict=True)]
    high_hz = np.array([4100, 5150, 6300, 7450]) * rng.lognormal(0, 0.03, 4)
    upper = 1 / (poles[1] * poles[2] * _pair(high_hz, rng.uniform(200, 600, 4)).prod(axis=0))
    # In a real tract the highest formants don't rise and fall in level quite so much with these.
    lowness = np.log(1600 * 2850 / tracks.formants_hz[:, 1:].prod(axis=1)) * rng.uniform(0, 1.5)
    upper *= np.exp(np.outer(lowness, _HZ**4 / (_HZ**4 + 2200.0**4)), dtype=np.float32)

    nose = _peak(rng.uniform(250, 450), 100, 300)
    nose = nose * _peak(rng.uniform(750, 1400), 150, rng.uniform(250, 700))
    side = 1 + tracks.nasality[:, None].astype(np.float32) * (nose - 1)
    notched = tracks.notch_hz > 0
    side[notched] *= _peak(tracks.notch_hz[notched], 1200, rng.uniform(60, 400))
    walls = np.exp(np.outer(tracks.muffling, -np.log1p((_HZ / 700) ** 2)), dtype=np.float32)
    glottis = 1 / (1 + 1j * _HZ / rng.uniform(150, 700)) / (1 + 1j * _HZ / rng.uniform(1500, 15000))
    glottis *= (_HZ + 1) / (_HZ + 1 + 700 * rng.random() ** 2)  # A pressed voice has little bass.
    pulses = _spectra(_pulses(steps, pitch_hz, rng))
    voiced = pulses * (upper * side * walls / poles[0]) * glottis.astype(np.complex64)

    noise = _spectra(rng.normal(size=(steps + 1) * _STEP))
    # An open glottis damps the formants, and the first most.
    open_tract = upper / _pair(tracks.formants_hz[:, 0], rng.uniform(200, 500))
    open_tract = np.abs(open_tract) ** np.float32(rng.uniform(0.2, 1))
    breath = noise * _unit(open_tract * _HZ / (_HZ + 600) / (1 + _HZ / rng.uniform(1000, 9000)))
    away = (_OCTAVES - np.log2(tracks.hiss_hz)[:, None]) / tracks.hiss_octaves[:, None]
    bump = (np.exp(-np.minimum(away**2 / 2, 20)) + rng.uniform(0.02, 0.12)).astype(np.float32)
    hiss = noise * _unit(bump * np.abs(upper) ** np.float32(rng.uniform(0, 0.3)))

    speech = _signal(voiced * tracks.voice[:, None].astype(np.float32))
    vowel_size = np.sqrt(np.square(speech).reshape(-1, 4 * _STEP).mean(axis=1).max()) or 1
    breathiness = tracks.breath + tracks.voice * (1 - tracks.muffling) * rng.uniform(0, 0.2) ** 2
    samples = speech / vowel_size + _signal(
        (breath * breathiness[:, None] + hiss * tracks.hiss[:, None]).astype(np.complex64)
    )
    return Sound(0.1 * samples, RATE_HZ)


def _pair(hz: ArrayLike, width_hz: ArrayLike) -> Spectra:
    """The response of a pair of zeros, 1 at 0 Hz. Its inverse is a resonance."""
    radius = np.exp(-np.pi * np.asarray(width_hz) / RATE_HZ)
    middle = -2 * radius * np.cos(2 * np.pi * np.asarray(hz) / RATE_HZ)
    taps = np.stack(np.broadcast_arrays(1.0, middle, radius**2), axis=-1)
    return np.asarray((taps / taps.sum(axis=-1, keepdims=True)).astype(np.complex64) @ _DELAYS)


def _peak(hz: ArrayLike, pole_width_hz: float, zero_width_hz: float) -> Spectra:
    """A peak if the pole is the narrower, and otherwise a notch."""
    return np.asarray(_pair(hz, zero_width_hz) / _pair(hz, pole_width_hz), np.complex64)


def _unit(responses: Spectra) -> Spectra:
    return np.asarray(responses / np.sqrt((np.abs(responses) ** 2).mean(axis=1, keepdims=True)))


def _pulses(steps: int, pitch_hz: float, rng: np.random.Generator) -> Doubles:
    """A band-limited pulse train whose pitch wanders."""
    times = np.linspace(0, 3, (steps + 1) * _STEP)
    pitch = pitch_hz * np.exp(np.interp(times, range(4), np.cumsum(rng.normal(-0.04, 0.07, 4))))
    half_phase = np.pi * np.cumsum(pitch) / RATE_HZ + 0.1
    harmonics = int(RATE_HZ / 2 / pitch.max())
    return np.asarray(np.sin((2 * harmonics + 1) * half_phase) / np.sin(half_phase) - 1)


def _spectra(source: Doubles) -> Spectra:
    """Each piece is delayed, to leave room for filters of zero phase. The sound is a step late."""
    pieces = np.lib.stride_tricks.sliding_window_view(source.astype(np.float32), 2 * _STEP)
    return np.asarray(fft.rfft(np.pad(pieces[::_STEP] * _WINDOW, ((0, 0), (_STEP // 2, 0))), _FFT))


def _signal(spectra: Spectra) -> Floats:
    pieces = fft.irfft(spectra).reshape(len(spectra), -1, _STEP)
    total = np.zeros((len(spectra) + pieces.shape[1], _STEP), np.float32)
    for i in range(pieces.shape[1]):
        total[i : i + len(spectra)] += pieces[:, i]
    return total[: len(total) // 4 * 4].ravel()
