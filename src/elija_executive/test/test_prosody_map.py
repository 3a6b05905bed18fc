"""The map from the caregiver's prosody to Elija's."""

import numpy as np
import pytest

from elija_core.memory import Action
from elija_core.motor import MotorPattern, MotorSpace, Role
from elija_executive.units.prosody import accented, fitted, random_accents
from elija_executive.units.syllables import concatenate_units, diphthong, postures_of

ROLES = Role.ARTICULATOR, Role.VOICING, Role.PITCH
SPACE = MotorSpace("test", ("jaw", "voicing", "pitch"), ROLES, np.float32([0, 0.5, 0]), np.ones(3))
STOP, OPEN, CLOSE = (
    Action(id_, shape, MotorPattern.of([jaw, 0.5, 0], 0.1), (), 0, True)
    for id_, (shape, jaw) in enumerate([("C", 1), ("V", -1), ("V", 0.5)])
)


def plain(units):
    return concatenate_units(9, units, postures_of(units), [0.2] * len(units), SPACE)


def test_an_accent_that_is_said_back_is_made_in_full_and_one_that_is_ignored_is_not():
    random = np.random.default_rng(0)
    made = random.normal(size=(2000, 4)).astype(np.float32)
    heard = np.column_stack([np.sign(made[:, 0] + random.normal(size=2000)), random.random(2000)])
    spreads = (heard @ fitted(heard, made)).std(axis=0)
    assert spreads[0] == pytest.approx(1, abs=0.2) and spreads[1:].max() < 0.1


@pytest.mark.parametrize("seed", range(20))
def test_accents_move_no_articulator_and_keep_the_voice_on(seed):
    random = np.random.default_rng(seed)
    choices = [STOP, OPEN, CLOSE, diphthong(OPEN, CLOSE)]
    units = [choices[at] for at in random.permutation([1, *random.integers(4, size=4)])]
    before = plain(units)
    after = accented(before, units, 3 * random_accents(before.shape.count("V"), random), SPACE)
    jaws = [each.pattern.targets[:, 0] for each in (before, after)]
    first, second = (jaw[np.r_[True, np.diff(jaw) != 0]].tolist() for jaw in jaws)
    assert first == second and after.pattern.targets[:, 1].min() >= 0


def test_a_rise_is_made_within_the_last_nucleus_and_goes_on_through_the_coda():
    units = [STOP, OPEN, STOP]
    rising = accented(plain(units), units, np.float32([[0, 0, 0, 1.5]]), SPACE).pattern
    assert rising.durations_s.tolist() == pytest.approx([0.2, 0.1, 0.1, 0.2])
    assert rising.targets[2:, 2].min() > rising.targets[1, 2] + 0.8
