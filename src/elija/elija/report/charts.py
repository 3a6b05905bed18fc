"""Where things go in the report's SVG drawings. The template draws them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from elija_core.sound import Sound

WIDTH, HEIGHT = 340, 290
LEFT, RIGHT, TOP, BOTTOM = 62, 322, 10, 244


@dataclass(frozen=True)
class Axis:
    """Maps values from ``low`` to ``high`` onto positions from ``start`` to ``end``."""

    title: str
    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def around(cls, title: str, values: Sequence[float], start: float, end: float) -> Axis:
        """An axis that holds these values, with up to eight whole, round ticks."""
        rough = max((max(values) - min(values)) / 5.5, 1)
        decade = 10 ** math.floor(math.log10(rough))
        step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
        low = math.floor(min(values) / step) * step
        high = max(math.ceil(max(values) / step) * step, low + step)
        return cls(title, low, high, step, start, end)

    def at(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[int]:
        return list(range(round(self.low), round(self.high) + 1, round(self.step)))


def line(x: Axis, y: Axis, points: Sequence[tuple[float, float]]) -> str:
    """The path through these points."""
    return "M" + " ".join(f"{x.at(across)} {y.at(up)}" for across, up in points)


def staircase(x: Axis, y: Axis, times: Sequence[float], until: float) -> str:
    """The path of a count that rises by one at each time, in steps no finer than the drawing."""
    steps = {round(x.at(time)): y.at(count) for count, time in enumerate(times, 1)}
    rises = "".join(f"H{across}V{up}" for across, up in steps.items())
    return f"M{x.start} {y.start}{rises}H{x.at(until)}"


def waveform(sound: Sound, bars: int = 28) -> str:
    """The path of a sound's envelope as upright bars, in a box 3 x ``bars`` wide and 24 high."""
    peaks = np.maximum.reduceat(abs(sound.samples), np.arange(bars) * len(sound.samples) // bars)
    heights = np.rint(10 * (peaks / (peaks.max() or 1)) ** 0.7).astype(int).tolist()
    return "".join(f"M{3 * bar + 1.5} {12 - half}v{2 * half}" for bar, half in enumerate(heights))
