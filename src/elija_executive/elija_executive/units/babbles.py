"""Babbles: rows of units, drawn so that each unit gets its turn in each position."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Annotated

import numpy as np
from pydantic import Field

from elija_core.acoustics import NUCLEUS
from elija_core.memory import Action
from elija_core.motor import MotorSpace, Role
from elija_executive.units.syllables import GLIDE, postures_of, strung

_USUAL_S = {NUCLEUS: 0.2, GLIDE: 0.085, "F": 0.135}
_CLOSURE_S = 0.095

Form = Annotated[str, Field(pattern=r"^C*(VC*){1,4}$", max_length=10)]


def babbles(
    units: Sequence[Action],
    forms: Sequence[str],
    wander: float,
    space: MotorSpace,
    random: np.random.Generator,
    first_id: int = 0,
) -> Iterator[Action]:
    """Without end, of each form in turn. V is a nucleus, and C any other unit.

    Each parameter of each posture is perturbed, with a standard deviation of ``wander``.
    """
    nuclei = [unit for unit in units if unit.shape == NUCLEUS]
    margins = [unit for unit in units if unit.shape != NUCLEUS] or nuclei
    decks = {"V": _dealt(nuclei, random), **{end: _dealt(margins, random) for end in "<C>"}}
    free = np.not_equal(space.roles, Role.PITCH)
    for id_, form in enumerate(cycle(forms), first_id):
        slots = f"^{form}$".replace("^C", "<").replace("C$", ">").strip("^$")
        row = [next(decks[slot]) for slot in slots]
        perturbations = wander * random.normal(size=(len(row), len(free))) * free
        usual_s = [_USUAL_S.get(unit.shape, _CLOSURE_S) for unit in row]
        seconds = random.uniform(0.8, 1.2, len(row)) * usual_s
        yield strung(id_, row, postures_of(row) + perturbations.astype(np.float32), seconds, space)


def _dealt(units: Sequence[Action], random: np.random.Generator) -> Iterator[Action]:
    while True:
        yield from (units[at] for at in random.permutation(len(units)))
