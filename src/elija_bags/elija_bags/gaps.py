"""Finding where messages are missing from a stream of sound, by the times of those that came."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

_LONGEST_S = 3600.0
"""A longer step, or a step back of over a second, is a clock being set."""
_CATCH_UP_S = 2.0


def keeps_pace(times_s: Doubles, starts_s: Doubles) -> bool:
    """Whether the messages mostly came as fast as their sound plays, singly or by the second.

    ``times_s`` (messages,) is when each came, and ``starts_s`` the sound that came before it.
    """
    if len(times_s) < 2 or starts_s[-1] <= 0:
        return False
    a_second = min(int(np.searchsorted(starts_s, 1.0)), len(times_s) // 2)
    for step in (1, max(a_second, 1)):
        sound_s = np.maximum(starts_s[step:] - starts_s[:-step], 1e-9)
        if 0.8 < np.median((times_s[step:] - times_s[:-step]) / sound_s) < 1.25:
            return True
    return False


def find_gaps(times_s: Doubles, starts_s: Doubles, least_s: float) -> list[tuple[float, float]]:
    """Each gap's place in the sound that came, and its length, in seconds.

    The arguments are as for `keeps_pace`, and no gap is shorter than ``least_s``. A message's lag
    is its time less its start. One that is merely late is followed by others that catch up, so the
    lag that counts is the least in the next 2 s. A gap is a step up in that, of more than half a
    message and four times the upper quartile of lateness. A drifting clock makes smaller steps.
    """
    if not keeps_pace(times_s, starts_s):
        return []
    steps_s, lengths_s = np.diff(times_s), np.diff(starts_s)
    steps_s = np.where((steps_s < -1) | (steps_s > _LONGEST_S), lengths_s, steps_s)
    times_s = np.concatenate([[0], np.cumsum(steps_s)])
    lags_s, rising_s = times_s - starts_s, np.maximum.accumulate(times_s)
    ends = np.searchsorted(rising_s, rising_s + _CATCH_UP_S, side="right")
    windows = np.column_stack([np.arange(len(ends)), ends]).ravel()
    floors_s = np.minimum.reduceat(np.append(lags_s, np.inf), windows)[::2]
    lateness_s = np.quantile(lags_s - floors_s, 0.75)
    rises_s = np.diff(floors_s)
    least_s = max(least_s, float(np.median(lengths_s)) / 2, 4 * float(lateness_s))
    return [
        (float(starts_s[at + 1]), float(rises_s[at])) for at in np.flatnonzero(rises_s > least_s)
    ]
