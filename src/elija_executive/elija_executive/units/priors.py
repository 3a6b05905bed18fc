"""How far Elija trusts each unit, in each position, before it has heard a word."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import NUCLEUS, AcousticModel
from elija_core.memory import Action, Unit
from elija_core.motor import MotorSpace

_NATS_OF_EFFORT = 0.25
_EFFORT_OF_NUCLEI = 0.3


def effort(unit: Action, space: MotorSpace) -> float:
    """How far the unit takes the articulators from rest. It counts for less in a nucleus."""
    distance = float(np.abs(unit.pattern.targets[0] - space.rest) @ space.articulator_effort)
    return round(distance * (_EFFORT_OF_NUCLEI if unit.shape == NUCLEUS else 1), 4)


def prior_costs(
    model: AcousticModel, efforts: Mapping[int, float], units: Iterable[Unit] = ()
) -> NDArray[np.float64]:
    """(hmms,), in nats: cost = 0.25 effort - ln(strength here * strength anywhere) / 2.

    A strength is the chance that the unit draws its usual answer, from her answers and from her
    verdicts on ``units``. Of two that she answers alike, the plainer is likelier to suit others.
    """
    confirmed, refuted = model.confirmed.copy(), model.refuted.copy()
    for unit in units:
        confirmed[model.units == unit.action] += unit.confirmed
        refuted[model.units == unit.action] += unit.refuted
    same = np.unique(model.units, return_inverse=True)[1]
    anywhere = strength(np.bincount(same, confirmed), np.bincount(same, refuted))[same]
    own = np.array([efforts[unit] for unit in model.units.tolist()], np.float32)
    return np.asarray(_NATS_OF_EFFORT * own - np.log(strength(confirmed, refuted) * anywhere) / 2)


def strength(confirmed: NDArray[Any], refuted: NDArray[Any]) -> NDArray[Any]:
    """The mean of the beta posterior, from a uniform prior."""
    return np.asarray((confirmed + 1) / (confirmed + refuted + 2))
