"""Formants, measured from the same simulation that makes the sound."""

import numpy as np
from numpy.typing import ArrayLike

from elija_synth import _kernel
from elija_synth.anatomy import STEP_RATE_HZ

_RING_STEPS = STEP_RATE_HZ // 4
_LOWEST_HZ = 100


def formants_hz(
    body: _kernel.Anatomy, areas_cm2: ArrayLike, lengths_cm: ArrayLike, position: ArrayLike
) -> list[float]:
    """The first four peaks, to 1 Hz, of the outflow that follows an impulse at a shut glottis."""
    response = _kernel.ring(body, position, areas_cm2, lengths_cm, _RING_STEPS)
    gain = np.abs(np.fft.rfft(response.astype(np.float64), STEP_RATE_HZ))
    peaks = 1 + np.flatnonzero((gain[1:-1] > gain[:-2]) & (gain[1:-1] >= gain[2:]))
    return [float(peak) for peak in peaks[peaks >= _LOWEST_HZ][:4]]
