"""How far each frame of a stream stands out from the room's noise."""

from __future__ import annotations

import numpy as np

from elija_core.sound import MICROPHONE_RATE_HZ, Floats
from elija_perception.filters import Analysis, Doubles, erb_hz, gammatone


def _without_dc(bands: int, top_hz: float, rate_hz: int) -> tuple[Doubles, Doubles]:
    """Gammatones with one zero moved to 0 Hz, so that an offset can't pass for noise."""
    centres, sections = gammatone(bands, top_hz, rate_hz)
    sections[:, 0, 0] = -1
    return centres, sections


BANDS = Analysis(_without_dc, bands=16, top_hz=6_500, hop_s=0.01).at(MICROPHONE_RATE_HZ)

_POOL = 8  # Frames that are averaged into one measurement of the noise.
_UPDATE = 6 * _POOL
_HISTORY = 60 * _POOL
_FAINTEST_POWER = 1e-11  # About the rounding noise of 16 bits, in one band.
_STEADY = 0.5  # The range of evidence over pools of noise alone.
_MAX_SPREAD = 8  # Their mean is within this factor of their lowest tenth.
# Fewer quiet pools than this are the ends of a word cut close, and the room lies below them.
_ROOM_POOLS, _UNHEARD_ROOM = 3, 0.1
_RISEN, _FALLEN = 0.3, 1.5  # Evidence that the room has changed: about 2 dB up, or 3 dB down.

# A frame of noise is the mean of about this many independent powers in each band.
_LOOKS = (1 + 0.022 * erb_hz(BANDS.centres_hz.astype(np.float64))).astype(np.float32)


class NoiseFloor:
    """The noise in each band: as calibrated, unless the last five seconds show another room.

    So in a steady room a frame's evidence does not depend on what was said before it, and a
    lesson that is resumed hears exactly what an unbroken one does.
    """

    def __init__(self, calibration: Floats, tracking: bool) -> None:
        """``calibration`` is powers (frames, bands) with the room alone in some of them."""
        self._tracking = tracking
        self._history = np.empty((_HISTORY, calibration.shape[1]), np.float32)
        self._frames = 0
        self._first_update = len(calibration)
        pools = _pooled(calibration)
        noise, quiet = _quiet_part(pools)
        if quiet < min(_ROOM_POOLS, len(pools)):
            noise = noise * _UNHEARD_ROOM
        self._noise = self._calibrated = noise

    def measure(self, powers: Floats) -> tuple[Floats, Floats, Floats]:
        """Each frame's evidence of a sound, its power above the noise, and the noise's power."""
        noise = np.empty_like(powers)
        done = 0
        while done < len(powers):
            part = powers[done : done + _UPDATE - self._frames % _UPDATE]
            noise[done : done + len(part)] = self._noise
            done += len(part)
            if self._tracking:
                self._track(part)
        above = np.maximum(powers - noise, 0)
        return _evidence(powers, noise), above.sum(axis=1), noise.sum(axis=1)

    def _track(self, part: Floats) -> None:
        row = self._frames % _HISTORY
        self._history[row : row + len(part)] = part
        self._frames += len(part)
        if self._frames % _UPDATE or self._frames <= self._first_update:
            return
        pools = _pooled(self._history[: self._frames])
        recent, _ = _quiet_part(pools)
        # Speech can raise a quantile, but one pause is enough to keep the minimum down.
        risen = _evidence(pools.min(axis=0), self._calibrated) > _RISEN
        changed = risen or _evidence(self._calibrated, recent) > _FALLEN
        self._noise = recent if changed else self._calibrated


def _evidence(powers: Floats, noise: Floats) -> Floats:
    """A log-likelihood ratio for sound over noise alone (Sohn, Kim and Sung, 1999).

    With g a band's power over its noise, it is the mean over bands of looks (g - 1 - ln g) where
    g > 1. Wide bands have steadier noise and so weigh more, which is what finds a faint /f/.
    """
    ratios = np.maximum(powers / noise, 1)
    evidence: Floats = ((ratios - 1 - np.log(ratios)) * _LOOKS).sum(axis=-1) / len(_LOOKS)
    return evidence


def _pooled(powers: Floats) -> Floats:
    size = min(_POOL, len(powers))
    runs = powers[: len(powers) // size * size].reshape(-1, size, powers.shape[1])
    pools: Floats = runs.sum(axis=1) / size + _FAINTEST_POWER
    return pools


def _quiet_part(pools: Floats) -> tuple[Floats, int]:
    """Each band's mean over the pools that could be noise alone, and their count."""
    low = np.sort(pools, axis=0)[len(pools) // 10]
    evidence = _evidence(pools, low)
    quiet = pools[evidence <= evidence.min() + _STEADY]
    return np.minimum(quiet.sum(axis=0) / len(quiet), _MAX_SPREAD * low), len(quiet)
