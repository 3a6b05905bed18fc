import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_core.sound import Sound
from elija_core.trimming import utterances

RATE = 16_000


def recording(*parts, seconds=5, seed=0):
    """Each part is a start, a length, a level and a frequency; over hiss, hum and a DC offset."""
    times = np.arange(seconds * RATE) / RATE
    samples = 0.02 + 0.02 * np.sin(2 * np.pi * 50 * times)
    samples += np.random.default_rng(seed).normal(0, 3e-4, len(times))
    for start, length, level, hz in parts:
        samples += (
            level * np.sin(2 * np.pi * hz * times) * (abs(times - start - length / 2) < length / 2)
        )
    return Sound(samples.astype(np.float32), RATE)


def lengths(sound):
    return [each.seconds for each in utterances(sound)]


@given(st.floats(0.25, 1.1), st.integers(0, 99))
def test_syllables_that_are_said_apart_are_one_utterance_with_a_short_pause(pause, seed):
    found = lengths(recording((1, 0.3, 0.5, 600), (1.3 + pause, 0.3, 0.1, 600), seed=seed))
    assert found == pytest.approx([0.85], abs=0.06)


def test_a_long_pause_parts_two_and_a_click_is_none():
    found = lengths(recording((0.3, 0.005, 0.9, 2000), (1, 0.3, 0.5, 600), (3, 0.5, 0.5, 600)))
    assert found == pytest.approx([0.42, 0.62], abs=0.03)


def test_a_fricative_that_is_fainter_than_the_hum_is_kept():
    found = lengths(recording((0.8, 0.2, 0.005, 5000), (1, 0.3, 0.5, 600)))
    assert found == pytest.approx([0.62], abs=0.03)


@pytest.mark.parametrize("seconds", [0.001, 0.03, 0.4])
def test_a_recording_that_is_all_sound_is_kept_whole(seconds):
    tone = np.sin(np.arange(round(seconds * RATE), dtype=np.float32) * 0.3)
    assert lengths(Sound(tone, RATE)) == pytest.approx([seconds], abs=0.01)


def test_silence_has_no_utterance():
    assert lengths(Sound(np.zeros(RATE, np.float32), RATE)) == []
