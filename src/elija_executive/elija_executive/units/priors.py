"""The prior cost of each unit in each position: what counts against it before a word is heard."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import NUCLEUS, AcousticModel
from elija_core.memory import Action, Unit
from elija_core.motor import MotorSpace
from elija_executive.evidence import posterior_mean

_NATS_OF_EFFORT = 0.25
_EFFORT_OF_NUCLEI = 0.3


def effort(unit: Action, space: MotorSpace) -> float:
    """The sum over articulators of weight |target - rest|, times 0.3 in a nucleus (our own)."""
    distance = float(np.abs(unit.pattern.targets[0] - space.rest) @ space.articulator_effort)
    return round(distance * (_EFFORT_OF_NUCLEI if unit.shape == NUCLEUS else 1), 4)


def prior_costs(
    model: AcousticModel, efforts: Mapping[int, float], units: Iterable[Unit] = ()
) -> NDArray[np.float64]:
    """The prior cost (hmms,) of each HMM, in nats (our own):

        cost = 0.25 effort - ln(strength in this position * strength in all positions) / 2

    A strength is the beta posterior's mean for the chance that the unit draws the answer that its
    HMM describes. The evidence is the model's, and that of the verdicts in ``units``. Effort counts
    because, of two units that one caregiver answers alike, the plainer is likelier to suit others.
    """
    confirmed, refuted = model.confirmed.copy(), model.refuted.copy()
    for unit in units:
        confirmed[model.units == unit.action] += unit.confirmed
        refuted[model.units == unit.action] += unit.refuted
    same = np.unique(model.units, return_inverse=True)[1]
    successes, failures = np.bincount(same, confirmed), np.bincount(same, refuted)
    here = posterior_mean(confirmed, confirmed + refuted)
    anywhere = posterior_mean(successes, successes + failures)[same]
    own = np.array([efforts[unit] for unit in model.units.tolist()], np.float32)
    return np.asarray(_NATS_OF_EFFORT * own - np.log(here * anywhere) / 2)
