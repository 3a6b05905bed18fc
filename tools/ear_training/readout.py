"""Fits the linear layers that read wav2vec2's features as phones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from elija_caregiver.languages import TRAINED
from elija_caregiver.network import FRAME_S
from elija_caregiver.wav2vec2 import Encoder
from elija_core.sound import Sound
from tools.ear_training.corpus import clips_of, frame_labels
from tools.ear_training.fit import Heads
from tools.ear_training.voices import Voice

_WORDS = 0.08
"""The share of each voice's words. A linear layer needs far fewer than a whole network."""
_STEPS, _BATCH = 2400, 512
_PADDING_S = 0.03

Frames = dict[str, tuple[Tensor, Tensor]]
"""Features and labels, by language."""


def frames_of(voices: Sequence[Voice], encoder: Encoder) -> Frames:
    rng = np.random.default_rng(0)
    rows: dict[str, list[tuple[Tensor, Tensor]]] = {code: [] for code in TRAINED}
    for voice in tqdm(voices):
        for clip in clips_of(replace(voice, words=round(_WORDS * voice.words)), rng):
            samples = np.pad(clip.sound.samples, round(_PADDING_S * clip.sound.rate_hz))
            noise = rng.normal(0, samples.std() * 10 ** (-rng.uniform(25, 70) / 20), len(samples))
            noisy = Sound((samples + noise).astype(np.float32), clip.sound.rate_hz)
            features = encoder.features(noisy)
            times_s = np.arange(len(features)) * FRAME_S - _PADDING_S
            labels = frame_labels(voice.language, clip.phones, clip.edges_s, times_s)
            rows[voice.language.code].append((torch.tensor(features), torch.tensor(labels)))
    return {code: _joined(pairs) for code, pairs in rows.items()}


def fit_readout(frames: Frames, encoder: Encoder, path: Path) -> None:
    spread, mean = torch.std_mean(torch.cat([features for features, _ in frames.values()]), 0)
    heads = Heads(len(mean))
    optimiser = torch.optim.AdamW(heads.parameters(), 0.003, weight_decay=1.0)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for step in range(_STEPS):
        language = ("en", "fr", "en", "de")[step % 4]
        features, labels = frames[language]
        rows = torch.randint(len(labels), (_BATCH,))
        inputs = functional.dropout((features[rows] - mean) / spread, 0.3)
        optimiser.zero_grad()
        torch.autograd.backward(functional.cross_entropy(heads(inputs, language), labels[rows]))
        optimiser.step()
        schedule.step()
    arrays: dict[str, Any] = {"fingerprint": encoder.fingerprint()}
    for code in TRAINED:
        layer = heads.layer(code).detach().T
        weights = layer[:-1] / spread[:, None]
        arrays[code] = torch.vstack([weights, layer[-1] - mean @ weights]).half()
    np.savez_compressed(path, **arrays)


def _joined(pairs: Iterable[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor]:
    features, labels = zip(*pairs, strict=True)
    return torch.cat(features), torch.cat(labels)
