"""Following a microphone's automatic gain control, which turns the room up between words."""

from __future__ import annotations

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from elija_core.sound import Floats
from elija_perception.noise_model import (
    DEGREES_OF_FREEDOM,
    FAINTEST_POWER,
    POOL,
    itakura_saito,
    pooled,
)

_RAMPS = ((POOL // 2, 1.2), (POOL, 0.8), (2 * POOL, 0.6), (4 * POOL, 0.5), (8 * POOL, 0.5))
"""A ramp's four quarters: the frames in each, and the least rise from each to the next, in dB."""
_LIKE_THE_ROOM, _SAME_SHAPE, _NOISE_ALONE = 2.5, 0.35, 0.6  # Spectral distances, in nats a band.
_PLATEAU, _PLATEAU_DB, _DROP_DB = 6 * POOL, 1.5, 4.0
_USUAL_SLOPE_DB = 0.15  # For each frame.
_MEMORY = 75  # Pools: 6 s, by when the noise floor's history holds no ramp either.
_LEARNING_RATE = 0.2
_WINDOW = 5  # Frames over which the gain is measured.
_HEADROOM = 2.0
_DB_WEIGHTS = 10 * DEGREES_OF_FREEDOM / DEGREES_OF_FREEDOM.sum()
_LONGEST_RAMP = 4 * _RAMPS[-1][0]


class GainTracker:
    """The noise as a fixed spectrum N(band) times a gain g(t), while there is cause to think so.

    The cause is a ramp: a stretch of 0.16 to 2.6 s whose four quarters have the room's spectral
    shape, each louder than the last. Speech changes its shape, and a fan comes on in one step, so
    neither makes one. Or it is a drop: noise that was steady for 0.5 s is 4 dB lower, in the same
    shape. With neither for 6 s the tracker is idle, and a steady room never wakes it.
    """

    def __init__(self) -> None:
        self._frames: deque[Floats] = deque(maxlen=_LONGEST_RAMP // POOL)
        self._levels_db: deque[float] = deque(maxlen=_LONGEST_RAMP // POOL)
        self._plateau: Floats | None = None
        self._pools_left = 0
        self._shape = np.zeros(0, np.float32)
        self._recent: Floats | None = None
        self._gain_db = self._ceiling_db = np.inf
        self._slope_db = 0.0

    @property
    def active(self) -> bool:
        return self._pools_left > 0

    def observe(self, frames: Floats, room: Floats) -> None:
        """Look for a ramp that ends with these powers (POOL, bands), given the room's (bands,)."""
        self._pools_left -= 1
        room = self._shape if self.active else room
        pool = frames.sum(axis=0) / POOL + FAINTEST_POWER
        if _shape_distance(pool, room) > _LIKE_THE_ROOM:
            self._frames.clear()
            self._levels_db.clear()
            return
        self._frames.append(frames)
        self._levels_db.append(float(np.log10(pool) @ _DB_WEIGHTS))
        flat = max(self._levels_db) - min(self._levels_db) < _PLATEAU_DB
        if flat and len(self._frames) not in (1, _PLATEAU // POOL):  # Nothing new, as is usual.
            return
        recent = np.concatenate(self._frames) + FAINTEST_POWER
        if not self.active:
            self._look_for_a_drop(recent)
        for size, least_db in _RAMPS:
            if len(recent) < 4 * size:
                return
            quarters = recent[-4 * size :].reshape(4, size, -1).mean(axis=1)
            levels_db = _level_db(quarters, room)
            if (steps_db := np.diff(levels_db)).min() > least_db:
                shape = (quarters / 10 ** (levels_db[:, None] / 10)).mean(axis=0)
                if _shape_distance(quarters, shape).max() < _SAME_SHAPE:
                    self._adopt(shape, float(steps_db.max()) / size)
                    return

    def noise(self, powers: Floats) -> Floats:
        """The noise g(t) N (frames, bands) under the next powers (frames, bands), while active.

        Where the last 50 ms have the noise's shape, g is their level, though it rises at most
        twice as fast as the ramps did. Under any other sound g is held, or falls with the level.
        """
        before = np.tile(powers[0], (_WINDOW - 1, 1)) if self._recent is None else self._recent
        frames = np.concatenate([before, powers])
        self._recent = frames[1 - _WINDOW :]
        means = sliding_window_view(frames, _WINDOW, axis=0).mean(axis=2) + FAINTEST_POWER
        alone = _shape_distance(means, self._shape) < _NOISE_ALONE
        gains_db = np.empty((len(powers), 1), np.float32)
        for frame, level_db in enumerate(_level_db(means, self._shape).tolist()):
            self._ceiling_db += _HEADROOM * self._slope_db
            if alone[frame]:
                self._gain_db = self._ceiling_db = min(level_db, self._ceiling_db)
            gains_db[frame] = self._gain_db = min(level_db, self._gain_db)
        return np.asarray(10 ** (gains_db / 10) * self._shape, np.float32)

    def _look_for_a_drop(self, recent: Floats) -> None:
        """``recent`` is the powers (frames, bands) since the last sound unlike the room."""
        pools = pooled(recent[-_PLATEAU:])
        if (plateau := self._plateau) is not None:
            alike = _shape_distance(pools[-1], plateau) < _SAME_SHAPE
            if alike and _level_db(pools[-1], plateau) < -_DROP_DB:
                self._plateau = None
                self._adopt(plateau, _USUAL_SLOPE_DB)
                return
        mean = pools.mean(axis=0)
        steady = len(recent) >= _PLATEAU and np.ptp(_level_db(pools, mean)) < _PLATEAU_DB
        if steady and _shape_distance(pools, mean).max() < _SAME_SHAPE:
            self._plateau = mean

    def _adopt(self, shape: Floats, slope_db: float) -> None:
        """``slope_db`` is the ramp's, for each frame."""
        if self.active:
            self._shape = self._shape + _LEARNING_RATE * (shape - self._shape)
            self._slope_db = max(slope_db, 0.95 * self._slope_db)
        else:
            self._shape, self._slope_db, self._recent = shape, slope_db, None
            self._gain_db = self._ceiling_db = np.inf
        self._pools_left = _MEMORY


def _level_db(powers: Floats, shape: Floats) -> Floats:
    """(...): the mean over bands of 10 log10(power / shape), weighted by degrees of freedom."""
    levels_db: Floats = (np.log10(powers / shape) * _DB_WEIGHTS).sum(axis=-1)
    return levels_db


def _shape_distance(powers: Floats, shape: Floats) -> Floats:
    """(...): the Itakura-Saito distance of spectra (..., bands) from a shape, at the same level."""
    return itakura_saito(powers / shape / 10 ** (_level_db(powers, shape)[..., None] / 10))
