"""Examples as heard in other rooms, through other channels and at other speeds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from elija_caregiver.network import STRIDE
from elija_caregiver.output_layers import SILENCE
from elija_caregiver.phones import FRICATIVES, STOPS, VOWELS
from elija_caregiver.spectrum import BANDS, RATE_HZ, band_powers, levels
from elija_core.sound import Floats, Sound
from tools.ear_training.corpus import Example, frame_labels
from tools.ear_training.voices import Voice

SIZE = 32
_BANDS = np.arange(BANDS, dtype=np.float32)
_SHAPES = np.cos(np.outer(np.arange(9), np.pi * _BANDS / BANDS), dtype=np.float32)


@dataclass(frozen=True)
class Batch:
    language: str
    levels: Floats
    """(SIZE, frames, LEVELS)"""
    labels: NDArray[np.int64]
    """(SIZE, frames / STRIDE)"""


class Batches:
    def __init__(self, corpus: Sequence[tuple[Voice, list[Example]]], seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._items: dict[str, list[tuple[Voice, Example]]] = {}
        for voice, examples in corpus:
            self._items.setdefault(voice.language.code, []).extend((voice, e) for e in examples)
        white = self._rng.normal(size=60 * RATE_HZ).astype(np.float32)
        noise = band_powers(Sound(white, RATE_HZ))
        self._noise = noise / noise.mean(axis=0) / BANDS

    def __iter__(self) -> Iterator[Batch]:
        rng = self._rng
        while True:
            groups = []
            for items in self._items.values():
                lengths = [len(example.levels_db) + rng.uniform(0, 8) for _, example in items]
                order = np.argsort(lengths)
                groups += [[items[i] for i in g] for g in np.array_split(order, len(order) // SIZE)]
            for i in rng.permutation(len(groups)):
                yield self._batch(groups[i][:SIZE])

    def _batch(self, items: Sequence[tuple[Voice, Example]]) -> Batch:
        rng, language = self._rng, items[0][0].language
        speed = rng.uniform(0.85, 1.3)
        # Few distinct lengths keep the matrix library's cache of kernels small.
        frames = 8 * int(np.ceil((max(len(e.levels_db) for _, e in items) / speed + 8) / 8))
        db = np.full((SIZE, frames, BANDS), -100, np.float32)
        labels = np.full((SIZE, frames // STRIDE), SILENCE)
        for row, (_, example) in enumerate(items):
            positions = np.arange(0, len(example.levels_db) - 0.5, speed)
            lead = rng.integers(2, frames - len(positions) - 2)
            db[row, lead : lead + len(positions)] = self._varied(example)[
                positions.round().astype(int)
            ]
            edges = example.edges / speed + lead
            times = np.arange(0.0, frames, STRIDE)
            labels[row] = frame_labels(language, example.phones, edges, times)
        if rng.random() < 0.3:
            db[0], labels[0] = self._not_speech(frames), SILENCE
        return Batch(language.code, levels(self._carried(db)), labels)

    def _varied(self, example: Example) -> Floats:
        """Shift the bands, vary their contrast, and give each phone its own level and tilt."""
        rng, db = self._rng, example.levels_db.astype(np.float32)
        source = np.clip(_BANDS + rng.normal(0, 0.35), 0, BANDS - 1.001)
        low, share = source.astype(int), (source % 1).astype(np.float32)
        db = db[:, low] * (1 - share) + db[:, low + 1] * share
        middles = (example.edges[1:] + example.edges[:-1]) / 2
        spreads = np.array([1 if phone in VOWELS else 1.6 for phone in example.phones])
        gains, tilts, bows = (
            np.interp(np.arange(len(db)), middles, spreads * rng.normal(0, spread, len(middles)))
            for spread in (3, 2, 1.5)
        )
        db += np.column_stack([gains, tilts, bows]).astype(np.float32) @ _SHAPES[:3]
        if example.phones[-1] not in STOPS | FRICATIVES and rng.random() < 0.5:
            # As the folds part, a voice loses its upper harmonics first. That is not a nasal.
            frames = min(rng.uniform(3, 12), (example.edges[-1] - example.edges[-2]) / 2)
            faded = np.clip((np.arange(len(db)) - example.edges[-1]) / frames + 1, 0, 1.5)
            loss = rng.uniform(0, 15) + rng.uniform(5, 35) * np.minimum(_BANDS / 24, 1)
            db -= np.outer(faded, loss)
        return np.asarray(db * rng.uniform(0.85, 1.2), np.float32)

    def _not_speech(self, frames: int) -> Floats:
        """A whistle, or nothing but the room."""
        rng = self._rng
        band = np.linspace(rng.uniform(9, BANDS), rng.uniform(9, BANDS), frames)[:, None]
        whistle = np.maximum(-15 * (_BANDS - band) ** 2, -100)
        whistle[: rng.integers(2, 8)] = whistle[-rng.integers(2, 8) :] = -100
        return np.asarray(whistle if rng.random() < 0.7 else whistle * 0 - 100, np.float32)

    def _carried(self, db: Floats) -> Floats:
        """Powers after a random channel, room and noise."""
        rng, frames = self._rng, db.shape[1]

        def curves(spreads_db: Sequence[float]) -> Floats:
            weights = rng.normal(0, spreads_db, (SIZE, 1, len(spreads_db)))
            return np.asarray(weights @ _SHAPES[1 : len(spreads_db) + 1], np.float32)

        def some(share: float) -> NDArray[np.bool_]:
            return rng.random((SIZE, 1, 1)) < share

        def each(low: float, high: float) -> Floats:
            return rng.uniform(low, high, (SIZE, 1, 1)).astype(np.float32)

        cut = some(0.15) * np.clip(12 * (_BANDS - each(34, 45)), 0, 60)
        bass = each(-6, 5) * np.exp(-((_BANDS / 7) ** 2))
        ripple = curves([6, 3.5, 2.5, 2, 1.5, 1.2, 1, 1]) + bass
        powers = np.exp((db + ripple - cut) * np.float32(np.log(10) / 10))
        lags = (np.arange(frames)[:, None] - np.arange(frames)).astype(np.float32)
        tails = np.exp(-np.minimum(np.abs(lags) / each(0.7, 3), 20)) * (lags > 0)
        powers += some(0.3) * each(0, 0.15) * (tails @ powers)
        loudest = np.maximum(powers.sum(axis=2, keepdims=True).max(axis=1, keepdims=True), 1e-3)
        noise = self._noise[rng.integers(len(self._noise) - frames, size=(SIZE, 1)) + range(frames)]
        noise_db = curves([5, 2]) - np.where(some(0.5), each(25, 55), each(55, 80))
        return np.asarray(powers + noise * loudest * 10 ** (noise_db / 10), np.float32)
