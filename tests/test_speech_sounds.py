"""What a phonetician would measure in the default voice."""

from itertools import permutations

import numpy as np
import parselmouth
import pytest
from scipy import signal

from benchmarks.ceiling import pattern_of, postures, word_patterns
from elija_core.motor import MotorPattern
from elija_synth.core import MaedaSynthesiser
from elija_synth.settings import SynthSettings

RATE = 24_000
SYNTH = MaedaSynthesiser(SynthSettings())
SPACE = SYNTH.motor_space()
POSTURES = postures(SPACE)


def say(score):
    return SYNTH.render([pattern_of(score, POSTURES, SPACE)])[0]


def part(utterance, start_s, end_s):
    return utterance.sound.samples[round(start_s * RATE) : round(end_s * RATE)]


def held(sound):
    return part(say(f"aa 100 {sound} 300 aa 100"), 0.17, 0.33)


def decibels(samples, axis=None):
    return 20 * np.log10(samples.std(axis) + 1e-9)


def envelope(samples, kind, hz):
    """The level of a band, every 5 ms."""
    band = signal.sosfilt(signal.butter(6, hz, kind, fs=RATE, output="sos"), samples)
    return decibels(band[: len(band) // 120 * 120].reshape(-1, 120), 1)


def centroid_hz(samples):
    hz, power = signal.welch(samples, RATE)
    return hz @ power / power.sum()


def pitch_hz(samples):
    correlation = signal.correlate(samples, samples)[len(samples) - 1 :]
    return RATE / (40 + correlation[40:130].argmax())


def test_fricatives_differ_by_place():
    s, sh, f, th, vowel = map(held, ["s", "sh", "f", "th", "aa"])
    assert centroid_hz(s) > centroid_hz(sh) + 1500 > 5500
    for strong in (s, sh):
        assert -20 < decibels(strong) - decibels(vowel) < -5
    for weak in (f, th):
        assert -45 < decibels(weak) - decibels(vowel) < -25


def test_a_voiced_fricative_has_both_sources():
    z, s = held("z"), held("s")
    assert envelope(z, "low", 600).mean() > envelope(s, "low", 600).mean() + 20
    assert envelope(z, "high", 5000).mean() > envelope(held("d"), "high", 5000).mean() + 20


def test_friction_needs_pressure_which_an_open_nose_lets_out():
    leaking = POSTURES["s"].copy()
    leaking[SPACE.names.index("nasality")] = 1
    [snort] = SYNTH.render([MotorPattern.of(leaking, 0.3)])
    assert decibels(part(snort, 0.1, 0.25)) < decibels(held("s")) - 10


def voice_onset_ms(stop, vowel):
    """From the end of contact until the low band is loud for good."""
    utterance = say(f"{stop} 110 {vowel} 200")
    release_ms = 10 * np.argmax(utterance.touch.max(axis=1) < 0.99)
    low = envelope(part(utterance, 0, 0.25), "low", 900)
    return 5 * (np.flatnonzero(low < low.max() - 15)[-1] + 1) - release_ms


@pytest.mark.parametrize("vowel", ["aa", "iy", "uw"])
@pytest.mark.parametrize(("voiced", "voiceless"), ["bp", "dt", "gk"])
def test_stops_differ_in_voice_onset_time(voiced, voiceless, vowel):
    assert voice_onset_ms(voiced, vowel) <= 20
    assert 40 <= voice_onset_ms(voiceless, vowel) <= 90


@pytest.mark.parametrize("stop", "ptk")
def test_a_silent_closure_ends_in_a_burst(stop):
    levels = envelope(say(f"{stop} 110 aa 200").sound.samples, "high", 1000)
    closure, burst, aspiration = levels[6:11].max(), levels[11:15].max(), levels[18:21].mean()
    assert closure + 35 < min(aspiration, burst) and aspiration < burst + 6


def test_the_burst_is_higher_at_the_tip_than_at_the_back():
    t, k = (centroid_hz(part(say(f"{stop} 110 aa 200"), 0.055, 0.075)) for stop in "tk")
    assert t > k + 2000


@pytest.mark.parametrize(("nasal", "stop"), [("m", "b"), ("n", "d"), ("ng", "g")])
def test_a_nasal_murmurs(nasal, stop):
    murmur = held(nasal)
    assert centroid_hz(murmur) < 600
    assert decibels(held(stop)) + 10 < decibels(murmur) < decibels(held("aa")) - 5


def test_the_shut_mouth_gives_a_nasal_an_antiresonance_that_rises_as_it_shortens():
    def notches_hz(nasal):
        gain = 20 * np.log10(SYNTH.response(POSTURES[nasal]).gain[:6000])
        return signal.find_peaks(-gain, prominence=40)[0]

    assert 1200 < notches_hz("m")[0] < 2000 < notches_hz("n")[0] < 3500
    assert not notches_hz("ng").size


@pytest.mark.parametrize("vowel", ["aa", "iy", "uw"])
@pytest.mark.parametrize(("sound", "place"), [("b", 5), ("m", 5), ("t", 4), ("n", 4), ("g", 1)])
def test_touch_gives_the_place_of_contact(sound, place, vowel):
    touch = say(f"{vowel} 200 {sound} 150 {vowel} 200").touch
    assert touch[28, place] > 0.99
    assert np.abs(np.flatnonzero(touch[28] > 0.99) - place).max() <= 1
    assert touch[[5, 50]].max() < 0.5


def test_the_outline_shuts_when_the_lips_touch():
    pattern = pattern_of("aa 150 b 100 aa 150", POSTURES, SPACE)
    outlines, [utterance] = SYNTH.outlines(pattern), SYNTH.render([pattern])
    gap = outlines[:, 1, -1, 1] - outlines[:, 0, -1, 1]
    assert 5 < (gap == 0).sum() < 12
    assert np.array_equal(gap == 0, utterance.touch[:, -1] > 0.99)


def test_a_closure_anticipates_its_vowel():
    def tongue(vowel):
        return SYNTH.outlines(pattern_of(f"b 100 {vowel} 200", POSTURES, SPACE))[5, 0, 5:25]

    target = SYNTH.shape(POSTURES["iy"]).inner_cm[5:25]
    assert np.abs(tongue("iy") - target).mean() < 0.4 * np.abs(tongue("aa") - target).mean()


@pytest.mark.parametrize("sounds", list(permutations(["aa", "iy", "uw", "r"], 2)))
def test_a_join_of_vowels_makes_no_click(sounds):
    samples = say("{} 250 {} 250".format(*sounds)).sound.samples
    levels = envelope(samples, "high", 9000)
    assert levels[38:62].max() < max(levels[10:35].max(), levels[70:90].max()) + 10
    assert np.abs(samples[:12]).max() < 0.01
    assert np.abs(samples[-120:]).max() < 0.01


@pytest.mark.parametrize("sound", ["m", "n", "ng", "l", "w"])
def test_a_sonorant_comes_and_goes_without_a_click(sound):
    samples = say(f"aa 150 {sound} 100 aa 150").sound.samples
    assert envelope(samples, "high", 9000).max() < decibels(held("aa")) - 30


def test_pitch_declines_by_the_papers_rate():
    [vowel] = SYNTH.render([MotorPattern.of(POSTURES["aa"], 1)])
    for at_s in (0.3, 0.6, 0.9):
        expected = SynthSettings().f0_hz * 2 ** (-0.375 * at_s)
        assert pitch_hz(part(vowel, at_s - 0.04, at_s + 0.04)) == pytest.approx(expected, rel=0.025)


def test_a_first_vowel_begins_with_a_glottal_onset():
    [vowel] = SYNTH.render([MotorPattern.of(POSTURES["aa"], 0.4)])
    pitch = parselmouth.Sound(vowel.sound.samples.astype(float), vowel.sound.rate_hz).to_pitch()
    assert pitch.get_value_at_time(0.03) < 0.75 * pitch.get_value_at_time(0.25)


def test_the_default_voice_is_a_childs():
    words = SYNTH.render(list(word_patterns(SPACE).values()))
    frames = np.concatenate([np.resize(w.sound.samples, (len(w.touch) // 4, 960)) for w in words])
    voiced = [frame for frame in frames if frame.std() > 0.03 and centroid_hz(frame) < 2000]
    assert np.median([pitch_hz(frame) for frame in voiced]) > 310
    assert SynthSettings().scale <= 0.8


def test_a_breath_runs_out_only_if_breathing_is_on():
    def fall_db(breathing):
        synth = MaedaSynthesiser(SynthSettings(breathing=breathing))
        [long] = synth.render([MotorPattern.of(POSTURES["aa"], 12)])
        return [decibels(part(long, 1, 1.5)) - decibels(part(long, t, t + 0.5)) for t in (3, 11)]

    assert fall_db(False) == pytest.approx([0, 0], abs=0.5)
    early, late = fall_db(True)
    assert 0 < early < 3 and late > 10
