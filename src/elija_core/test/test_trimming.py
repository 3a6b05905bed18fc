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


def noise(kind, seconds, seed=0):
    """With an RMS of 1."""
    rng, times = np.random.default_rng(seed), np.arange(round(seconds * RATE)) / RATE
    hz = np.fft.rfftfreq(len(times), 1 / RATE).clip(10)

    def shaped(gains):
        samples = np.fft.irfft(np.fft.rfft(rng.normal(size=len(times))) * gains, len(times))
        return samples / samples.std()

    mains_hz = rng.choice([50, 60])
    hum = sum(np.sin(2 * np.pi * mains_hz * k * times) / k for k in range(1, 9))
    samples = {
        "white": shaped(1),
        "pink": shaped(hz**-0.5),
        "hum": hum + 0.05 * shaped(1),
        "fan": shaped(1 / (1 + (hz / 700) ** 2)) + np.sin(2 * np.pi * 147 * times),
        "sibilant": shaped(0.03 + (hz > 3500)),
    }[kind]
    return samples / samples.std()


@pytest.mark.parametrize("kind", ["white", "pink", "hum", "fan"])
@given(st.floats(1, 6), st.floats(-80, -15), st.booleans(), st.integers(0, 99))
def test_room_noise_alone_has_no_utterance(kind, seconds, level_db, click, seed):
    samples = noise(kind, seconds, seed)
    samples[8000:8160] += 30 * click * noise("white", 0.01)
    samples = np.r_[np.zeros(100 * seed), samples * 10 ** (level_db / 20)]
    assert utterances(Sound(samples.astype(np.float32), RATE)) == []


@pytest.mark.parametrize("f0_hz", [95, 120, 220])
def test_a_sustained_vowel_that_was_trimmed_close_is_kept_whole(f0_hz):
    times = np.arange(2 * RATE) / RATE
    phase = 2 * np.pi * f0_hz * times + 0.6 * np.sin(2 * np.pi * 3 * times)
    vowel = sum(np.sin(k * phase) / (1 + abs(k * f0_hz - 600) / 100) for k in range(1, 25))
    assert lengths(Sound(np.float32(0.05 * vowel), RATE)) == pytest.approx([2], abs=0.01)


@pytest.mark.parametrize(("kind", "seconds"), [("sibilant", 1.5), ("white", 0.3)])
def test_a_lone_fricative_that_was_trimmed_close_is_kept_whole(kind, seconds):
    sound = Sound(np.float32(0.05 * noise(kind, seconds)), RATE)
    assert lengths(sound) == pytest.approx([seconds], abs=0.01)
