"""The tract's geometry and resonances, against Maeda's own program and against closed forms."""

import json

import numpy as np
import pytest

from elija_synth.anatomy import build_anatomy
from elija_synth.core import MaedaSynthesiser
from elija_synth.formants import response_of
from elija_synth.score import BODY_CHANNELS
from elija_synth.settings import SynthSettings

ADULT = SynthSettings(scale=1, extended=False)
NEUTRAL = [0, 0, 0, 0, 0, 0, 0, 0.5, 0, -1]


@pytest.fixture(scope="module")
def cases(shared):
    cases = json.loads((shared / "maeda" / "reference.json").read_bytes())["cases"]
    return [([*np.divide(case["params"], 3), *NEUTRAL[7:]], case) for case in cases]


def test_area_functions_are_maedas(cases):
    synth = MaedaSynthesiser(ADULT)
    assert len(cases) == 40
    for posture, case in cases:
        shape = synth.shape(posture)
        assert shape.areas_cm2 == pytest.approx(case["areas_cm2"], abs=1e-3)
        assert shape.lengths_cm == pytest.approx(case["lengths_cm"], abs=1e-4)


def test_formants_of_the_kernel_are_maedas(cases):
    synth = MaedaSynthesiser(ADULT)
    measured = [(synth.formants_hz(p), case["formants_hz"]) for p, case in cases if case["open"]]
    assert len(measured) == 26
    for ours, theirs in measured:
        assert ours[:3] == pytest.approx(theirs[:3], rel=0.03)


def test_the_neutral_tract_has_its_published_length_and_formants():
    synth = MaedaSynthesiser(ADULT)
    assert synth.shape(NEUTRAL).lengths_cm.sum() == pytest.approx(16.27, abs=0.01)
    assert synth.formants_hz(NEUTRAL) == pytest.approx([454, 1726, 2492, 3635], rel=0.03)


def two_tube_resonances(back_cm2, back_cm, front_cm2, front_cm):
    """The roots of A1 k1 tan(k1 l1) = A2 k2 cot(k2 l2), with soft walls and an end correction."""
    hz = np.arange(100, 4000)

    def wave_number(area):
        mass = 1.5 + 1600**2 / (1.5 * (2 * np.pi * hz) ** 2)
        walls = 0.00114 * 2 * np.sqrt(np.pi * area) / (mass * area)
        return np.emath.sqrt((2 * np.pi * hz / 35000) ** 2 - walls)

    k1, k2 = wave_number(back_cm2), wave_number(front_cm2)
    a, b = k1 * back_cm, k2 * (front_cm + 8 / (3 * np.pi) * np.sqrt(front_cm2 / np.pi))
    balance = back_cm2 * k1 * np.sin(a) * np.sin(b) / k2 - front_cm2 * np.cos(a) * np.cos(b)
    return hz[np.flatnonzero(np.diff(np.sign(balance.real)))]


@pytest.mark.parametrize(("back", "front"), [(4, 4), (2, 2), (1, 7), (8, 1)])
def test_one_tube_and_two_tubes_ring_as_theory_says(back, front):
    areas = [back] * 14 + [front] * 15
    response = response_of(build_anatomy(ADULT), areas, [0.6] * 29, np.zeros(BODY_CHANNELS))
    expected = two_tube_resonances(back, 14 * 0.6, front, 15 * 0.6)
    assert response.formants_hz[:3] == pytest.approx(expected[:3], rel=0.03)


@pytest.mark.parametrize("scale", [0.5, 0.8, 1.2])
def test_a_uniform_scale_divides_the_formants(scale):
    adult = MaedaSynthesiser(ADULT)
    child = MaedaSynthesiser(SynthSettings(scale=scale, extended=False))
    assert child.shape(NEUTRAL).areas_cm2 == pytest.approx(
        scale**2 * adult.shape(NEUTRAL).areas_cm2, rel=1e-5
    )
    expected = np.divide(adult.formants_hz(NEUTRAL)[:3], scale)
    assert child.formants_hz(NEUTRAL)[:3] == pytest.approx(expected, rel=0.05)  # walls don't scale


def test_a_vlam_newborn_has_a_short_pharynx():
    newborn = MaedaSynthesiser(SynthSettings(scale=0.475, growth="vlam", extended=False))
    ratios = newborn.shape(NEUTRAL).lengths_cm / MaedaSynthesiser(ADULT).shape(NEUTRAL).lengths_cm
    assert (ratios[0], ratios[-1]) == pytest.approx((0.3, 0.65), rel=1e-4)
