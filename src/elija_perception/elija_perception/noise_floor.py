"""How far each frame of a stream stands out from the room's noise."""

from __future__ import annotations

import numpy as np

from elija_core.sound import MICROPHONE_RATE_HZ, Floats
from elija_perception.filters import Analysis, erb_hz, gammatone

BANDS = Analysis(gammatone, bands=16, top_hz=6_500, hop_s=0.01).at(MICROPHONE_RATE_HZ)

_POOL = 8  # Frames that are averaged into one measurement of the noise.
_UPDATE = 6 * _POOL
_HISTORY = 64 * _POOL
_QUANTILE, _QUANTILE_SIGMAS = 0.1, 1.28
_FAINTEST_POWER = 1e-11  # About the rounding noise of 16 bits, in one band.

# A frame of noise is the mean of about this many independent powers in each band.
_LOOKS = (1 + 0.022 * erb_hz(BANDS.centres_hz.astype(np.float64))).astype(np.float32)
_QUANTILE_BIAS = 1 / (1 - _QUANTILE_SIGMAS / np.sqrt(_LOOKS * _POOL / 1.5))


class NoiseFloor:
    """Each band's noise is a low quantile of its power over the last five seconds."""

    def __init__(self, calibration: Floats, tracking: bool) -> None:
        """``calibration`` is powers (frames, bands) with the room alone in some of them."""
        self._tracking = tracking
        self._history = np.empty((_HISTORY, calibration.shape[1]), np.float32)
        self._frames = 0
        self._first_update = len(calibration)
        self._noise = _quiet_part(calibration)

    def measure(self, powers: Floats) -> tuple[Floats, Floats]:
        """Each frame's evidence of a sound, and its power above the noise.

        With g a band's power over its noise, the evidence is the mean over bands of
        looks (g - 1 - ln g) where g > 1: a log-likelihood ratio (Sohn, Kim and Sung, 1999).
        Wide bands have steadier noise and so weigh more, which is what finds a faint /f/.
        """
        noise = np.empty_like(powers)
        done = 0
        while done < len(powers):
            part = powers[done : done + _UPDATE - self._frames % _UPDATE]
            noise[done : done + len(part)] = self._noise
            done += len(part)
            if self._tracking:
                self._track(part)
        ratios = np.maximum(powers / noise, 1)
        excess = ratios - 1
        evidence = ((excess - np.log(ratios)) * _LOOKS).sum(axis=1) / len(_LOOKS)
        return evidence, (excess * noise).sum(axis=1)

    def _track(self, part: Floats) -> None:
        rows = (self._frames + np.arange(len(part))) % _HISTORY
        self._history[rows] = part
        self._frames += len(part)
        if self._frames % _UPDATE == 0 and self._frames > self._first_update:
            self._noise = _quiet_part(self._history[: self._frames])


def _quiet_part(powers: Floats) -> Floats:
    pools = len(powers) // _POOL
    pooled = powers[: pools * _POOL].reshape(pools, _POOL, -1).mean(axis=1) if pools else powers
    rank = int(_QUANTILE * len(pooled))
    noise: Floats = np.sort(pooled, axis=0)[rank] * _QUANTILE_BIAS + _FAINTEST_POWER
    return noise
