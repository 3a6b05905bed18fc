"""Babbles: sequences of units, drawn so that each unit gets its turn in each position."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from elija_core.acoustics import NUCLEUS
from elija_core.memory import Action
from elija_core.motor import MotorSpace, Role
from elija_executive.step import Step
from elija_executive.units.syllables import GLIDE, concatenate_units, postures_of

_MEAN_DURATION_S = {NUCLEUS: 0.2, GLIDE: 0.085, "F": 0.135}
_CLOSURE_S = 0.095

Form = Annotated[str, Field(pattern=r"^C*(VC*){1,4}$", max_length=10)]


def babbles(
    units: Sequence[Action],
    forms: Sequence[str],
    perturbation_sd: float,
    space: MotorSpace,
    random: np.random.Generator,
    first_id: int = 0,
) -> Iterator[Action]:
    """Endless babbles of each form in turn, numbered from ``first_id``. V is a nucleus.

    C is any other unit. Units are drawn without replacement, apart for the start, the middle and
    the end of a babble. For each of them (our own):

        posture = the unit's + perturbation_sd N(0, I)        but for pitch
        seconds = U(0.8, 1.2) times the mean for the unit's shape
    """
    nuclei = [unit for unit in units if unit.shape == NUCLEUS]
    margins = [unit for unit in units if unit.shape != NUCLEUS] or nuclei
    decks = {
        "V": _shuffled_cycle(nuclei, random),
        **{end: _shuffled_cycle(margins, random) for end in "<C>"},
    }
    free = np.not_equal(space.roles, Role.PITCH)
    for id_, form in enumerate(cycle(forms), first_id):
        slots = f"^{form}$".replace("^C", "<").replace("C$", ">").strip("^$")
        row = [next(decks[slot]) for slot in slots]
        perturbations = perturbation_sd * random.normal(size=(len(row), len(free))) * free
        mean_s = [_MEAN_DURATION_S.get(unit.shape, _CLOSURE_S) for unit in row]
        seconds = random.uniform(0.8, 1.2, len(row)) * mean_s
        yield concatenate_units(
            id_, row, postures_of(row) + perturbations.astype(np.float32), seconds, space
        )


def still_to_say(step: Step[Any], drawn: Iterator[Action], count: int) -> list[Action]:
    """The babbles of the step's plan that have not been said.

    If its progress has no plan, the first ``count`` of ``drawn`` are committed as one, so a step
    that is resumed goes on with the same babbles. ``drawn`` starts at the next free id.
    """
    agent, progress = step.agent, step.progress or {}
    if "first" not in progress:
        progress |= {"first": agent.next_action, "turn": len(agent.turns)}
        step.commit(progress, actions=islice(drawn, count))
    said = len(agent.turns) - progress["turn"]
    return [agent.actions[progress["first"] + at] for at in range(said, count)]


def _shuffled_cycle(units: Sequence[Action], random: np.random.Generator) -> Iterator[Action]:
    while True:
        yield from (units[at] for at in random.permutation(len(units)))
