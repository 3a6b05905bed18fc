"""`elija_perception.units.network` in PyTorch, with the HMM states' means, to be trained."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, layer_norm

from elija_core.acoustics import Layer
from elija_core.sound import Floats
from elija_perception.units.network import STRIDE
from tools.raising.corpus import Example

_FEATURES = 48
_CENTRING = 0.002
_SCALE = 2.0
"""From features in which a squared distance of 2 is a nat, to the decoder's costs."""


@dataclass(frozen=True)
class Shape:
    first: Sequence[int]
    """The first layer's offsets, in frames."""
    width: int
    dilations: Sequence[int]
    """One for each residual layer, in steps of `STRIDE` frames."""


class Network(nn.Module):
    """A hybrid (Bourlard and Morgan, 1994) whose output layer is the means m of the states:

        P(state | x) = softmax(ln P(state) - |z(x) - m[state]|^2 / 2)

    So the squared distance is a scaled log likelihood, and the features z can be decoded, aligned
    and compared as an LDA's are. The loss is the cross-entropy, and a little of that distance.
    """

    def __init__(self, shape: Shape, mean: Floats, spread: float, states: int) -> None:
        """The observations are about ``mean``, give or take ``spread``."""
        super().__init__()
        self._mean, self._spread = mean, spread
        self._offsets = [np.array(shape.first), *(np.array([-d, 0, d]) for d in shape.dilations)]
        self._offsets.append(np.zeros(1, int))
        inputs = [len(mean), *[shape.width] * (len(self._offsets) - 1)]
        outputs = [*inputs[1:], STRIDE * _FEATURES]
        self._linears = [
            nn.Linear(len(taps) * before, after)
            for taps, before, after in zip(self._offsets, inputs, outputs, strict=True)
        ]
        self.layers = nn.ModuleList(self._linears)
        for block in self._linears[1:-1]:
            nn.init.zeros_(block.weight)
        self.means = nn.Parameter(0.15 * torch.randn(states, _FEATURES))

    def loss(self, examples: Sequence[Example], log_priors: Tensor, dropout: float) -> Tensor:
        """The examples lie end to end, and no layer reads across from one to the next."""
        frames = np.array([len(states) for _, states in examples])
        steps = -(-frames // STRIDE)
        observations = (np.concatenate([each for each, _ in examples]) - self._mean) / self._spread
        first, *blocks, last = self._linears
        rows = observations[_neighbours(frames, steps, STRIDE, self._offsets[0])]
        state = first(torch.from_numpy(rows).flatten(1))
        for block, offsets in zip(blocks, self._offsets[1:], strict=False):
            around = torch.from_numpy(_neighbours(steps, steps, 1, offsets)).ravel()
            active = _activated(state)
            # One mask for each example drops a channel throughout, and is far quicker to draw.
            kept = (torch.rand(len(steps), state.shape[1]) >= dropout) / (1 - dropout)
            active = active * kept.repeat_interleave(torch.from_numpy(steps), 0)
            state = state + block(active.index_select(0, around).view(len(state), -1))
        features = last(_activated(state)).view(-1, _FEATURES)
        padded = [np.pad(states, (0, -len(states) % STRIDE)) for _, states in examples]
        truth = torch.from_numpy(np.concatenate(padded)).long()
        logits = torch.addmm(log_priors - self.means.square().sum(1) / 2, features, self.means.T)
        apart: Tensor = (features - self.means.index_select(0, truth)).square().sum(1).mean()
        return cross_entropy(logits, truth) + _CENTRING * apart

    def hidden_weights(self) -> list[Tensor]:
        return [block.weight for block in self._linears[1:-1]]

    def exported(self) -> tuple[tuple[Layer, ...], Floats]:
        """The layers, which take the observations as they come, and the states' means."""
        weights = [
            torch.vstack([each.weight.T, each.bias]).detach().numpy().copy()
            for each in self._linears
        ]
        weights[0][:-1] /= self._spread
        weights[0][-1] -= np.tile(self._mean, len(self._offsets[0])) @ weights[0][:-1]
        weights[-1] *= _SCALE
        offsets = (each.astype(np.int32) for each in self._offsets)
        return tuple(map(Layer, offsets, weights)), _SCALE * self.means.detach().numpy()


def _neighbours(
    lengths: np.ndarray, steps: np.ndarray, stride: int, offsets: np.ndarray
) -> np.ndarray:
    """(steps, taps): the rows that each step reads, of sequences that lie end to end."""
    starts = np.repeat(lengths.cumsum() - lengths, steps)[:, None]
    own = np.arange(steps.sum()) - np.repeat(steps.cumsum() - steps, steps)
    within = (stride * own[:, None] + offsets).clip(0, np.repeat(lengths, steps)[:, None] - 1)
    return np.asarray(starts + within)


def _activated(state: Tensor) -> Tensor:
    return layer_norm(state, state.shape[1:]).relu()
