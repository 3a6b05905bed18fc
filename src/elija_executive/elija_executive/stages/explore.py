"""Babbling to find out which single targets are sounds of her language, and to perfect them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Annotated

import numpy as np
from pydantic import Field

from elija_core.acoustics import NUCLEUS, Fit
from elija_core.lesson import Stage
from elija_core.memory import Action, Association, Unit
from elija_core.motor import Role
from elija_core.sound import Floats
from elija_executive.search.choosing import spread
from elija_executive.step import Context, Step, StepSettings
from elija_executive.units import selection
from elija_executive.units.babbles import Form, babbles
from elija_executive.units.inventory import Inventory, babbled
from elija_executive.units.priors import prior_costs
from elija_executive.units.syllables import GLIDE, postures_of

_REHEARSED = 64
_STRIDE = 2.5
_NUCLEI_FALL, _MARGINS_FALL = (0, 0.5), (0.25, 0.8)
"""The parts of the step in which their counts fall."""

Count = Annotated[int, Field(ge=1, le=1000)]


class ExploreSettings(StepSettings):
    rounds: int = Field(10, ge=1, le=100)
    """After each round, Elija weighs all her answers, gives up some units and adjusts the rest."""
    babbles: int = Field(900, ge=1, le=20_000)
    """In each round."""
    forms: list[Form] = Field(["CVC", "CVCVC", "CVC", "CV", "CVC", "CVCV", "VC"], min_length=1)
    """The forms of its babbles, in turn. V is a nucleus, and C any other unit."""
    nuclei: tuple[Count, Count] = (70, 22)
    """How many nuclei it starts with at most, and how many it ends with."""
    margins: tuple[Count, Count] = (150, 48)
    """The same for the other units: closures, frictions, nasals and glides."""
    wander: float = Field(0.15, ge=0, le=1)
    """How far each babble strays from its units' postures. With 0 they are never adjusted."""


class Explore(Step[ExploreSettings]):
    """A round's babbles are all planned and stored first, so a resumed round is the same round."""

    Settings = ExploreSettings
    state = Stage.BABBLE

    def __init__(self, name: str, settings: ExploreSettings, context: Context) -> None:
        super().__init__(name, settings, context)
        self._inventory = Inventory(self.mind)

    def run(self) -> None:
        if self.progress is None:
            self._adopt()
        while (progress := self.progress)["round"] < self.settings.rounds:
            if "first" not in progress:
                plan = self._plan(progress["round"])
                self.commit(
                    {**progress, "first": plan[0].id, "turn": len(self.mind.turns)}, actions=plan
                )
            self._babble(**self.progress)
            self._weigh(progress["round"], self.progress["first"])

    def _adopt(self) -> None:
        """Copy what has been discovered into units, which are then free to change."""
        adopted = {unit.parts[0] for unit in self._inventory.tried()}
        found = [a for a in self.mind.repertoire() if not a.parts and a.id not in adopted]
        found = [action for action in found if len(action.shape) == 1]
        opens = [action for action in found if action.shape == NUCLEUS]
        others = [action for action in found if action.shape != NUCLEUS]
        margins = self.settings.margins[0]
        glides = [replace(action, shape=GLIDE) for action in _apart(opens, margins // 5)]
        chosen = _apart(opens, self.settings.nuclei[0]) + glides
        chosen += _apart(others, margins - len(glides))
        if not (adopted or opens):
            raise ValueError(f"the step {self.name!r} needs vowels, and none has been discovered")
        ids = enumerate(chosen, self.mind.next_action)
        units = [replace(action, id=id_, parts=(action.id,)) for id_, action in ids]
        self.commit({"round": 0}, actions=units, units=[Unit(unit.id) for unit in units])

    def _plan(self, round_: int) -> list[Action]:
        units, forms, wander = self._inventory.kept(), self.settings.forms, self.settings.wander
        random, first = self.random(round_), self.mind.next_action
        rows = babbles(units, forms, wander, self.mind.space, random, first)
        return list(islice(rows, self.settings.babbles))

    def _babble(self, round: int, first: int, turn: int) -> None:
        count = self.settings.babbles
        for start in range(len(self.mind.turns) - turn, count, _REHEARSED):
            batch = [self.mind.actions[first + at] for at in range(count)[start:][:_REHEARSED]]
            self.conversation.rehearse(batch)
            for at, action in enumerate(batch, start):
                self.report(round * count + at, self.settings.rounds * count)
                self.commit(**babbled(self.conversation.babble(action)))
        self.report((round + 1) * count, self.settings.rounds * count)

    def _weigh(self, round_: int, first: int) -> None:
        if not (found := self._inventory.fit()):
            self.commit({"round": round_ + 1})
            return
        ties, fit = found
        kept = self._chosen(fit, round_)
        ends = np.cumsum([len(self.mind.actions[tie.action].parts) for tie in ties])
        agreements = np.split(fit.agreement, ends[:-1])
        fresh = [(t, a) for t, a in zip(ties, agreements, strict=True) if t.action >= first]
        postures = self._adjusted(fresh)
        units = [
            replace(
                unit,
                pattern=replace(unit.pattern, targets=postures.get(unit.id, unit.pattern.targets)),
                kept=unit.id in kept,
            )
            for unit in self._inventory.tried()
        ]
        weighed = [
            replace(tie, confirmed=float(each.sum()), refuted=float((1 - each).sum()))
            for tie, each in fresh
        ]
        models = [fit.model.only(kept)] if round_ + 1 == self.settings.rounds else []
        self.commit({"round": round_ + 1}, actions=units, associations=weighed, models=models)

    def _chosen(self, fit: Fit, round_: int) -> set[int]:
        """The counts fall by a steady factor. Nuclei go first: margins are judged beside them."""
        kept: set[int] = set()
        priors = prior_costs(fit.model, self._inventory.efforts())
        for nuclear, (start, end), falling in (
            (True, self.settings.nuclei, _NUCLEI_FALL),
            (False, self.settings.margins, _MARGINS_FALL),
        ):
            along = np.interp((round_ + 1) / self.settings.rounds, falling, (0, 1))
            units = [u.id for u in self._inventory.tried() if (u.shape == NUCLEUS) == nuclear]
            count = round(start ** (1 - along) * end**along)
            kept.update(selection.chosen(fit, priors, units, count))
        return kept

    def _adjusted(self, weighed: Sequence[tuple[Association, Floats]]) -> dict[int, Floats]:
        """Each posture moves towards the perturbations that drew its usual answer."""
        if not weighed:
            return {}
        said = [self.mind.actions[tie.action] for tie, _ in weighed]
        owners, postures = np.concatenate([action.parts for action in said]), postures_of(said)
        agreement = np.concatenate([each for _, each in weighed])
        free = np.not_equal(self.mind.space.roles, Role.PITCH)
        adjusted = {}
        for unit in np.unique(owners).tolist():
            weights, tried = agreement[owners == unit], postures[owners == unit]
            pull = (weights - weights.mean()) @ tried / (weights.sum() + 4)
            moved = self.mind.actions[unit].pattern.targets + _STRIDE * pull * free
            adjusted[unit] = moved.clip(-1, 1).astype(np.float32)
        return adjusted


def _apart(actions: Sequence[Action], count: int) -> list[Action]:
    """At most ``count``, whose postures are as different as can be."""
    if len(actions) <= count:
        return list(actions)
    values = np.array([action.value for action in actions], np.float32)
    return [actions[at] for at in sorted(spread(postures_of(actions), values, count).exemplars)]
