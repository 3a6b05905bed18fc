"""An echo is found, and an imitation is not taken for one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_body.intake.own_voice import OwnVoice, echo_delay
from elija_core.audio_files import read_sound, resample

RATE = 16_000


def glide(start_hz, end_hz):
    """Half a second of a voice's harmonics."""
    phase = 2 * np.pi * np.cumsum(np.linspace(start_hz, end_hz, RATE // 2)) / RATE
    return np.float32(0.05 * sum(np.sin(k * phase) / k for k in range(1, 26)))


def in_a_room(sound, at, seed):
    heard = np.random.default_rng(seed).normal(0, 1e-3, 2 * RATE).astype(np.float32)
    heard[at : at + len(sound)] += sound[: len(heard) - at]
    return heard


@given(st.integers(0, RATE), st.floats(0.1, 2), st.integers(0, 99))
def test_an_echo_is_found_at_its_delay(at, gain, seed):
    voice = glide(300, 220)
    assert echo_delay(voice, in_a_room(gain * voice, at, seed)) == at


@pytest.mark.parametrize("caregiver", ["E2", "E3"])
def test_real_answers_are_kept_and_the_echo_before_them_is_not(shared, caregiver):
    guard = OwnVoice(0.8)
    guard.feed(in_a_room(np.zeros(0), 0, 0))
    for path in sorted(shared.glob(f"caregivers/answers/{caregiver}/*.flac"))[:300]:
        voice = resample(read_sound(shared / "caregivers/sounds" / path.name), RATE).samples
        answer = read_sound(path).samples
        answer = answer[max(np.abs(answer).argmax() - 2400, 0) :][:8000]
        voice, answer = (0.3 * each / np.abs(each).max() for each in (voice, answer))
        at = len(voice) + 5600
        air = np.r_[in_a_room(voice, 1600, 1), in_a_room(np.zeros(0), 0, 2)]
        air[at : at + len(answer)] += answer
        guard.speak(voice)
        passed = np.concatenate([guard.feed(block) for block in np.split(air, 40)])
        assert np.abs(passed[: len(voice) + 1600]).max() < 0.01, path
        assert np.abs(passed[at:]).max() > 0.25, path


@given(st.lists(st.tuples(st.integers(0, 5000), st.integers(0, 8000)), max_size=8))
def test_no_sample_is_lost_or_gained(steps):
    random, guard = np.random.default_rng(0), OwnVoice(0.8)
    fed = passed = 0
    for spoken, heard in [*steps, *[(0, RATE)] * 4]:
        guard.speak(random.normal(0, 0.1, spoken).astype(np.float32))
        fed += heard
        passed += len(guard.feed(random.normal(0, 0.01, heard).astype(np.float32)))
    assert passed == fed and not guard.sounding
