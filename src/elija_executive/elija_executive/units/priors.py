"""The prior cost of each unit in each position: what counts against it before a word is heard."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import NUCLEUS, AcousticModel
from elija_core.memory import Action, Unit
from elija_core.motor import MotorSpace
from elija_core.sound import Ints
from elija_executive.evidence import posterior_mean

_NATS_OF_EFFORT = 0.25
_EFFORT_OF_NUCLEI = 0.3


def effort(unit: Action, space: MotorSpace) -> float:
    """The sum over articulators of weight |target - rest|, times 0.3 in a nucleus (our own)."""
    distance = float(np.abs(unit.pattern.targets[0] - space.rest) @ space.articulator_effort)
    return round(distance * (_EFFORT_OF_NUCLEI if unit.shape == NUCLEUS else 1), 4)


def strengths(model: AcousticModel, groups: Ints) -> NDArray[np.float64]:
    """For each HMM (hmms,), the strength of all the HMMs in its group together."""
    rows = np.unique(groups, return_inverse=True)[1]
    confirmed, refuted = (np.bincount(rows, each) for each in (model.confirmed, model.refuted))
    return np.asarray(posterior_mean(confirmed, confirmed + refuted)[rows], float)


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
    here = posterior_mean(confirmed, confirmed + refuted)
    anywhere = strengths(replace(model, confirmed=confirmed, refuted=refuted), model.units)
    own = np.array([efforts[unit] for unit in model.units.tolist()], np.float32)
    return np.asarray(_NATS_OF_EFFORT * own - np.log(here * anywhere) / 2)
