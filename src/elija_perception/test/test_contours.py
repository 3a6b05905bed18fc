"""The pitch that Elija hears."""

import numpy as np
import pytest

from elija_core.sound import Sound
from elija_perception.units.prosody import contours

TIMES_S = np.arange(50, dtype=np.float32) / 100


def buzz(hz, seed=0):
    phase = 2 * np.pi * hz.cumsum() / 16_000
    noise = np.random.default_rng(seed).normal(0, 0.01, len(hz))
    return Sound(np.float32(sum(0.1 * np.sin(k * phase) / k for k in range(1, 7)) + noise), 16_000)


@pytest.mark.parametrize("hz", [90, 140, 220, 380])
@pytest.mark.parametrize("semitones", [-5, 0, 5])
def test_a_glide_is_the_same_in_any_voice(hz, semitones):
    glide = np.linspace(-semitones / 2, semitones / 2, 8000)
    heard = contours(buzz(hz * 2 ** (glide / 12)), TIMES_S)
    assert heard.semitones[3:-3] == pytest.approx(glide[::160][3:-3], abs=0.4)
    assert heard.rise == pytest.approx(0.29 * semitones, abs=0.4)


@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_and_noise_have_no_pitch(level):
    heard = contours(
        Sound(np.float32(np.random.default_rng(0).normal(0, level, 8000)), 16_000), TIMES_S
    )
    assert np.isnan(heard.semitones).all() and heard.rise == 0
