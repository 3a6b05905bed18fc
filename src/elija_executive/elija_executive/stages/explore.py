"""Babbling to find which units draw distinct answers from the caregiver, and to refine them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, TypeVar

import numpy as np
from pydantic import Field

from elija_core.acoustics import NUCLEUS, AcousticModel, Fit
from elija_core.lesson import Stage
from elija_core.memory import Action, Association, Unit
from elija_core.sound import Floats
from elija_executive.search.choosing import spread
from elija_executive.step import Context, Step, StepSettings
from elija_executive.units.babbles import Form, all_but_pitch, babbles, still_to_say
from elija_executive.units.inventory import Inventory, babble_records
from elija_executive.units.priors import prior_costs
from elija_executive.units.selection import select_units
from elija_executive.units.syllables import GLIDE, owners_of, postures_of

_STEP_SIZE = 2.5
_NUCLEI_FALL, _MARGINS_FALL = (0, 0.5), (0.25, 0.8)
"""The parts of the step in which their counts fall."""

Count = Annotated[int, Field(ge=1, le=1000)]


class ExploreSettings(StepSettings):
    rounds: int = Field(10, ge=1, le=100)
    """After each, Elija retrains the unit HMMs, gives up some units and adjusts the rest."""
    babbles: int = Field(900, ge=1, le=20_000)
    """In each round."""
    forms: list[Form] = Field(["CVC", "CVCVC", "CVC", "CV", "CVC", "CVCV", "VC"], min_length=1)
    """The forms of its babbles, in turn. V is a nucleus, and C any other unit."""
    nuclei: tuple[Count, Count] = (70, 22)
    """How many nuclei it starts with at most, and how many it ends with."""
    margins: tuple[Count, Count] = (150, 48)
    """The same for the other units: closures, frictions, nasals and glides."""
    wander: float = Field(0.15, ge=0, le=1)
    """The standard deviation of the perturbations of postures. With 0 they are never adjusted."""


S = TypeVar("S", bound=ExploreSettings)


class Explore(Step[S]):
    """A round's babbles are all planned and stored first, so a resumed round is the same round."""

    Settings: ClassVar[type[ExploreSettings]] = ExploreSettings
    state = Stage.BABBLE
    freedom = staticmethod(all_but_pitch)

    def __init__(self, name: str, settings: S, context: Context) -> None:
        super().__init__(name, settings, context)
        self._inventory = Inventory(self.agent)

    def run(self) -> None:
        if self.progress is None:
            self._adopt()
        for round_ in range(self.progress["round"], self.settings.rounds):
            self._babble_round(round_)
            self._reestimate(round_, self.progress["first"])

    def _adopt(self) -> None:
        """Copy what has been discovered into units, which are then free to change."""
        adopted = {unit.parts[0] for unit in self._inventory.tried()}
        found = [a for a in self.agent.repertoire() if not a.parts and a.id not in adopted]
        found = [action for action in found if len(action.shape) == 1]
        opens = [action for action in found if action.shape == NUCLEUS]
        others = [action for action in found if action.shape != NUCLEUS]
        if not (adopted or opens):
            raise ValueError(f"the step {self.name!r} needs vowels, and none has been discovered")
        chosen = _most_distinct(opens, self.settings.nuclei[0]) + self.first_margins(opens, others)
        ids = enumerate(chosen, self.agent.next_action)
        units = [replace(action, id=id_, parts=(action.id,)) for id_, action in ids]
        self.commit({"round": 0}, actions=units, units=[Unit(unit.id) for unit in units])

    def first_margins(self, opens: Sequence[Action], others: Sequence[Action]) -> list[Action]:
        """The margins to start with, from the open postures and the others that were found."""
        count = self.settings.margins[0]
        glides = [replace(action, shape=GLIDE) for action in _most_distinct(opens, count // 5)]
        return glides + _most_distinct(others, count - len(glides))

    def additions(self, round_: int, kept: Sequence[Action]) -> list[Action]:
        """New units to try after this round, made of those ``kept``. They get their ids later."""
        return []

    def _babble_round(self, round_: int) -> None:
        agent, settings, count = self.agent, self.settings, self.settings.babbles
        units, random = self._inventory.kept(), self.random(round_)
        first = agent.next_action
        drawn = babbles(
            units, settings.forms, settings.wander, agent.space, random, first, self.freedom
        )
        due = still_to_say(self, drawn, count)
        for turn in self.babble(due, (round_ + 1) * count - len(due), settings.rounds * count):
            self.commit(**babble_records(turn))

    def _reestimate(self, round_: int, first: int) -> None:
        """Train the HMMs, select units, and update postures by the babbles from ``first`` on."""
        if not (found := self._inventory.fit()):
            self.commit({"round": round_ + 1})
            return
        links, fit = found
        kept, model = self.pruned(fit, round_)
        ends = np.cumsum([len(self.agent.actions[link.action].parts) for link in links])
        agreements = np.split(fit.agreement, ends[:-1])
        fresh = [(t, a) for t, a in zip(links, agreements, strict=True) if t.action >= first]
        postures = self._updated_postures(fresh)
        units = [
            replace(
                unit,
                pattern=replace(unit.pattern, targets=postures.get(unit.id, unit.pattern.targets)),
                kept=unit.id in kept,
            )
            for unit in self._inventory.tried()
        ]
        scored = [
            replace(link, confirmed=float(each.sum()), refuted=float((1 - each).sum()))
            for link, each in fresh
        ]
        models = [model] if round_ + 1 == self.settings.rounds else []
        added = self.additions(round_, [unit for unit in units if unit.kept])
        new = [replace(unit, id=id_) for id_, unit in enumerate(added, self.agent.next_action)]
        self.commit(
            {"round": round_ + 1},
            actions=[*units, *new],
            units=[Unit(unit.id) for unit in new],
            associations=scored,
            models=models,
        )

    def pruned(self, fit: Fit, round_: int) -> tuple[set[int], AcousticModel]:
        """The units to keep, and their HMMs. Nuclei go first, since margins are judged beside them.

        count = start^(1 - a) end^a        a rises from 0 to 1 over that kind's part of the step
        """
        kept: set[int] = set()
        priors = prior_costs(fit.model, self._inventory.efforts())
        for nuclear, (start, end), falling in (
            (True, self.settings.nuclei, _NUCLEI_FALL),
            (False, self.settings.margins, _MARGINS_FALL),
        ):
            along = np.interp((round_ + 1) / self.settings.rounds, falling, (0, 1))
            units = [u.id for u in self._inventory.tried() if (u.shape == NUCLEUS) == nuclear]
            count = round(start ** (1 - along) * end**along)
            kept.update(select_units(fit, priors, units, count))
        return kept, fit.model.only(kept)

    def _updated_postures(self, scored: Sequence[tuple[Association, Floats]]) -> dict[int, Floats]:
        """Each unit's new postures (targets, parameters), a step up the gradient of its agreement.

        With x[i] the perturbed postures in which it was said, and a[i] the answers'
        `Fit.agreement`:

            posture' = clip(posture + 2.5 sum_i (a[i] - mean(a)) x[i] / (sum_i a[i] + 4), -1, 1)

        Only what has `freedom` moves. The rule is our own, and like REINFORCE with a baseline
        (Williams, 1992).
        """
        if not scored:
            return {}
        said = [self.agent.actions[link.action] for link, _ in scored]
        parts = [self.agent.actions[part] for action in said for part in action.parts]
        rows, postures = owners_of(parts), postures_of(said)
        owners = np.array([part.id for part in parts])[rows]
        agreement = np.concatenate([each for _, each in scored])[rows]
        adjusted = {}
        for unit in np.unique(owners).tolist():
            own = self.agent.actions[unit].pattern.targets
            weights = agreement[owners == unit][:: len(own)]
            tried = postures[owners == unit].reshape(len(weights), -1)
            gradient = (weights - weights.mean()) @ tried / (weights.sum() + 4)
            free = self.freedom(self.agent.actions[unit], self.agent.space)
            moved = own + _STEP_SIZE * gradient.reshape(own.shape) * free
            adjusted[unit] = moved.clip(-1, 1).astype(np.float32)
        return adjusted


def _most_distinct(actions: Sequence[Action], count: int) -> list[Action]:
    """At most ``count``, whose postures are as different as can be."""
    if len(actions) <= count:
        return list(actions)
    values = np.array([action.value for action in actions], np.float32)
    return [actions[at] for at in sorted(spread(postures_of(actions), values, count).exemplars)]
