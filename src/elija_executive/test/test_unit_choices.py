"""How the executive chooses among units, on cases with known answers."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest

from elija_core.acoustics import STATES, AcousticModel, Fit
from elija_core.memory import Action, Unit
from elija_core.motor import MotorPattern, MotorSpace, Role
from elija_executive.units.babbles import babbles
from elija_executive.units.priors import prior_costs
from elija_executive.units.selection import select_units


def model_of(units, positions, confirmed, refuted):
    whose = np.array([units, positions], np.int32)
    evidence = np.array([confirmed, refuted], np.float32)
    means = np.zeros((STATES * len(units), 1), np.float32)
    return AcousticModel("any", (), means[0], *whose, means, *evidence)


def test_a_prior_cost_is_effort_and_the_log_of_two_strengths():
    model = model_of([4, 4, 9], [0, 2, 0], [6, 0, 0], [0, 0, 0])
    here, anywhere = np.array([7 / 8, 1 / 2, 1 / 2]), np.array([7 / 8, 7 / 8, 1 / 2])
    expected = np.array([0, 0, 0.5]) - np.log(here * anywhere) / 2
    assert prior_costs(model, {4: 0, 9: 2}) == pytest.approx(expected)


def test_verdicts_move_a_unit_in_all_its_positions():
    model, efforts = model_of([4, 4, 9, 10], [0, 2, 0, 0], [3] * 4, [1] * 4), {4: 1, 9: 1, 10: 1}
    after = prior_costs(model, efforts, [Unit(4, 0, 10), Unit(9, 10, 0)])
    assert np.sign(after - prior_costs(model, efforts)).tolist() == [1, 1, -1, 0]


@pytest.mark.parametrize(("dearer", "kept"), [(0, [11, 12]), (1, [10, 12])])
def test_one_unit_is_kept_for_each_of_her_sounds_however_rare(dearer, kept):
    """10 and 11 draw one sound, and 12 draws another, which the caregiver has said but once."""
    hmms = np.array([0] * 9 + [1] * 9 + [2], np.int32)
    distances = np.array([[3, 3, 90]] * 18 + [[90, 90, 3]], np.float32)
    model = model_of([10, 11, 12], [0] * 3, [1] * 3, [1] * 3)
    fit = Fit(model, hmms, np.ones_like(hmms), distances, np.ones(19, np.float32))
    assert select_units(fit, 0.5 * (np.arange(3) == dearer), [10, 11, 12], 2) == kept


def test_every_unit_gets_its_turn_at_each_end_of_a_babble():
    flat = np.zeros(2, np.float32)
    space = MotorSpace("any", ("jaw", "pitch"), (Role.ARTICULATOR, Role.PITCH), flat, flat)
    units = [
        Action(id_, shape, MotorPattern.of([id_ / 10, 0], 0.1), (), 0, True)
        for id_, shape in enumerate("VVCFN")
    ]
    rows = list(islice(babbles(units, ["CVC"], 0, space, np.random.default_rng(0), 50), 12))
    first, middle, last = map(Counter, zip(*(row.parts for row in rows), strict=True))
    assert first == last == {2: 4, 3: 4, 4: 4} and middle == {0: 6, 1: 6}
    assert [row.id for row in rows] == list(range(50, 62))
    assert rows[0].pattern.targets[:, 0] == pytest.approx(np.divide(rows[0].parts, 10))
