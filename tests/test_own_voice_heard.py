"""Elija's real voice, through a room, into the real segmenter."""

import numpy as np
import pytest
from scipy.signal import fftconvolve

from elija_body.intake.own_voice import OwnVoice
from elija_core.audio_files import resample
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_perception.core import Ear, EarSettings
from elija_synth.core import MaedaSynthesiser, SynthSettings

RATE = 16_000


def vowels(seed, **settings):
    synth, random = MaedaSynthesiser(SynthSettings(**settings)), np.random.default_rng(seed)
    targets = np.tile(synth.motor_space().rest, (6, 2, 1))
    targets[..., :4] = random.uniform(-0.5, 0.5, (6, 2, 4))
    utterances = synth.render([MotorPattern.of(each, 0.2) for each in targets])
    return [resample(each.sound, RATE).samples for each in utterances]


@pytest.mark.parametrize(
    "paths",
    [{}, {0.0: 1}, {0.15: 0.05}, {0.4: 2}, {0.65: 1}, {0.05: 1, 0.45: 0.2}],
    ids=str,
)
def test_only_the_caregivers_answers_are_heard_whatever_the_echo(paths):
    random, guard, ear = np.random.default_rng(0), OwnVoice(0.8), Ear(EarSettings())
    tail = random.normal(0, 0.03, RATE // 2) * np.logspace(0, -3, RATE // 2)
    tail[0] = 1

    def segments_in(air):
        air = (air + random.normal(0, 0.001, len(air))).astype(np.float32)
        passed = [guard.feed(block) for block in np.split(air, len(air) // 800)]
        return [s for block in passed if len(block) for s in ear.feed(Sound(block, RATE)).segments]

    segments_in(np.zeros(3 * RATE))
    for turn, (voice, answer) in enumerate(zip(vowels(0), vowels(1, f0_hz=190), strict=True)):
        air, echo = np.zeros(3 * RATE), fftconvolve(voice, tail)
        for delay_s, gain in paths.items():
            air[round(delay_s * RATE) :][: len(echo)] += gain * echo
        answer_at = len(voice) + round((max([0, *paths]) + 0.25) * RATE)
        air[answer_at:][: len(answer)] += answer * (turn % 2)
        guard.speak(voice)
        starts = [segment.start_s - 3 * (turn + 1) for segment in segments_in(air)]
        assert starts == pytest.approx([answer_at / RATE] * (turn % 2), abs=0.13)


def test_an_echo_that_a_stall_has_made_late_is_still_kept_out():
    random, guard = np.random.default_rng(0), OwnVoice(0.8)
    guard.feed(random.normal(0, 0.001, RATE).astype(np.float32))
    for voice, delay_s in zip(vowels(0), (0.4, 1.6, 0.4, 2.0, 1.2, 0.4), strict=True):
        air = random.normal(0, 0.001, 4 * RATE).astype(np.float32)
        air[round(delay_s * RATE) :][: len(voice)] += voice
        guard.speak(voice)
        passed = np.concatenate([guard.feed(block) for block in np.split(air, 80)])
        assert len(passed) == len(air) and np.abs(passed).max() < 0.01
