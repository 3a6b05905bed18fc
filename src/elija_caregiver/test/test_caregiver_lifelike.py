"""The lifelike caregiver is a yardstick, so each figure is held to its definition."""

from collections import Counter

import numpy as np
import pytest
from scipy.signal import lfilter

from elija_caregiver import lifelike
from elija_caregiver.air import Air, across_room
from elija_caregiver.core import CaregiverSettings, SimulatedCaregiver
from elija_caregiver.languages import ENGLISH, language_named, shipped_codes
from elija_caregiver.mouth import Mouth
from elija_caregiver.prosody import respoken
from elija_caregiver.recogniser import Transcription
from elija_core.lesson import Cue, Signal, TurnKind, object_id_of
from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import NO_SOUND, Sound

BANANA, NANA = Mouth(ENGLISH, "f5").pronounce(["banana"])[0], ("n", "æ", "n", "ə")


def level_db(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float)))


@pytest.fixture
def hearing_banana(monkeypatch):
    """The caregiver hears one word in everything, and what would be said is noted instead."""
    adult, said = SimulatedCaregiver(CaregiverSettings(words=("banana",), lifelike=True)), []
    monkeypatch.setattr(adult, "_hear", lambda *_: Transcription(BANANA, 1))
    monkeypatch.setattr(adult, "_say", lambda word, _: said.append(word))
    return adult, said


def test_the_caregiver_lapses_remarks_shortens_and_slips_at_the_stated_rates(hearing_banana):
    adult, said = hearing_banana
    for turn in range(4000):
        adult.respond(Cue(turn, TurnKind.BABBLE, "", 0), NO_SOUND)
    answers = [word.phones for word in said if word not in adult._remarks]
    lengths = Counter(map(len, answers))
    slips = [a != b for answer in answers for a, b in zip(answer[-4:], NANA, strict=True)]
    assert len(said) / 4000 == pytest.approx(0.78, abs=0.02)
    assert 1 - len(answers) / len(said) == pytest.approx(0.1, abs=0.02)
    assert lengths.keys() == {4, 6} and lengths[4] / len(answers) == pytest.approx(0.5, abs=0.03)
    assert np.mean(slips) == pytest.approx(0.05, abs=0.01)


def test_one_verdict_in_twenty_is_reversed(hearing_banana):
    cues = (Cue(turn, TurnKind.TRY, object_id_of("banana"), 1) for turn in range(2000))
    signals = [hearing_banana[0].respond(cue, NO_SOUND).signal for cue in cues]
    assert signals.count(Signal.ACCEPT) / 2000 == pytest.approx(0.95, abs=0.015)


def test_a_response_rate_that_is_given_stands():
    rates = {}, {"lifelike": True}, {"lifelike": "true", "response_rate": 0.5}, {"lifelike": "no"}
    assert [CaregiverSettings(**each).response_rate for each in rates] == [0.92, 0.78, 0.5, 0.92]


@pytest.mark.parametrize("code", shipped_codes())
def test_a_remark_has_one_to_five_words(code):
    assert {len(remark.split()) for remark in language_named(code).remarks} == {1, 2, 3, 4, 5}


def test_the_room_has_the_stated_reverberation():
    click = Sound(np.r_[1, np.zeros(9)].astype(np.float32), RATE)
    response = across_room(click, lifelike.ROOM, np.random.default_rng(0))
    assert 10 * np.log10(response[0] ** 2 / np.square(response[1:]).sum()) == pytest.approx(6, 0.02)
    assert level_db(response[800:1600]) - level_db(response[4000:4800]) == pytest.approx(30, 0.05)


def test_the_caregivers_delay_and_level_vary_above_noise_that_is_always_on():
    random = np.random.default_rng(0)
    tone = Sound(random.normal(size=RATE // 2).astype(np.float32), RATE)
    onsets, levels = [], []
    for _ in range(150):
        air = Air(random, lifelike.ROOM)
        air.begin(0.0, tone, random)
        samples = air.block(5).samples
        onsets.append(int(np.argmax(np.abs(samples) > 0.03)))
        levels.append(level_db(samples[onsets[-1] :][: RATE // 2]) - level_db(samples[:4800]))
    assert (min(onsets) / RATE, max(onsets) / RATE) == pytest.approx((0.3, 1.5), abs=0.04)
    # The reverberation adds 1 dB.
    assert np.quantile(levels, [0.02, 0.5, 0.98]) == pytest.approx([20, 26, 32], abs=1.3)
    heard = air.at_caregiver(tone, 0.25, random).samples
    assert level_db(heard[4000:12000]) - level_db(heard[:4000]) == pytest.approx(26, abs=1.5)


@pytest.mark.parametrize(("pace", "semitones"), [(0.8, 2), (1.2, -2), (1, 0)])
def test_pace_and_pitch_change_and_the_formant_stays(pace, semitones):
    pulses = np.arange(RATE) % 160 == 0
    pole = 0.96 * np.exp(2j * np.pi * 2000 / RATE)
    vowel = lfilter([0.01], np.poly([pole, pole.conjugate()]).real, pulses).astype(np.float32)
    changed = respoken(Sound(vowel, RATE), pace, semitones)
    powers, hz = np.abs(np.fft.rfft(changed.samples, 2 * RATE)) ** 2, np.arange(RATE + 1) / 2
    period = 120 + np.fft.irfft(powers)[120:200].argmax()
    assert changed.seconds == pytest.approx(1 / pace, 0.01)
    assert 12 * np.log2(160 / period) == pytest.approx(semitones, abs=0.2)
    assert np.average(hz, weights=powers**2) == pytest.approx(2000, 0.03)


def test_a_lifelike_turn_depends_on_the_seed_and_its_number_alone():
    def turn(adult, number):
        adult.respond(Cue(number, TurnKind.ASK, "", 0), NO_SOUND)
        return adult.air(100).samples

    settings = CaregiverSettings(words=("moon",), lifelike=True)
    veteran = SimulatedCaregiver(settings)
    first, second = turn(veteran, 0), turn(veteran, 1)
    np.testing.assert_array_equal(second, turn(SimulatedCaregiver(settings), 1))
    assert len(first) != len(second)
