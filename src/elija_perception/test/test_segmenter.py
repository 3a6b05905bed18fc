from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_core.sound import Sound
from elija_perception.segmenter import Segmenter, segments_in
from elija_perception.settings import EarSettings

RATE = 16_000
ROOM = 1e-3


def vowel(seconds, level=0.05):
    t = np.arange(round(seconds * RATE)) / RATE
    return level * sum(np.sin(2 * np.pi * 200 * k * t) / k for k in range(1, 16))


def hiss(seconds, level, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * RATE))


def stream(seconds, *events, room=ROOM, seed=1):
    """Room noise, with each (start in seconds, samples) added."""
    samples = hiss(seconds, room, seed)
    for start_s, event in events:
        samples[round(start_s * RATE) :][: len(event)] += event
    return samples.astype(np.float32)


def spans(samples, cuts=(), **settings):
    blocks = [Sound(block, RATE) for block in np.split(samples, sorted(cuts))]
    found = list(segments_in(blocks, EarSettings(**settings)))
    for segment in found:
        own = samples[round(segment.start_s * RATE) : round(segment.end_s * RATE)]
        np.testing.assert_array_equal(segment.sound.samples, own)
    return [(segment.start_s, segment.end_s) for segment in found]


def around(start_s, end_s):
    """A sound's bounds, with a segment's margins."""
    return pytest.approx((start_s - 0.06, end_s + 0.08), abs=0.035)


TWO_WORDS = stream(5, (0.5, vowel(0.3)), (3, vowel(0.5)))


def test_words_are_found_during_and_after_calibration():
    assert spans(TWO_WORDS) == [around(0.5, 0.8), around(3, 3.5)]


@given(st.lists(st.integers(0, len(TWO_WORDS)), max_size=40))
def test_segments_do_not_depend_on_the_blocks(cuts):
    assert spans(TWO_WORDS, cuts) == spans(TWO_WORDS)


def test_it_reports_speech_before_the_segment_closes():
    segmenter = Segmenter(EarSettings())
    reports = [segmenter.feed(part) for part in np.split(TWO_WORDS, [2 * RATE, 52_000])]
    assert [(heard.until_s, heard.speaking, len(heard.segments)) for heard in reports] == [
        (2, False, 1),
        (3.25, True, 0),
        (5, False, 1),
    ]


def test_weak_fricatives_at_both_ends_are_kept():
    word = np.r_[hiss(0.2, 1.3 * ROOM, 2), vowel(0.2), hiss(0.2, 1.3 * ROOM, 3)]
    assert spans(stream(4, (2, word))) == [around(2, 2.6)]


def test_a_word_is_not_split_at_a_closure_and_keeps_its_final_burst():
    closure = np.zeros(round(0.18 * RATE))
    word = np.r_[vowel(0.2), closure, vowel(0.2), closure, hiss(0.03, 0.01)]
    assert spans(stream(4, (2, word))) == [around(2, 2.79)]


def test_clicks_are_ignored():
    knock = hiss(0.1, 0.3) * np.exp(-np.arange(1600) / 200)
    assert spans(stream(6, (2, np.ones(1)), (3, knock), (4, hiss(0.02, 0.3)))) == []


def test_ticking_does_not_join_two_words():
    ticks = [(t, hiss(0.02, 0.01)) for t in np.arange(2, 5, 0.15)]
    assert len(spans(stream(6, (2, vowel(0.3)), (4, vowel(0.3)), *ticks))) == 2


def test_a_faint_breath_after_a_word_is_no_word():
    assert spans(stream(4, (2, vowel(0.3, 0.2)), (2.7, hiss(0.2, 4 * ROOM)))) == [around(2, 2.3)]


def test_a_long_sound_is_cut_at_the_limit_and_none_is_lost():
    found = spans(stream(6, (2, vowel(2.5))), longest_s=1)
    assert (found[0][0], found[-1][1]) == around(2, 4.5)
    assert all(end - start <= 1 for start, end in found)
    assert all(first[1] == second[0] for first, second in pairwise(found))


@pytest.mark.parametrize("louder", [1.5, 4, 30])
def test_a_fan_that_comes_on_is_not_speech(louder):
    samples = stream(14, (3, hiss(11, louder * ROOM, 2)), (11, vowel(0.4, 0.2)))
    assert spans(samples) == [around(11, 11.4)]
    assert spans(samples, noise_floor="calibrated") != [around(11, 11.4)]


def test_soft_speech_is_heard_once_the_fan_stops():
    samples = stream(9, (0, hiss(3, 30 * ROOM, 2)), (7, vowel(0.4, 0.003)))
    assert spans(samples) == [around(7, 7.4)]
    assert spans(samples, noise_floor="calibrated") == []


