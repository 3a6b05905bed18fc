"""Stages that overlap, as an infant's do. The papers leave this to future work."""

from __future__ import annotations

import time

from pydantic import Field

from elija_core.lesson import Stage
from elija_executive.course import Course, stage_class
from elija_executive.step import Step, StepSettings


class OverlapSettings(StepSettings):
    steps: Course
    """The steps that take turns. Give each a small share of its work."""
    cycles: int = Field(ge=1, le=10_000)
    """How many turns each step gets."""


class Overlap(Step[OverlapSettings]):
    """Each turn is a step of its own, ``NAME/CYCLE/STEP``, which builds on all that went before."""

    Settings = OverlapSettings
    state = Stage.BABBLE

    def run(self) -> None:
        turns = [
            (f"{self.name}/{cycle + 1}/{name}", settings)
            for cycle in range(self.settings.cycles)
            for name, settings in self.settings.steps.items()
            if settings
        ]
        for at in range(self.progress or 0, len(turns)):
            name, settings = turns[at]
            stage_class(settings.stage)(name, settings, self._context).run()
            self._timed_until = time.monotonic()  # That step has counted its own time.
            self.commit(at + 1)
