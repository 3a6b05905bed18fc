"""Restoring the peaks of a recording that was made too loud."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from elija_core.audio_files import resample
from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_perception.filters import Doubles

_FEWEST_CLIPPED, _MOST_CLIPPED = 16, 0.7  # A count of samples, and a share of them.
_ORDER = 16
_ROUNDS = 4


def unclipped(sound: Sound) -> Sound:
    """The sound with its flat peaks redrawn, at 16 kHz or less; or itself, if it has none.

    Each round fits a linear predictor, and gives the lost samples the values that it predicts best
    (Janssen, Veldhuis and Vries, 1986), though none may fall below where it was clipped.
    """
    if len(sound.samples) < 10 * _ORDER:
        return sound
    low, high = sound.samples.min(), sound.samples.max()
    flat = (sound.samples == low) | (sound.samples == high)
    if not _FEWEST_CLIPPED <= np.count_nonzero(flat) <= _MOST_CLIPPED * len(flat):
        return sound
    slower = resample(sound, min(sound.rate_hz, MICROPHONE_RATE_HZ))
    clipped = slower.samples.astype(np.float64) - slower.samples.mean()
    places = np.rint(np.flatnonzero(flat) * (slower.rate_hz / sound.rate_hz)).astype(np.intp)
    lost = np.unique(places.clip(max=len(clipped) - 1))
    side, samples = np.sign(clipped[lost]), clipped.copy()
    for _ in range(_ROUNDS):
        samples[lost] = side * np.maximum(side * _predicted(samples, lost), side * clipped[lost])
    return Sound(samples.astype(np.float32), slower.rate_hz)


def _predicted(samples: Doubles, lost: NDArray[np.intp]) -> Doubles:
    """(lost,): the values there that minimise the squared error of an order-16 linear predictor."""
    from scipy.linalg import solve_toeplitz, solveh_banded  # Slow to import, and seldom needed.

    lags = np.correlate(np.pad(samples, (0, _ORDER)), samples)
    lags[0] *= 1 + 1e-5
    whitening = np.r_[1, -solve_toeplitz(lags[:-1], lags[1:])]
    # The prediction error is x'Bx, where B[i, j] is weights[|i - j|].
    kernel = np.correlate(whitening, whitening, "full")
    weights = np.r_[kernel[_ORDER:], 0]
    diagonals = np.zeros((min(_ORDER + 1, len(lost)), len(lost)))
    for k, diagonal in enumerate(diagonals):
        apart = lost[k:] - lost[: len(lost) - k]
        diagonal[: len(apart)] = weights.take(apart, mode="clip")
    slope = np.convolve(samples, kernel)[lost + _ORDER]
    predicted: Doubles = samples[lost] - solveh_banded(diagonals, slope, lower=True)
    return predicted
