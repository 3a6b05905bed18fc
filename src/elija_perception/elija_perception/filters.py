"""Auditory filter banks, which turn sound into the power in each band at each hop."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from elija_core.audio_files import resample
from elija_core.hearing import Spectrogram
from elija_core.sound import Floats, Sound
from elija_perception import _native

Doubles = NDArray[np.float64]

MAX_RATE_HZ = 24_000
"""Faster sound is resampled to this, which keeps the lowest filters accurate in float32."""
QUIETEST_POWER = 1e-12
"""Levels stop at -120 dB."""
_USABLE_BAND = 0.45  # Of the sampling rate.
_ERB_CORNER_HZ = 228.8


def erb_hz(centres_hz: Doubles) -> Doubles:
    """The ear's equivalent rectangular bandwidth (Glasberg and Moore, 1990), in Hz.

    ERB = 24.7 (1 + f / 228.8)
    """
    return 24.7 * (1 + centres_hz / _ERB_CORNER_HZ)


def gammatone(bands: int, top_hz: float, rate_hz: int) -> tuple[Doubles, Doubles]:
    """Centres and sections of fourth-order gammatone filters, evenly spaced in ERBs from 100 Hz.

    Slaney's (1993) form: four sections share the poles r e^(±iw), r = e^(-2 pi 1.019 ERB / rate),
    and have their zeros at r (cos w ± sqrt(3 ± 2 sqrt 2) sin w).
    """
    centres = np.geomspace(100 + _ERB_CORNER_HZ, top_hz + _ERB_CORNER_HZ, bands) - _ERB_CORNER_HZ
    w = 2 * np.pi * centres[:, None] / rate_hz
    r = np.exp(-2 * np.pi * 1.019 * erb_hz(centres)[:, None] / rate_hz)
    spread = np.outer(np.sqrt([3 + 8**0.5, 3 - 8**0.5]), [1, -1]).ravel()
    zeros = r * (np.cos(w) + spread * np.sin(w))
    return centres, np.stack(np.broadcast_arrays(-zeros, -2 * r * np.cos(w), r * r), axis=-1)


def vocoder(bands: int, top_hz: float, rate_hz: int) -> tuple[Doubles, Doubles]:
    """Centres and sections of a channel vocoder: Butterworth band-passes that meet at -3 dB.

    The papers give the count of channels but not their edges. Ours are even in mels from 180 Hz.
    """
    edges = np.geomspace(180 + 700, top_hz + 700, bands + 1) - 700
    warped = np.tan(np.pi * edges / rate_hz)
    centre = np.sqrt(warped[:-1] * warped[1:])[:, None]
    half = np.exp(0.75j * np.pi) * np.diff(warped)[:, None] / 2
    analogue = half + np.array([1, -1]) * np.sqrt(half**2 - centre**2)
    poles = np.pad((1 + analogue) / (1 - analogue), ((0, 0), (0, 2)))
    sections = np.broadcast_arrays(np.array([-1.0, 1, -1, 1]), -2 * poles.real, np.abs(poles) ** 2)
    return np.arctan(centre[:, 0]) * rate_hz / np.pi, np.stack(sections, axis=-1)


@dataclass(frozen=True)
class Analysis:
    """A kind of filter bank, for any rate. Bands stop at ``top_hz`` or 0.45 of the rate."""

    design: Callable[[int, float, int], tuple[Doubles, Doubles]]
    bands: int
    top_hz: float
    hop_s: float

    def at(self, rate_hz: int) -> FilterBank:
        return _filter_bank(self, rate_hz)

    def spectrograms(self, sounds: Sequence[Sound]) -> list[Spectrogram]:
        """Levels in dB, in which a full-scale sine at a band's centre is -3."""
        sounds = [resample(sound, min(sound.rate_hz, MAX_RATE_HZ)) for sound in sounds]
        by_rate = {
            rate_hz: iter(
                self.at(rate_hz).spectrograms([s for s in sounds if s.rate_hz == rate_hz])
            )
            for rate_hz in {sound.rate_hz for sound in sounds}
        }
        return [next(by_rate[sound.rate_hz]) for sound in sounds]


class FilterBank:
    """Filters for one rate, each with a gain of 1 at its centre.

    Frame t is the mean power under a triangle that peaks at t hops and is two hops wide.
    """

    def __init__(self, analysis: Analysis, rate_hz: int) -> None:
        top_hz = min(analysis.top_hz, _USABLE_BAND * rate_hz)
        centres, sections = analysis.design(analysis.bands, top_hz, rate_hz)
        b, a1, a2 = np.moveaxis(sections, -1, 0)
        delay = np.exp(-2j * np.pi * centres[:, None] / rate_hz)
        gains = np.abs((1 + a1 * delay + a2 * delay**2) / (1 + b * delay)).prod(axis=1)
        self.centres_hz: Floats = centres.astype(np.float32)
        self.hop = round(analysis.hop_s * rate_hz)
        self.hop_s = self.hop / rate_hz
        self._rows = np.column_stack([gains, sections.reshape(len(gains), -1)]).astype(np.float32)
        self._filters = _native.Filters(self._rows)

    def sos(self) -> Doubles:
        """The filters as (bands, 4, 6), each band in the form that `scipy.signal.sosfilt` takes."""
        sos = np.zeros((len(self._rows), 4, 6))
        sos[..., [0, 3]] = 1
        sos[..., [1, 4, 5]] = self._rows[:, 1:].reshape(-1, 4, 3)
        sos[:, 0, :2] *= self._rows[:, :1]
        return sos

    def powers(self, samples: Floats) -> Floats:
        """Powers (frames, bands): a frame for each whole hop, and at least one."""
        return self._batch([samples])

    def spectrograms(self, sounds: Sequence[Sound]) -> list[Spectrogram]:
        levels = self._batch([sound.samples for sound in sounds])
        np.log10(np.maximum(levels, QUIETEST_POWER, out=levels), out=levels)
        levels *= 10
        ends = accumulate((len(sound.samples) // self.hop or 1 for sound in sounds), initial=0)
        return [Spectrogram(levels[a:b], self.centres_hz, self.hop_s) for a, b in pairwise(ends)]

    def stream(self) -> Callable[[Floats], Floats]:
        """A function from each block of a stream to the frames that the block completes."""
        state = np.zeros(self._filters.state_size, np.float32)
        rest = np.zeros(0, np.float32)

        def push(block: Floats) -> Floats:
            nonlocal rest
            samples = np.concatenate([rest, block]) if len(rest) else block
            powers = self._filters.stream_powers(samples, self.hop, state)
            rest = samples[len(powers) * self.hop :].copy()
            return powers

        return push

    def _batch(self, sounds: Sequence[Floats]) -> Floats:
        padded = [s if len(s) >= self.hop else np.pad(s, (0, self.hop - len(s))) for s in sounds]
        powers = self._filters.batch_powers(padded, self.hop)
        if not np.isfinite(powers).all():
            raise ValueError("a sound holds NaN, infinite or huge samples")
        return powers


_filter_bank = cache(FilterBank)
