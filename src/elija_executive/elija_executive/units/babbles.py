"""Babbles: sequences of units, drawn so that each unit gets its turn in each position."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from elija_core.acoustics import NUCLEUS
from elija_core.memory import Action
from elija_core.motor import MotorSpace, Role
from elija_executive.step import Step
from elija_executive.units.syllables import (
    GLIDE,
    ONSET,
    ONSET_S,
    concatenate_units,
    is_diphthong,
    owners_of,
    postures_of,
)

_MEAN_DURATION_S = {NUCLEUS: 0.2, GLIDE: 0.085, ONSET: ONSET_S, "F": 0.135}
_CLOSURE_S, _DIPHTHONG_S = 0.095, 0.25

Form = Annotated[str, Field(pattern=r"^C*(VC*){1,4}$", max_length=10)]


def all_but_pitch(unit: Action, space: MotorSpace) -> NDArray[np.bool_]:
    """Which of the unit's parameters (parameters,) are perturbed and adjusted."""
    return np.asarray(np.not_equal(space.roles, Role.PITCH))


def babbles(
    units: Sequence[Action],
    forms: Sequence[str],
    perturbation_sd: float,
    space: MotorSpace,
    random: np.random.Generator,
    first_id: int = 0,
    freedom: Callable[[Action, MotorSpace], NDArray[np.bool_]] = all_but_pitch,
) -> Iterator[Action]:
    """Endless babbles of each form in turn, numbered from ``first_id``. V is a nucleus.

    C is any other unit. Units are drawn without replacement, apart for the start, the middle and
    the end of a babble. An onset, if there is one, comes before any first nucleus. For each unit
    (our own):

        posture = the unit's + perturbation_sd N(0, I)        where it has ``freedom``
        seconds = U(0.8, 1.2) times the mean for the unit's shape
    """
    nuclei = [unit for unit in units if unit.shape == NUCLEUS]
    margins = [unit for unit in units if unit.shape not in (NUCLEUS, ONSET)] or nuclei
    onsets = [unit for unit in units if unit.shape == ONSET][:1]
    decks = {
        "V": _shuffled_cycle(nuclei, random),
        **{end: _shuffled_cycle(margins, random) for end in "<C>"},
    }
    for id_, form in enumerate(cycle(forms), first_id):
        slots = f"^{form}$".replace("^C", "<").replace("C$", ">").strip("^$")
        row = onsets * form.startswith("V") + [next(decks[slot]) for slot in slots]
        postures = postures_of(row)
        free = np.array([freedom(unit, space) for unit in row])[owners_of(row)]
        postures += (perturbation_sd * random.normal(size=postures.shape) * free).astype(np.float32)
        seconds = random.uniform(0.8, 1.2, len(row)) * list(map(_usual_seconds, row))
        yield concatenate_units(id_, row, postures, seconds, space)


def _usual_seconds(unit: Action) -> float:
    """How long a unit lasts in a babble, on average."""
    return _DIPHTHONG_S if is_diphthong(unit) else _MEAN_DURATION_S.get(unit.shape, _CLOSURE_S)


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
