"""Muon (Jordan et al., 2024) in float32. PyTorch's own uses bfloat16, which many CPUs lack."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.9
_NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315
_ITERATIONS = 5


class Muon:
    """Steps each matrix along the nearest orthogonal matrix to its Nesterov momentum.

    The matrices have one shape, and are no taller than wide. A step is scaled to be as large as
    one of Adam's at the same rate (Liu et al., 2025).
    """

    def __init__(self, matrices: Sequence[Tensor], weight_decay: float) -> None:
        self._matrices = matrices
        self._weight_decay = weight_decay
        self._momentum = torch.zeros(len(matrices), *matrices[0].shape)

    def step(self, rate: float) -> None:
        gradients = torch.stack([each.grad for each in self._matrices if each.grad is not None])
        self._momentum.mul_(_MOMENTUM).add_(gradients)
        steps = gradients.add_(self._momentum, alpha=_MOMENTUM)
        steps /= torch.linalg.matrix_norm(steps, keepdim=True) + 1e-7
        a, b, c = _NEWTON_SCHULZ
        for _ in range(_ITERATIONS):
            gram = steps @ steps.mT
            steps = steps.baddbmm(gram.baddbmm(gram, gram, beta=b, alpha=c), steps, beta=a)
        for matrix, step in zip(self._matrices, steps, strict=True):
            matrix.data.mul_(1 - rate * self._weight_decay)
            matrix.data.sub_(step, alpha=0.2 * rate * step.shape[1] ** 0.5)
