"""Recombination: postures are joined into new syllables (Howard and Messum, 2011)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import Annotated

import numpy as np
from pydantic import Field

from elija_core.lesson import Stage
from elija_core.memory import Action
from elija_core.motor import MotorPattern, Role
from elija_executive.shapes import Letter, Seconds, joined, kept
from elija_executive.step import Step, StepSettings


class RecombineSettings(StepSettings):
    counts: dict[
        Annotated[str, Field(pattern="^[A-Z]{2,3}$")], Annotated[int, Field(ge=0, le=100_000)]
    ]
    """The most new combinations of each shape. If more are possible, they are drawn at random."""
    nasalise: bool = False
    """First copy each C with the nose open, as an N."""
    seconds: dict[Letter, Seconds] = Field({})
    """How long a target of each kind is held; by default, as long as when it was found."""


class Recombine(Step[RecombineSettings]):
    """No posture follows itself, and nothing is made that Elija has, or has had ignored."""

    Settings = RecombineSettings
    state = Stage.RECOMBINE

    def run(self) -> None:
        if self.progress is not None:
            return
        self.report(0, 1)
        new = self._nasalised() if self.settings.nasalise else []
        postures = [self._timed(each) for each in kept(self.agent, None) + new if not each.parts]
        answered = {link.action for link in self.agent.associations.values()}
        old = {a.parts for a in self.agent.actions.values() if a.kept or a.id not in answered}
        made = {}
        for shape, count in sorted(self.settings.counts.items()):
            choices = [[each for each in postures if each.shape == letter] for letter in shape]
            rows = list(islice(self._fresh(shape, choices, old), count))
            new += [joined(self.agent.next_action + len(new) + at, r) for at, r in enumerate(rows)]
            made[shape] = len(rows)
        self.commit(made, actions=new)
        self.report(1, 1)

    def _nasalised(self) -> list[Action]:
        have = {a.pattern.targets.tobytes() for a in self.agent.actions.values() if a.shape == "N"}
        copies: list[Action] = []
        for closure in kept(self.agent, ["C"]):
            targets = closure.pattern.targets.copy()
            targets[:, self.agent.space.having(Role.NASALITY)] = 1
            if targets.tobytes() not in have:
                pattern = replace(closure.pattern, targets=targets)
                own = self.agent.next_action + len(copies)
                copies.append(replace(closure, id=own, shape="N", pattern=pattern))
        return copies

    def _timed(self, posture: Action) -> Action:
        old = posture.pattern
        seconds = self.settings.seconds.get(posture.shape, old.durations_s)
        return replace(posture, pattern=MotorPattern.of(old.targets, seconds, old.betas))

    def _fresh(
        self, shape: str, choices: list[list[Action]], old: set[tuple[int, ...]]
    ) -> Iterator[list[Action]]:
        """New rows in random order, without listing what may be billions."""
        sizes = [len(choice) for choice in choices]
        total = math.prod(sizes)
        enough = min(total, 4 * (self.settings.counts[shape] + len(old)) + 100)
        for drawn in self.random(*shape.encode()).choice(total, enough, replace=False):
            row = [c[at] for c, at in zip(choices, np.unravel_index(drawn, sizes), strict=True)]
            parts = tuple(posture.id for posture in row)
            if parts not in old and all(first != second for first, second in pairwise(parts)):
                yield row
