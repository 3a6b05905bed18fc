"""The terms of the reward, on the papers' synthesiser."""

import numpy as np
import pytest

from elija_core.motor import MotorPattern
from elija_core.reward import Attention, Impression
from elija_perception.core import Ear
from elija_reward.core import TERMS, Rewarder
from elija_synth.core import MaedaSynthesiser

SYNTH = MaedaSynthesiser(MaedaSynthesiser.Settings(extended=False, threads=1))
SPACE = SYNTH.motor_space()
EVERYTHING = Attention(*np.linspace(1, 3, len(TERMS)))


def rewarder(**settings):
    return Rewarder(Rewarder.Settings(**settings), synth=SYNTH, perception=Ear(Ear.Settings()))


def held(**values):
    posture = [values.get(name, rest) for name, rest in zip(SPACE.names, SPACE.rest, strict=True)]
    return MotorPattern.of(posture, 0.08)


def term(name, *patterns, reward=None):
    return (reward or rewarder()).score(patterns, EVERYTHING).terms[:, TERMS.index(name)]


def test_voice_is_loud_and_low_and_breath_is_high():
    voice, breath = held(), held(voicing=-1)
    for name, order in (("power", 1), ("low_balance", 1), ("high_balance", -1)):
        first, second = term(name, voice, breath)
        assert order * first > order * second


def test_touch_is_felt_where_the_tract_closes():
    scores = rewarder().score([held(), held(lip_height=-1)], Attention(touch=1))
    assert scores.rewards == pytest.approx([0, 1], abs=0.02)
    assert scores.impressions[1, Impression.PLACE] == 1


def test_effort_grows_with_movement_and_voice_and_the_jaw_costs_most():
    rest, apex, jaw = term("articulator_effort", held(), held(apex=-0.5), held(jaw=-0.5))
    assert rest == 0 < apex < jaw
    assert term("voicing_effort", held(voicing=-1), held(voicing=1)) == pytest.approx([0, 1])


@pytest.mark.parametrize("nudges", ["each", "together"])
def test_a_nearly_closed_tract_is_more_sensitive_than_an_open_one(nudges):
    reward = rewarder(nudges=nudges, nudge=0.1)
    narrowing = term(
        "sensitivity", *(held(lip_height=h) for h in np.linspace(0.6, -0.8, 15)), reward=reward
    )
    assert narrowing.max() > 3 * narrowing[0] > 0


@pytest.mark.parametrize("name", ["motor_diversity", "tactile_diversity", "sensory_diversity"])
def test_diversity_is_the_distance_from_the_nearest_find(name):
    reward, first, second = rewarder(), held(), held(lip_height=-1)
    reward.habituate([first], replace=False)
    known, new = term(name, first, second, reward=reward)
    assert known == 0 < new
    reward.habituate([second], replace=False)
    assert not term(name, first, second, reward=reward).any()
    reward.habituate([second], replace=True)
    assert term(name, first, reward=reward) == pytest.approx([new])


def test_reward_is_salience_and_diversity_less_sensitivity_and_effort():
    reward = rewarder()
    reward.habituate([held(lip_height=-1)], replace=True)
    scores = reward.score([held(jaw=-0.4, apex=0.9)], EVERYTHING)
    costs = ("sensitivity", "articulator_effort", "voicing_effort", "stray_touch")
    signed = [getattr(EVERYTHING, name) * (-1 if name in costs else 1) for name in TERMS]
    assert scores.rewards == pytest.approx(scores.terms @ signed, rel=1e-5)


def test_a_score_does_not_depend_on_its_batch():
    random = np.random.default_rng(0)
    patterns = [MotorPattern.of(random.uniform(-1, 1, (1 + n % 2, 10)), 0.05) for n in range(20)]
    together, in_threes = (rewarder(batch=size).score(patterns, EVERYTHING) for size in (512, 3))
    assert (together.terms == in_threes.terms).all()
    assert rewarder().score(patterns[7:8], EVERYTHING).rewards == together.rewards[7]


def test_no_patterns_and_wrong_patterns():
    assert rewarder().score([], EVERYTHING).terms.shape == (0, len(TERMS))
    with pytest.raises(ValueError, match=r"pattern 1 .* expected rows of 10"):
        rewarder().score([held(), MotorPattern.of([0, 0], 0.1)], EVERYTHING)
