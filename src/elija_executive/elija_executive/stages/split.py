"""Segmentation: syllables that the caregiver answered come apart into their postures."""

from __future__ import annotations

from dataclasses import replace

from pydantic import Field

from elija_core.lesson import Stage
from elija_executive.shapes import Shape, kept
from elija_executive.step import Step, StepSettings


class SplitSettings(StepSettings):
    shapes: tuple[Shape, ...] = Field(min_length=1)
    """The combinations that are taken apart."""


class Split(Step[SplitSettings]):
    """The parts take the combinations' place. Other postures of their kinds are dropped."""

    Settings = SplitSettings
    state = Stage.RECOMBINE

    def run(self) -> None:
        if self.progress is not None:
            return
        self.report(0, 1)
        wholes = [action for action in kept(self.agent, self.settings.shapes) if action.parts]
        parts = {part for whole in wholes for part in whole.parts}
        rivals = kept(self.agent, {letter for whole in wholes for letter in whole.shape})
        touched = sorted({*parts, *(action.id for action in wholes + rivals)})
        actions = [replace(self.agent.actions[own], kept=own in parts) for own in touched]
        self.commit({"wholes": len(wholes), "parts": len(parts)}, actions=actions)
        self.report(1, 1)
