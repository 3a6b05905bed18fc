"""Data augmentation: one answer from other throats, in other rooms, through other microphones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from elija_caregiver.air import Acoustics, across_room
from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import Floats, Sound
from elija_perception.cepstra import AdaptiveCepstra

LEAD = 20
"""The frames of silence before the speech in what `Room.heard` gives."""
_BANK = AdaptiveCepstra.analysis.at(RATE)
_HZ = _BANK.centres_hz
_ALONG = np.linspace(0, 1, len(_HZ))


@dataclass(frozen=True)
class Room:
    """What is done to the waveform."""

    speed: float
    """Played this much faster, a voice is a smaller person's."""
    reverberant_db: float
    reverberation_s: float

    @classmethod
    def any(cls, rng: np.random.Generator, harsh: bool = False) -> Room:
        speed = 0.025 * round(np.exp(rng.uniform(-0.17, 0.19)) / 0.025)
        return cls(speed, rng.triangular(-35, -3 if harsh else -12, 1), rng.uniform(0.15, 0.6))

    def heard(self, sound: Sound, rng: np.random.Generator) -> Sound:
        level = (self.reverberant_db,) * 2
        room = Acoustics(reverberant_db=level, reverberation_s=self.reverberation_s, tail_s=0.3)
        wet = across_room(Sound(sound.samples, round(RATE * self.speed)), room, rng)
        return Sound(np.pad(wet, (LEAD * _BANK.hop, 0)), RATE)


@dataclass(frozen=True)
class Channel:
    """What is done to the band powers, which costs far less."""

    sources: NDArray[np.float64]
    """(bands,): where each band's level is read from, which moves the formants."""
    gains: Floats
    noise: Floats
    """(bands,): against the loudest frame."""
    contrast: float
    """Below 1, quiet sounds are raised, as by a compressor or a speaker who articulates hard."""

    @classmethod
    def any(cls, rng: np.random.Generator, harsh: bool = False) -> Channel:
        bands = np.arange(len(_HZ))
        sources = (bands + _curve(rng, 0.35, 3) * np.sin(np.pi * _ALONG**0.6)).clip(0, bands[-1])
        gains = 10 ** ((_curve(rng, 2.0, 7) + rng.normal(0, 9) * (_ALONG - 0.5)) / 10)
        if rng.random() < 0.5:
            gains /= 1 + (rng.uniform(60, 350) / _HZ) ** 4
        noise = 10 ** ((_curve(rng, 3.0, 5) + rng.uniform(-28, 8) * _ALONG) / 10)
        noise *= 10 ** (rng.triangular(-65, -27 if harsh else -42, -17) / 10) / noise.sum()
        if rng.random() < 0.25:
            top_hz = rng.choice([3600, 3900, rng.uniform(4000, 7000)])
            passed = 1 / (1 + (_HZ / top_hz) ** 30) + 1e-5
            gains, noise = gains * passed, noise * (passed if rng.random() < 0.7 else 1)
        return cls(sources, _floats(gains), _floats(noise), rng.uniform(0.82, 1.12))

    def carried(self, levels_db: Floats, rng: np.random.Generator) -> Floats:
        """Band powers (frames, bands), from levels."""
        below = np.minimum(self.sources.astype(int), len(_HZ) - 2)
        share = _floats(self.sources - below)
        moved = levels_db[:, below] * (1 - share) + levels_db[:, below + 1] * share
        powers = np.exp(moved * np.float32(np.log(10) / 10)) * self.gains
        loudness = powers.sum(axis=1, keepdims=True)
        powers *= (loudness / loudness.max() + 1e-4) ** (self.contrast - 1) / loudness.max()
        start = rng.integers(len(_hiss()) - len(powers))
        return _floats(powers + self.noise * _hiss()[start : start + len(powers)])


def stray_sound(frames: int, rng: np.random.Generator) -> Floats:
    """Band powers of a click or a breath, against the loudest frame of the speech."""
    spectrum = 10 ** (_curve(rng, 4.0, 5) / 10)
    level = 10 ** (rng.uniform(-45, -18 if frames < 3 else -30) / 10)
    start = rng.integers(len(_hiss()) - frames)
    swell = np.hanning(frames + 2)[1:-1, None]
    return _floats(level * swell * spectrum / spectrum.sum() * _hiss()[start : start + frames])


def _floats(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float32)


def _curve(rng: np.random.Generator, deviation: float, waves: int) -> NDArray[np.float64]:
    """(bands,): a smooth random function of frequency."""
    cosines = np.cos(np.pi * np.outer(_ALONG, np.arange(1, waves + 1)))
    return np.asarray(cosines @ rng.normal(0, deviation, waves))


@cache
def _hiss() -> Floats:
    """How steady noise flickers in each band, about a mean of 1."""
    powers = _BANK.powers(np.random.default_rng(0).standard_normal(60 * RATE, np.float32))
    return np.asarray(powers / powers.mean(axis=0))
