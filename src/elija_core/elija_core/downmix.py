"""Mixing a recording's channels into one, so that none cancels or dilutes another."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from elija_core.sound import Floats

_UNUSED = 0.01  # Of the strongest channel's power: 20 dB down.
_INVERTED = -0.5  # A correlation with the strongest channel.


def polarities(blocks: Iterable[Floats], channels: int) -> Floats:
    """(channels,): 1 for each channel, but -1 if it is wired backwards and 0 if it is unused.

    ``blocks`` is the whole recording, as (frames, channels). With C the channels' covariance and s
    the strongest, channel c is unused if C[c, c] < 0.01 C[s, s], and backwards if
    C[c, s] < -0.5 sqrt(C[c, c] C[s, s]). The first channel in use keeps its sign.
    """
    covariance = np.zeros((channels, channels))
    for block in blocks:
        centred = block - block.mean(axis=0, dtype=np.float64)
        covariance += centred.T @ centred
    powers = covariance.diagonal()
    used = powers >= _UNUSED * powers.max()
    backwards = covariance[powers.argmax()] < _INVERTED * np.sqrt(powers * powers.max())
    return np.asarray(np.where(backwards == backwards[used.argmax()], 1, -1) * used, np.float32)


def downmix(block: Floats, signs: Floats) -> Floats:
    """(frames,): the mean of the channels in use, each times its sign from `polarities`."""
    mono: Floats = (block * signs).sum(axis=1) / np.abs(signs).sum()
    return mono
