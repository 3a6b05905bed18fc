"""Whatever a microphone publishes, Elija hears it rightly or says why it can't."""

import io
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from elija_body.intake.core import INFO_WAIT_S, NO_MICROPHONE, Intake, IntakeSettings
from elija_body.intake.formats import SAMPLE_FORMATS, Format


def chirp(rate_hz, seconds=1.0):
    """Silence for the first 0.3 s of each second, then a glide."""
    t = np.arange(round(seconds * rate_hz)) / rate_hz % 1
    return 0.2 * np.sin(2 * np.pi * (300 + 400 * t) * t) * np.clip((t - 0.3) * 20, 0, 1)


def encoded(frames, stream):
    file = io.BytesIO()
    subtype, order = SAMPLE_FORMATS[stream.sample_format][0], stream.sample_format[-2:]
    soundfile.write(
        file, frames, stream.rate_hz, subtype, "BIG" if order == "BE" else "LITTLE", "RAW"
    )
    return file.getvalue()


def mp3(samples):
    file = io.BytesIO()
    soundfile.write(file, samples, 16_000, format="MP3")
    return file.getvalue()


class Microphone:
    """Feeds an intake in 50 ms pieces, on a clock of its own."""

    def __init__(self, **settings):
        self.now_s, self.heard = 0.0, np.zeros(0, np.float32)
        self.intake = Intake(IntakeSettings(**settings), clock=lambda: self.now_s)

    def send(self, data, seconds):
        for start, end in pairwise(np.linspace(0, len(data), round(20 * seconds) + 1, dtype=int)):
            self.now_s += 0.05
            self.intake.watch()
            self.heard = np.append(self.heard, self.intake.feed(data[start:end]).samples)

    def has_heard_the_chirp(self, seconds=1):
        assert 0.9 * seconds < len(self.heard) / 16_000 <= seconds
        error = self.heard - chirp(16_000, seconds)[: len(self.heard)]
        return np.quantile(np.abs(error), 0.99) < 0.02 and not self.intake.trouble


@given(
    st.sampled_from([8000, 16_000, 22_050, 44_100, 48_000]),
    st.integers(1, 3),
    st.sampled_from(sorted(SAMPLE_FORMATS)),
)
def test_any_pcm_cut_anywhere_is_heard_as_the_same_sound(rate_hz, channels, sample_format):
    stream, microphone = Format(rate_hz, channels, sample_format), Microphone()
    microphone.intake.describe(stream)
    microphone.send(encoded(np.tile(chirp(rate_hz)[:, None], channels), stream), 0.95)
    assert microphone.has_heard_the_chirp()


@pytest.mark.parametrize("others", [0, 0.002, 0.05])
@pytest.mark.parametrize("settings", [{}, {"channel": 4}])
def test_the_useful_channel_of_an_array_is_the_one_heard(others, settings):
    frames = np.random.default_rng(0).normal(0, others, (48_000, 6))
    frames[:, 4] = chirp(48_000) + np.random.default_rng(1).normal(0, 0.001, 48_000)
    stream, microphone = Format(48_000, 6), Microphone(**settings)
    microphone.intake.describe(stream)
    microphone.send(encoded(frames, stream), 1)
    error = microphone.heard - chirp(16_000)[: len(microphone.heard)]
    assert np.abs(error[5200:]).max() < 0.01


def test_what_came_before_a_late_audio_info_is_heard():
    stream, microphone = Format(44_100, 2), Microphone()
    data = encoded(np.tile(chirp(44_100, 5)[:, None], 2), stream)
    microphone.send(data[: 4 * len(data) // 5], 4)
    assert not len(microphone.heard) and "audio_info" in microphone.intake.trouble
    microphone.intake.describe(stream)
    microphone.send(data[4 * len(data) // 5 :], 1)
    assert microphone.has_heard_the_chirp(5)


def test_with_no_audio_info_the_usual_format_is_heard_and_another_must_be_given():
    seconds, other = INFO_WAIT_S + 1, encoded(chirp(48_000, INFO_WAIT_S + 1), Format(48_000, 1))
    usual, unknown, told = Microphone(), Microphone(), Microphone(rate_hz=48_000)
    usual.send(encoded(chirp(16_000, seconds), Format(16_000, 1)), seconds)
    unknown.send(other, seconds)
    told.send(other, seconds)
    assert usual.has_heard_the_chirp(seconds) and told.has_heard_the_chirp(seconds)
    assert not len(unknown.heard) and "intake.rate_hz" in unknown.intake.trouble


@pytest.mark.parametrize("info", [Format(16_000, 1, coding="mp3"), Format(16_000, 1), None])
def test_mp3_is_named_and_never_heard_and_pcm_may_follow(info):
    microphone = Microphone()
    if info:
        microphone.intake.describe(info)
    microphone.send(mp3(chirp(16_000, 8) + np.random.default_rng(0).normal(0, 0.01, 128_000)), 8)
    assert not len(microphone.heard)
    assert "mp3" in microphone.intake.trouble and "format:=wave" in microphone.intake.trouble
    microphone.now_s += 3
    microphone.intake.watch()
    microphone.intake.describe(Format(16_000, 1))
    microphone.send(encoded(chirp(16_000), Format(16_000, 1)), 1)
    assert microphone.has_heard_the_chirp()


@pytest.mark.parametrize(
    ("stream", "reason"),
    [
        (Format(16_000, 1, "S24_32LE"), "'S24_32LE' samples"),
        (Format(0, 0), "0 channels at 0 Hz"),
        (Format(16_000, 2), "intake.channel is 2"),
    ],
)
def test_a_format_that_cannot_be_heard_is_named(stream, reason):
    microphone = Microphone(channel=2)
    microphone.intake.describe(stream)
    microphone.send(bytes(64_000), 1)
    assert reason in microphone.intake.trouble and not len(microphone.heard)


def test_a_stream_that_stops_is_noticed():
    microphone = Microphone(rate_hz=16_000)
    microphone.send(bytes(32_000), 1)
    assert not microphone.intake.trouble
    microphone.now_s += 2
    microphone.intake.watch()
    assert microphone.intake.trouble == NO_MICROPHONE


@pytest.mark.parametrize("gains", [[1, -1], [0, 1]], ids=str)
def test_a_channel_that_is_inverted_or_unused_takes_nothing_from_the_sound(gains):
    stream, microphone = Format(16_000, 2), Microphone()
    microphone.intake.describe(stream)
    microphone.send(encoded(np.outer(chirp(16_000), gains), stream), 1)
    assert microphone.has_heard_the_chirp()
