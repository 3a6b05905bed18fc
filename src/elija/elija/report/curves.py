"""The lesson's course over the caregiver's time, from the turn log."""

from __future__ import annotations

from itertools import accumulate
from typing import Any

import numpy as np

from elija.report.charts import BOTTOM, LEFT, RIGHT, TOP, Axis, line, staircase
from elija_core.lesson import Signal, TurnKind
from elija_core.memory import Change, Turn

_TIME = "caregiver time (minutes)"
_MOST_POINTS = 24
_LEAST_BABBLES = 20
"""In one point."""


def babbling(record: Change) -> dict[str, Any] | None:
    """The share of babbles that the caregiver answered, or None if there are too few for a line."""
    answered = {association.turn for association in record.associations}
    babbles = [
        (minutes, 100 * (turn.index in answered))
        for minutes, turn in _timed(record)
        if turn.kind == TurnKind.BABBLE
    ]
    count = min(len(babbles) // _LEAST_BABBLES, _MOST_POINTS)
    if count < 2:
        return None
    points = [part.mean(axis=0) for part in np.array_split(np.array(babbles), count)]
    x = Axis.around(_TIME, [0, babbles[-1][0]], LEFT, RIGHT)
    y = Axis("answered (%)", 0, 100, 25, BOTTOM, TOP)
    return {"x": x, "y": y, "answered": line(x, y, points), "each": len(babbles) // count}


def words(record: Change) -> dict[str, Any]:
    """How many words the caregiver had said and accepted, from when she showed the first."""
    timed = _timed(record)

    def firsts(signal: Signal) -> list[float]:
        times = {turn.object_id: time for time, turn in reversed(timed) if turn.signal == signal}
        return sorted(times.values())

    taught, accepted = firsts(Signal.SHOW), firsts(Signal.ACCEPT)
    end = timed[-1][0] if timed else 0
    x = Axis.around(_TIME, [*taught[:1], end], LEFT, RIGHT)
    y = Axis.around("words", [0, len(taught)], BOTTOM, TOP)
    return {
        "x": x,
        "y": y,
        "taught": staircase(x, y, taught, end),
        "accepted": staircase(x, y, accepted, end),
    }


def _timed(record: Change) -> list[tuple[float, Turn]]:
    minutes = accumulate(turn.seconds / 60 for turn in record.turns)
    return list(zip(minutes, record.turns, strict=True))
