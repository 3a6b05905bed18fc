"""Bounded quasi-Newton ascent from random starts (Howard and Messum, 2011)."""

from __future__ import annotations

from typing import Any

import numpy as np
from greenlet import getcurrent, greenlet
from numpy.typing import NDArray
from pydantic import Field

from elija_core import settings as base
from elija_core.sound import Floats
from elija_executive.search import Box

Point = NDArray[np.float64]


class AscentSettings(base.Settings):
    starts: int = Field(50, ge=1, le=2000)
    """How many random starts climb side by side. Each gives one find."""
    iterations: int = Field(3, ge=1, le=100)
    """Iterations of L-BFGS-B from each start."""
    step: float = Field(0.02, gt=0, le=0.5)
    """The step of the finite differences."""
    line_searches: int = Field(3, ge=1, le=20)
    """The most points that one iteration may try along its direction."""


class Ascent:
    """Runs scipy's L-BFGS-B (Byrd et al., 1995) from every start in lock-step.

    The gradient of the reward R along each axis e is a finite difference, with h the ``step``:

        g = (R(x + h e) - R(x)) / h        and h is negated where x + h e would leave the box

    So a batch has dimensions + 1 points for each run. scipy calls its objective one point at a
    time, so each run lives in a greenlet that is suspended at that call.
    """

    Settings = AscentSettings

    def __init__(self, settings: AscentSettings, box: Box, seed: int) -> None:
        self._settings = settings
        self._lower, self._upper = box.lower.astype(np.float64), box.upper.astype(np.float64)
        shape = (settings.starts, len(box.rest))
        starts = np.random.default_rng(seed).uniform(self._lower, self._upper, shape)
        self._runs = [greenlet(self._climb) for _ in starts]
        self._points: Point = np.array(
            [run.switch(start) for run, start in zip(self._runs, starts, strict=True)]
        )
        """Where each run wants its gradient or, once it has ended, its find."""

    @property
    def progress(self) -> float:
        return 1 - len(self._climbing()) / len(self._runs)

    def ask(self) -> Floats:
        points = self._points[self._climbing()]
        offsets = np.eye(points.shape[1] + 1, points.shape[1], -1) * self._steps(points)[:, None]
        probes: Point = points[:, None] + offsets
        return probes.reshape(-1, points.shape[1]).astype(np.float32)

    def tell(self, rewards: Floats, descriptors: Floats) -> None:
        climbing = self._climbing()
        costs = -rewards.astype(np.float64).reshape(len(climbing), -1)
        slopes = (costs[:, 1:] - costs[:, :1]) / self._steps(self._points[climbing])
        for index, cost, slope in zip(climbing, costs[:, 0], slopes, strict=True):
            self._points[index] = self._runs[index].switch(cost, slope)

    def finds(self) -> Floats:
        return self._points.astype(np.float32)

    def _climbing(self) -> list[int]:
        return [index for index, run in enumerate(self._runs) if not run.dead]

    def _steps(self, points: Point) -> Point:
        """Forwards, or backwards where that would leave the box."""
        step = np.minimum(self._settings.step, (self._upper - self._lower) / 2)
        return np.where(points + step > self._upper, -step, step)

    def _climb(self, start: Point) -> Point:
        """Returns the best point tried, since a line search that runs out ends on a worse one."""
        from scipy.optimize import Bounds, minimize

        caller: Any = getcurrent().parent
        tried: list[tuple[float, Point]] = []

        def cost_and_slope(point: Point) -> tuple[float, Point]:
            cost, slope = caller.switch(point)
            tried.append((cost, point.copy()))
            return cost, slope

        minimize(
            cost_and_slope,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(self._lower, self._upper),
            options={"maxiter": self._settings.iterations, "maxls": self._settings.line_searches},
        )
        return min(tried, key=lambda trial: trial[0])[1]
