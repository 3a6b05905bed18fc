"""The network that gives, every 20 ms, the posterior of each half of each phone."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

import numpy as np

from elija_caregiver.languages import Language
from elija_caregiver.output_layers import output_layer
from elija_caregiver.spectrum import BANDS, HOP, RATE_HZ, band_powers, levels, warp_for
from elija_core.sound import Floats, Sound

WEIGHTS = Path(__file__).with_name("ear.npz")
STRIDE = 2
KERNEL = 5
"""The first layer reads KERNEL frames of the spectrum, and moves on by STRIDE."""
DILATIONS = (1, 2, 4, 1, 3)
FRAME_S = STRIDE * HOP / RATE_HZ
_THRESHOLD = np.float32(10 ** (-75 / 10) / BANDS)
"""The caregiver's threshold of hearing in each band: 75 dB below full scale in all."""


class Network(Protocol):
    def log_probabilities(self, sound: Sound, pitch_hz: float = np.nan) -> Floats:
        """Log posteriors (frames, 1 + 2 * phones), in nats. Frame i is centred on i * FRAME_S.

        ``pitch_hz`` is the voice's median, if it is known, and may tell of the speaker's size.
        """
        ...


class SmallNetwork:
    """A residual time-delay network, shared by all languages, and one language's output layer.

    From features x (10 ms frames, 64), with * a convolution over time and a = ReLU(LayerNorm(.)):

        h = W_0 * x                    5 taps, a stride of 2, and 192 channels
        h = h + W_k * a(h)             for k = 1 to 5: 3 taps, dilated by 1, 2, 4, 1 and 3
        log p = log softmax(W a(h))    (20 ms frames, labels)

    Each layer has a bias. A frame sees about 0.25 s to either side.
    """

    def __init__(self, language: Language, path: Path = WEIGHTS) -> None:
        names = ["first", *(f"block{i}" for i in range(len(DILATIONS)))]
        with np.load(path) as file:
            self._layers: list[Floats] = [file[name].astype(np.float32) for name in names]
            self._layers.append(output_layer(language, file))

    def log_probabilities(self, sound: Sound, pitch_hz: float = np.nan) -> Floats:
        spectra = levels(band_powers(sound, warp_for(pitch_hz)) + _THRESHOLD)
        first, *blocks, last = self._layers
        state = affine(_neighbours(spectra, KERNEL, 1)[::STRIDE], first)
        for block, dilation in zip(blocks, DILATIONS, strict=True):
            state = state + affine(_neighbours(_activated(state), 3, dilation), block)
        return log_softmax(affine(_activated(state), last))


def log_softmax(logits: Floats) -> Floats:
    """z - log(sum(exp(z))) for each row z."""
    logits = logits - logits.max(axis=1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))


def affine(rows: Floats, layer: Floats) -> Floats:
    """x W + b for each row x. ``layer`` is (inputs + 1, outputs), and its last row is b."""
    return np.asarray(rows @ layer[:-1] + layer[-1])


def _activated(state: Floats) -> Floats:
    """Layer normalisation, then rectification."""
    centred = state - state.mean(axis=1, keepdims=True)
    spread = np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-5)
    return np.asarray(np.maximum(centred / spread, 0))


def _neighbours(rows: Floats, count: int, step: int) -> Floats:
    """Each row beside those around it, with zeros beyond the ends."""
    reach = step * (count // 2)
    padded = np.zeros((len(rows) + 2 * reach, rows.shape[1]), np.float32)
    padded[reach:-reach] = rows
    return np.hstack([padded[i * step : i * step + len(rows)] for i in range(count)])
