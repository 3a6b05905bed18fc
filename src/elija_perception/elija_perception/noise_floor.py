"""Estimating the room's noise in a stream, and how far each frame stands out from it."""

from __future__ import annotations

import numpy as np

from elija_core.sound import Floats
from elija_perception.gain import GainTracker
from elija_perception.noise_model import (
    BANDS,
    FAINTEST_POWER,
    POOL,
    is_digital_silence,
    log_likelihood_ratio,
    pooled,
)

_UPDATE = 6 * POOL
_HISTORY = 60 * POOL
_STEADY = 0.5  # The range of evidence over pools of noise alone.
_MAX_SPREAD = 8  # Their mean is within this factor of their lowest tenth.
# Fewer quiet pools than this are the ends of a word cut close, and the room lies below them.
_ROOM_POOLS, _UNHEARD_ROOM = 3, 0.1
_RISEN, _FALLEN = 0.3, 1.5  # Evidence that the room has changed: about 2 dB up, or 3 dB down.


class NoiseFloor:
    """The noise's power in each band: as calibrated, unless the last 4.8 s show another room.

    This is a form of minimum statistics (Martin, 2001). In a steady room a frame's evidence does
    not depend on what was said before it, so a lesson that is resumed hears exactly what an
    unbroken one does. Digital silence, as from a mute, says nothing of the room and is left out.
    """

    def __init__(self, calibration: Floats, tracking: bool) -> None:
        """``calibration`` is powers (frames, bands) with the room alone in some of them."""
        self._tracking = tracking
        self._history = np.empty((_HISTORY, calibration.shape[1]), np.float32)
        self._frames = 0
        self._first_update = len(calibration)
        pools = pooled(calibration)
        noise, quiet = _quiet_part(pools)
        self._gain = GainTracker()
        for start in range(0, len(calibration) - POOL + 1, POOL) if tracking else ():
            self._gain.observe(calibration[start : start + POOL], noise)
        steady = quiet >= 2 * _ROOM_POOLS or self._gain.active
        self.has_heard_the_room = steady and not is_digital_silence(calibration).all()
        """Whether the calibration held about half a second of noise alone."""
        if quiet < min(_ROOM_POOLS, len(pools)):
            noise = noise * _UNHEARD_ROOM
        self._noise = self._calibrated = noise

    @classmethod
    def of_silence(cls, tracking: bool) -> NoiseFloor:
        """A floor above which any sound stands, until that has gone on for 4.8 s."""
        return cls(np.zeros((_HISTORY, len(BANDS.centres_hz)), np.float32), tracking)

    def measure(self, powers: Floats) -> Floats:
        """From the next powers (frames, bands) to (frames, 3).

        The columns are the `log_likelihood_ratio`, the power above the noise, and the noise's.
        """
        noise = np.tile(self._noise, (len(powers), 1))
        if self._tracking:
            sounding = np.flatnonzero(~is_digital_silence(powers))
            for part in np.split(sounding, range(POOL - self._frames % POOL, len(sounding), POOL)):
                if len(part):
                    active = self._gain.active
                    noise[part] = self._gain.noise(powers[part]) if active else self._noise
                    self._track(powers[part])
            noise[is_digital_silence(powers)] = FAINTEST_POWER
        above = np.maximum(powers - noise, 0).sum(axis=1)
        return np.column_stack([log_likelihood_ratio(powers, noise), above, noise.sum(axis=1)])

    def _track(self, part: Floats) -> None:
        row = self._frames % _HISTORY
        self._history[row : row + len(part)] = part
        self._frames += len(part)
        if self._frames % POOL or self._frames <= self._first_update:
            return
        self._gain.observe(self._history[row - row % POOL :][:POOL].copy(), self._noise)
        if self._frames % _UPDATE:
            return
        pools = pooled(self._history[: self._frames])
        recent, _ = _quiet_part(pools)
        # Speech can raise a quantile, but one pause is enough to keep the minimum down.
        risen = log_likelihood_ratio(pools.min(axis=0), self._calibrated) > _RISEN
        changed = risen or log_likelihood_ratio(self._calibrated, recent) > _FALLEN
        self._noise = recent if changed else self._calibrated


def _quiet_part(pools: Floats) -> tuple[Floats, int]:
    """Each band's mean over the pools that could be noise alone, and their count."""
    low = np.sort(pools, axis=0)[len(pools) // 10]
    evidence = log_likelihood_ratio(pools, low)
    quiet = pools[evidence <= evidence.min() + _STEADY]
    return np.minimum(quiet.sum(axis=0) / len(quiet), _MAX_SPREAD * low), len(quiet)