@pytest.mark.parametrize("seed", range(3))
def test_in_a_steady_room_a_turn_is_heard_alike_whatever_came_before(seed):
    """A resumed lesson rests on this. Slow fades put each bound where the floor decides it."""
    rng = np.random.default_rng(seed)

    def turn(index):
        word = vowel(rng.uniform(0.3, 2.5))
        word *= 10 ** (-3 * np.linspace(-1, 1, len(word)) ** 8)
        return stream(round(len(word) / RATE + 0.55, 2), (0.15, word), seed=100 + index)

    calibration, turns = stream(2, seed=seed), [turn(index) for index in range(25)]

    def heard(turns):
        segmenter = Segmenter(EarSettings())
        segmenter.feed(calibration)
        return [[s.sound.samples.tobytes() for s in segmenter.feed(t).segments] for t in turns]

    unbroken = heard(turns)
    assert [len(segments) for segments in unbroken] == [1] * len(turns)
    assert unbroken == [heard([turn])[0] for turn in turns]


@pytest.mark.parametrize(
    "change", [lambda x: x + 0.4, lambda x: x * 0.01, lambda x: (x * 100).clip(-1, 1)]
)
def test_offset_gain_and_clipping_do_not_move_a_segment(change):
    assert spans(change(stream(4, (2, vowel(0.4, 0.01))))) == [around(2, 2.4)]


def test_a_clip_with_no_room_around_the_word():
    word = vowel(0.3) * np.hanning(9600)[2400:7200] ** 2
    assert spans(word.astype(np.float32)) == [pytest.approx((0, 0.3))]


@pytest.mark.parametrize("seconds", [0, 0.005, 0.1, 0.3, 1, 30])
def test_noise_alone_has_no_segment(seconds):
    assert spans(stream(seconds)) == []


def test_digital_silence_around_a_word():
    assert spans(stream(4, (2, vowel(0.4)), room=0)) == [around(2, 2.4)]


def test_nan_is_refused_and_the_stream_goes_on():
    segmenter = Segmenter(EarSettings())
    with pytest.raises(ValueError, match="NaN"):
        segmenter.feed(np.float32([np.nan]))
    assert len(segmenter.feed(TWO_WORDS).segments) == 2


WORDS = stream(12, *[(start_s, vowel(0.4)) for start_s in (2, 4, 7, 10)])


def muted(samples, at_s, seconds):
    return np.insert(samples, round(at_s * RATE), np.zeros(round(seconds * RATE)))


def with_automatic_gain(samples, db_a_second, start_db):
    """Up to 18 dB more between words. It falls at once when a word comes."""
    gain_db, gains_db = start_db, []
    for hop in samples.reshape(-1, 160):
        gain_db = min(gain_db + db_a_second / 100, 18, -30 - 20 * np.log10(hop.std()))
        gains_db.append(gain_db)
    return np.float32(samples * 10 ** (np.repeat(gains_db, 160) / 20))


@pytest.mark.parametrize("noise_floor", ["tracked", "calibrated"])
@given(st.sampled_from([0, 0.7, 3, 5.5]), st.integers(2, 700).map(lambda frames: frames / 100))
def test_digital_silence_at_the_start_or_later_only_delays_words(noise_floor, at_s, seconds):
    starts = [start_s + seconds * (start_s > at_s) for start_s in (2, 4, 7, 10)]
    found = spans(muted(WORDS, at_s, seconds), noise_floor=noise_floor)
    assert found == [around(start_s, start_s + 0.4) for start_s in starts]


@pytest.mark.parametrize("start_db", [0, 18])
@pytest.mark.parametrize("db_a_second", [4, 10, 25])
def test_automatic_gain_does_not_move_a_segment(db_a_second, start_db):
    found = spans(with_automatic_gain(WORDS, db_a_second, start_db))
    assert found == [around(start_s, start_s + 0.4) for start_s in (2, 4, 7, 10)]


@given(st.lists(st.integers(0, len(WORDS)), max_size=60))
def test_with_mutes_and_automatic_gain_segments_do_not_depend_on_the_blocks(cuts):
    samples = muted(muted(with_automatic_gain(WORDS, 10, 0), 5.5, 1), 0, 0.7)
    assert spans(samples, cuts) == spans(samples)


def test_words_through_a_noise_gate_are_heard_however_long():
    long = vowel(2.5) - 0.8 * 0.05 * np.sin(2 * np.pi * 200 * np.arange(40_000) / RATE)
    samples = stream(8, (1, vowel(0.3)), (2, long), (6, vowel(0.3)), room=0)
    assert spans(samples) == [around(1, 1.3), around(2, 4.5), around(6, 6.3)]
