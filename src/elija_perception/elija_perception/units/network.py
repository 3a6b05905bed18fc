"""From a front end's observations to the features in which an acoustic model's means lie."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from elija_core.acoustics import Layer
from elija_core.sound import Floats, Ints

STRIDE = 2
"""A network takes one step for this many frames, and gives the features of all of them."""


def features(layers: Sequence[Layer], observations: Floats) -> Floats:
    """(frames, observations) to (frames, features).

    One layer is an affine map A of each frame with its neighbours. More are a residual time-delay
    neural network (Waibel et al., 1989; Peddinti et al., 2015), with f = relu(layer norm):

        h[0] = A[0](x)        h[k] = h[k-1] + A[k](f(h[k-1]))        z = A[last](f(h[last-1]))
    """
    first, *rest = layers
    if not rest:
        return affine(spliced(observations, first.offsets), first.weights)
    state = affine(spliced(observations, first.offsets)[::STRIDE], first.weights)
    for depth, layer in enumerate(rest, 1):
        change = affine(spliced(_activated(state), layer.offsets), layer.weights)
        state = change if depth == len(rest) else state + change
    return state.reshape(STRIDE * len(state), -1)[: len(observations)]


def spliced(frames: Floats, offsets: Ints) -> Floats:
    """Frames (n, width), each with its neighbours at ``offsets`` (taps,), as (n, taps * width).

    Beyond the ends, the first and last frames stand in.
    """
    around = np.arange(len(frames))[:, None] + offsets
    rows: Floats = frames.take(around, axis=0, mode="clip")
    return rows.reshape(len(frames), -1)


def affine(rows: Floats, weights: Floats) -> Floats:
    """rows W + b, where ``weights`` (inputs + 1, outputs) is W with b as its last row."""
    return np.asarray(rows @ weights[:-1] + weights[-1])


def _activated(state: Floats) -> Floats:
    centred = state - state.mean(axis=1, keepdims=True)
    deviation = np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-5)
    return np.asarray(np.maximum(centred / deviation, 0))
