from functools import partial

import numpy as np
import pytest

from benchmarks.hearing import rooms, trials
from benchmarks.hearing.mfcc import MfccRecogniser
from elija_core.sound import Sound
from elija_perception.core import Ear

TONE = Sound(np.sin(np.arange(8_000, dtype=np.float32)), 8_000)


def test_pink_noise_has_equal_power_in_each_octave():
    power = np.abs(np.fft.rfft(rooms.pink(2**16, 8_000, np.random.default_rng(0)))) ** 2
    assert power[1_000:2_000].sum() == pytest.approx(power[16_000:32_000].sum(), rel=0.1)


def test_a_degraded_sound_has_its_tail_and_noise_10_db_down():
    def offset(count, rate_hz, rng):
        return np.ones(count)

    samples = rooms.degraded(TONE, offset, np.random.default_rng(0)).samples
    assert len(samples) == 8_800
    assert samples.var() / samples.mean() ** 2 == pytest.approx(10, rel=0.01)


def test_joined_words_have_no_pause():
    padded = Sound(np.pad(TONE.samples, 800), 8_000)
    np.testing.assert_array_equal(rooms.joined([padded, padded]).samples, np.tile(TONE.samples, 2))


@pytest.fixture(scope="module")
def digits(shared):
    speech = shared / "speech"
    return [trials.digits(speech, speaker) for speaker in trials.speakers(speech)]


def share(outcomes):
    return np.mean([outcome for own in outcomes for outcome in own])


def test_one_shot_digits_meet_their_targets(digits):
    ear = Ear(Ear.Settings())
    room = partial(rooms.degraded, noise=rooms.pink, rng=np.random.default_rng(1))
    degraded = [quiz.through(room) for quiz in digits]
    assert share(quiz.recognised(ear) for quiz in digits) >= 0.97
    assert share(quiz.recognised(ear) for quiz in degraded) >= 0.92
    assert share(quiz.recognised(MfccRecogniser()) for quiz in degraded) < 0.6


def test_joined_digits_meet_their_target(digits):
    ear, rng = Ear(Ear.Settings()), np.random.default_rng(1)
    assert share(trials.strings(quiz, rng).parsed(ear) for quiz in digits) >= 0.85


def test_the_segmenter_meets_its_targets(digits):
    rng = np.random.default_rng(1)
    found, false, minutes = zip(
        *(trials.segmented(q, rooms.pink, rng) for q in digits), strict=True
    )
    assert share(found) >= 0.97
    assert sum(false) < sum(minutes)
