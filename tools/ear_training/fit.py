"""The network of `elija_caregiver.network` in PyTorch, and its training."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from elija_caregiver.languages import TRAINED
from elija_caregiver.network import DILATIONS, KERNEL, STRIDE
from elija_caregiver.spectrum import LEVELS

if TYPE_CHECKING:  # The model needs none of the voices' libraries.
    from tools.ear_training.batches import Batch

WIDTH = 192


class Heads(nn.Module):
    """Each language's last layer: a part that goes with the phone, plus a part of its own."""

    def __init__(self, width: int) -> None:
        super().__init__()
        phones = sorted({phone for language in TRAINED.values() for phone in language.inventory})
        self.common = nn.Parameter(0.02 * torch.randn(1 + 2 * len(phones), width + 1))
        self.rows = {
            code: [
                0,
                *(1 + 2 * phones.index(p) + half for p in language.inventory for half in (0, 1)),
            ]
            for code, language in TRAINED.items()
        }
        self.own = nn.ParameterDict(
            {code: torch.zeros(len(rows), width + 1) for code, rows in self.rows.items()}
        )

    def forward(self, state: Tensor, language: str) -> Tensor:
        layer = self.layer(language)
        return functional.linear(state, layer[:, :-1], layer[:, -1])

    def layer(self, language: str) -> Tensor:
        own: Tensor = self.own[language]
        return self.common[self.rows[language]] + 0.3 * own


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(KERNEL * LEVELS, WIDTH)
        self.blocks = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.heads = Heads(WIDTH)

    def forward(self, levels: Tensor, language: str) -> Tensor:
        state = _over_time(self.first, levels, 1, STRIDE)
        for block, dilation in zip(self.blocks, DILATIONS, strict=True):
            state = state + _over_time(block, self._activated(state), dilation)
        return self.heads.forward(self._activated(state), language)

    def save(self, path: Path) -> None:
        """Each layer is a matrix (inputs + 1, outputs), whose last row is the bias."""
        layers = {"first": torch.column_stack(list(self.first.parameters()))}
        for i, block in enumerate(self.blocks):
            layers[f"block{i}"] = torch.column_stack(list(block.parameters()))
        layers |= {code: self.heads.layer(code) for code in TRAINED}
        arrays: dict[str, Any] = {k: v.detach().T.contiguous().half() for k, v in layers.items()}
        np.savez_compressed(path, **arrays)

    def _activated(self, state: Tensor) -> Tensor:
        active = functional.relu(functional.layer_norm(state, (WIDTH,)))
        if self.training:  # Dropout of whole channels.
            active = active * ((torch.rand(len(state), 1, WIDTH) > 0.1) / 0.9).to(active.dtype)
        return active


def _over_time(layer: nn.Module, rows: Tensor, step: int, stride: int = 1) -> Tensor:
    """The layer on each row beside its neighbours. As a 2-D convolution it needs no copies."""
    weight, bias = layer.parameters()
    kernel = weight.view(WIDTH, 1, -1, rows.shape[2]).permute(0, 3, 1, 2)
    reach = step * (kernel.shape[3] // 2)
    image = rows[:, None].permute(0, 3, 1, 2)
    result = functional.conv2d(image, kernel, bias, (1, stride), (0, reach), (1, step))
    return result.permute(0, 2, 3, 1).squeeze(1)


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
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {np.mean(losses[-500:]):.3f}", file=sys.stderr)
