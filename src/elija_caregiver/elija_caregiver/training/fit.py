"""The network of `elija_caregiver.network` in PyTorch, and its training."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from elija_caregiver.languages import LANGUAGES
from elija_caregiver.network import DILATIONS, SPAN, STRIDE
from elija_caregiver.spectrum import BANDS
from elija_caregiver.training.batches import Batch

WIDTH = 160


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(SPAN * BANDS, WIDTH)
        self.blocks = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        # A language's last layer is a part that goes with the phone plus a part of its own.
        phones = sorted({phone for language in LANGUAGES.values() for phone in language.phones})
        self.common = nn.Parameter(0.02 * torch.randn(1 + 2 * len(phones), WIDTH + 1))
        self.rows = {
            code: [0, *(1 + 2 * phones.index(p) + half for p in language.phones for half in (0, 1))]
            for code, language in LANGUAGES.items()
        }
        self.own = nn.ParameterDict(
            {code: torch.zeros(len(rows), WIDTH + 1) for code, rows in self.rows.items()}
        )

    def forward(self, levels: Tensor, language: str) -> Tensor:
        state = self.first(_neighbours(levels - 1, SPAN, 1, STRIDE))
        for block, dilation in zip(self.blocks, DILATIONS, strict=True):
            state = state + block(_neighbours(self._activated(state), 3, dilation))
        last = self._last(language)
        return functional.linear(self._activated(state), last[:, :-1], last[:, -1])

    def save(self, path: Path) -> None:
        """Each layer is a matrix (inputs + 1, outputs), whose last row is the bias."""
        first = self.first
        layers = {"first": torch.column_stack([first.weight, first.bias - first.weight.sum(1)])}
        for i, block in enumerate(self.blocks):
            layers[f"block{i}"] = torch.column_stack(list(block.parameters()))
        layers |= {code: self._last(code) for code in LANGUAGES}
        arrays: dict[str, Any] = {k: v.detach().T.contiguous().half() for k, v in layers.items()}
        np.savez_compressed(path, **arrays)

    def _last(self, language: str) -> Tensor:
        return self.common[self.rows[language]] + 0.3 * self.own[language]

    def _activated(self, state: Tensor) -> Tensor:
        active = functional.relu(functional.layer_norm(state, (WIDTH,)))
        if self.training:  # Dropout of whole channels.
            active = active * (torch.rand(len(state), 1, WIDTH) > 0.08).to(active.dtype) / 0.92
        return active


def _neighbours(rows: Tensor, count: int, step: int, stride: int = 1) -> Tensor:
    reach, frames = step * (count // 2), rows.shape[1]
    edges = rows[:, :1].expand(-1, reach, -1), rows[:, -1:].expand(-1, reach, -1)
    padded = torch.cat([edges[0], rows, edges[1]], 1)
    return torch.cat([padded[:, i * step : i * step + frames : stride] for i in range(count)], 2)


def fit(model: Model, batches: Iterable[Batch], steps: int) -> None:
    hidden = [layer.weight for layer in (model.first, *model.blocks)]
    rest = [p for p in model.parameters() if all(p is not weight for weight in hidden)]
    optimisers = [
        torch.optim.Muon(hidden, 0.012, weight_decay=0.02, momentum=0.9, ns_steps=4),
        torch.optim.AdamW(rest, 0.003, weight_decay=0.02, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda step: min((step + 1) / 100, 1 - step / steps))
        for o in optimisers
    ]
    losses = []
    for step, batch in zip(range(1, steps + 1), batches, strict=False):
        with torch.autocast("cpu", torch.bfloat16):
            logits = model(torch.from_numpy(batch.levels), batch.language)
        labels = torch.from_numpy(batch.labels)
        loss = functional.cross_entropy(logits.float().flatten(0, 1), labels.flatten())
        model.zero_grad()
        torch.autograd.backward(loss)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        losses.append(loss.item())
        if step % 1000 == 0:
            print(f"step {step} of {steps}: loss {np.mean(losses[-1000:]):.3f}", file=sys.stderr)
