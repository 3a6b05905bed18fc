"""Formants, measured from the same simulation that makes the sound."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from elija_synth import _kernel
from elija_synth.anatomy import SAMPLE_RATE_HZ, STEP_RATE_HZ, Doubles

_RING_STEPS = STEP_RATE_HZ // 4
_LOWEST_HZ = 100
_REACH_HZ = 25


@dataclass(frozen=True, eq=False)
class Response:
    """The transfer function of a held posture."""

    gain: Doubles
    """The flow out of the lips and nostrils over that at the glottis, at 0, 1, 2, ... Hz."""

    @property
    def formants_hz(self) -> list[float]:
        """The first four frequencies from 100 Hz up at which the gain is the most within 25 Hz."""
        around = sliding_window_view(self.gain, 2 * _REACH_HZ + 1)
        peaks = _REACH_HZ + np.flatnonzero(around.argmax(axis=1) == _REACH_HZ)
        return [float(peak) for peak in peaks[peaks >= _LOWEST_HZ][:4]]


def response_of(
    body: _kernel.Anatomy, areas_cm2: ArrayLike, lengths_cm: ArrayLike, position: ArrayLike
) -> Response:
    """The spectrum of the outflow that follows an impulse of flow at a shut glottis."""
    outflow = _kernel.ring(body, position, areas_cm2, lengths_cm, _RING_STEPS)
    taper = np.hanning(2 * _RING_STEPS)[_RING_STEPS:] ** 2  # the walls settle slowly
    return Response(np.abs(np.fft.rfft(outflow * taper, STEP_RATE_HZ))[: SAMPLE_RATE_HZ // 2])
