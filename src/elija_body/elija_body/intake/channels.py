"""Picking the useful channel of a microphone array."""

from __future__ import annotations

from collections import deque

import numpy as np

from elija_core.sound import Floats

DEAD_DB = -85.0
_QUIETEST_ROOM_DB = -75.0
_BETTER_DB = 6.0
_STRETCH_S = 0.05
_REMEMBERED = 400


def levels_db(frames: Floats) -> Floats:
    """Each channel's level against full scale, leaving out any constant offset."""
    levels: Floats = 10 * np.log10(frames.var(axis=0) + 1e-12)
    return levels


class ChannelPicker:
    """Follows the channel in which sounds stand highest above that channel's own noise.

    A channel's score is its loudest 50 ms less its 10th percentile, in dB over the last 20 s, and
    another takes over when it scores 6 dB more. Channels are never mixed, so none can cancel.
    """

    def __init__(self, rate_hz: int) -> None:
        self.channel = 0
        self._stretch = round(_STRETCH_S * rate_hz)
        self._unweighed: list[Floats] = []
        self._levels: deque[Floats] = deque(maxlen=_REMEMBERED)

    def weigh(self, frames: Floats) -> None:
        """Give it nothing while Elija speaks: an array may copy its playback to a channel."""
        self._unweighed.append(frames)
        if sum(map(len, self._unweighed)) < self._stretch:
            return
        frames, self._unweighed = np.concatenate(self._unweighed), []
        self._levels.extend(map(levels_db, np.array_split(frames, len(frames) // self._stretch)))
        ranked = np.sort(self._levels, axis=0)
        noise, peak = np.maximum(ranked[len(ranked) // 10], _QUIETEST_ROOM_DB), ranked[-1]
        scores = np.where(peak > DEAD_DB, np.maximum(peak - noise, 0), -2 * _BETTER_DB)
        if scores.max() > scores[self.channel] + _BETTER_DB:
            self.channel = int(scores.argmax())
