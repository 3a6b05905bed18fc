"""A headset's zeros and automatic gain, block by block through the intake into the segmenter."""

import numpy as np
import pytest

from elija_body.intake.core import Intake, IntakeSettings
from elija_core.pcm import to_pcm
from elija_core.sound import Sound
from elija_perception.segmenter import Segmenter
from elija_perception.settings import EarSettings

RATE = 16_000


def glide(start_hz, end_hz):
    phase = 2 * np.pi * np.cumsum(np.linspace(start_hz, end_hz, 6400)) / RATE
    return np.float32(0.05 * sum(np.sin(k * phase) / k for k in range(1, 20)))


@pytest.mark.parametrize("echo", [0, 1])
@pytest.mark.parametrize("db_a_second", [5, 10, 25])
def test_only_the_answers_are_heard(db_a_second, echo):
    air = np.random.default_rng(0).normal(0, 1e-3, 36 * RATE)
    voice, turns, answered = glide(330, 260), range(4, 36, 4), [4, 8, 20, 24, 32]
    for at in turns:
        air[at * RATE + 1600 :][:6400] += echo * voice
        air[(at + 1) * RATE :][:6400] += glide(140, 110) * (at in answered)
    air[:11_200], gain_db = 0, 0
    for hop in air.reshape(-1, 160):
        gain_db = min(gain_db + db_a_second / 100, 18, -30 - 20 * np.log10(hop.std() + 1e-9))
        hop *= 10 ** (gain_db / 20)
    intake, segmenter = Intake(IntakeSettings(rate_hz=RATE)), Segmenter(EarSettings())
    starts = []
    for place, block in enumerate(to_pcm(Sound(np.float32(air), RATE)).reshape(-1, 800)):
        if place / 20 in turns:
            intake.speak(Sound(voice, RATE))
        heard = segmenter.feed(intake.feed(block.tobytes()).samples)
        starts += [segment.start_s for segment in heard.segments]
    assert starts == pytest.approx([at + 0.94 for at in answered], abs=0.1)
