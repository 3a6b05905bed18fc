"""Formants, measured from the same simulation that makes the sound."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from elija_synth import _kernel
from elija_synth.anatomy import STEP_RATE_HZ

_RING_STEPS = STEP_RATE_HZ // 4
_LOWEST_HZ = 100
_REACH_HZ = 25


def formants_hz(
    body: _kernel.Anatomy, areas_cm2: ArrayLike, lengths_cm: ArrayLike, position: ArrayLike
) -> list[float]:
    """The first four peaks, to 1 Hz, of the outflow that follows an impulse at a shut glottis."""
    response = _kernel.ring(body, position, areas_cm2, lengths_cm, _RING_STEPS)
    taper = np.hanning(2 * _RING_STEPS)[_RING_STEPS:] ** 2  # the walls settle slowly
    gain = np.abs(np.fft.rfft(response * taper, STEP_RATE_HZ))
    around = sliding_window_view(gain, 2 * _REACH_HZ + 1)
    peaks = _REACH_HZ + np.flatnonzero(around.argmax(axis=1) == _REACH_HZ)
    return [float(peak) for peak in peaks[peaks >= _LOWEST_HZ][:4]]
