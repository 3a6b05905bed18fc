"""The network that tells, every 20 ms, which half of which phone she is hearing."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from elija_caregiver.spectrum import HOP, RATE_HZ
from elija_core.sound import Floats

WEIGHTS = Path(__file__).with_name("ear.npz")
STRIDE = 2
SPAN = 5
"""The first layer reads SPAN frames of the spectrum, and moves on by STRIDE."""
DILATIONS = (1, 2, 4, 1, 3)
FRAME_S = STRIDE * HOP / RATE_HZ
SILENCE = 0


def label(phone: int, half: int) -> int:
    return 1 + 2 * phone + half


class Network:
    """Residual convolutions over time, shared by all languages, and one language's last layer."""

    def __init__(self, language: str, path: Path = WEIGHTS) -> None:
        names = ["first", *(f"block{i}" for i in range(len(DILATIONS))), language]
        with np.load(path) as file:
            self._layers: list[Floats] = [file[name].astype(np.float32) for name in names]

    def log_probabilities(self, levels: Floats) -> Floats:
        """(frames, bands) to (frames / STRIDE, labels)."""
        first, *blocks, last = self._layers
        state = _affine(_neighbours(levels, SPAN, 1)[::STRIDE], first)
        for block, dilation in zip(blocks, DILATIONS, strict=True):
            state = state + _affine(_neighbours(_activated(state), 3, dilation), block)
        logits = _affine(_activated(state), last)
        logits -= logits.max(axis=1, keepdims=True)
        return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))


def _affine(rows: Floats, layer: Floats) -> Floats:
    return np.asarray(rows @ layer[:-1] + layer[-1])


def _activated(state: Floats) -> Floats:
    """Layer normalisation, then rectification."""
    centred = state - state.mean(axis=1, keepdims=True)
    spread = np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-5)
    return np.asarray(np.maximum(centred / spread, 0))


def _neighbours(rows: Floats, count: int, step: int) -> Floats:
    """Each row beside those around it; the first and last rows stand for what lies beyond."""
    places = np.arange(len(rows))[:, None] + step * (np.arange(count) - count // 2)
    return rows.take(places, axis=0, mode="clip").reshape(len(rows), -1)
