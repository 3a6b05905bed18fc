"""What the caregiver does in each kind of turn, as heard at the microphone."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elija_caregiver.air import Air
from elija_caregiver.core import CaregiverSettings, SimulatedCaregiver
from elija_caregiver.espeak import Manner
from elija_caregiver.languages import ENGLISH
from elija_caregiver.mouth import Mouth
from elija_caregiver.phones import mismatch
from elija_caregiver.recogniser import transcribe
from elija_core.lesson import Cue, Signal, TurnKind, object_id_of
from elija_core.sound import MICROPHONE_RATE_HZ, NO_SOUND, Sound

RANDOM = np.random.default_rng(0)
WORDS = ("seesaw", "mash", "room")


def caregiver(**changes):
    return SimulatedCaregiver(CaregiverSettings(words=WORDS, **changes))


@pytest.fixture(scope="module")
def child():
    """Words in a voice that the recogniser was not trained on, played fast to make it a child's."""
    mouth = Mouth(ENGLISH, "m2")
    sounds = (mouth.say(word, Manner(110, 99, 50), RANDOM) for word in mouth.pronounce(WORDS))
    return {w: Sound(s.samples, 28_000) for w, s in zip(WORDS, sounds, strict=True)}


class Microphone:
    def __init__(self, adult):
        self.adult, self.now_s = adult, 0.0

    def turn(self, number, kind, voice=NO_SOUND, object_id="", met=0, listen_s=2.0):
        gesture = self.adult.respond(Cue(number, kind, object_id, met), voice)
        block = self.adult.air(self.now_s + listen_s)
        self.now_s += block.seconds
        return gesture, block.samples


@pytest.fixture(scope="module")
def veteran():
    """One who has been through the turns of earlier examples."""
    return Microphone(caregiver())


def spoke(samples):
    return np.abs(samples).max() > 0.02


def test_the_caregiver_shows_the_objects_in_order_and_then_finishes():
    room = Microphone(caregiver())
    turns = [room.turn(met, TurnKind.ASK, met=met) for met in range(4)]
    assert [g.signal for g, _ in turns] == [Signal.SHOW] * 3 + [Signal.FINISH]
    assert [g.object_id for g, _ in turns] == [*map(object_id_of, WORDS), ""]
    assert [spoke(samples) for _, samples in turns] == [True, True, True, False]


def test_the_caregiver_never_says_a_word_the_same_way_twice(veteran):
    takes = [veteran.turn(n, TurnKind.ASK, object_id=object_id_of("room"))[1] for n in range(4)]
    assert len({len(take) for take in takes}) > 1


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from(TurnKind), st.floats(0.001, 3))
def test_a_turn_is_the_same_whatever_came_before(veteran, child, number, kind, listen_s):
    voice = child["mash"] if kind in (TurnKind.BABBLE, TurnKind.TRY) else NO_SOUND
    turn = (number, kind, voice, object_id_of("mash"), 1, round(listen_s, 3))
    gesture, samples = veteran.turn(*turn)
    fresh_gesture, fresh_samples = Microphone(caregiver()).turn(*turn)
    assert gesture == fresh_gesture
    np.testing.assert_array_equal(samples, fresh_samples)
    assert len(samples) > 0
    assert len(samples) % (MICROPHONE_RATE_HZ // 100) == 0


def test_a_quiet_turn_depends_on_the_seed_alone(veteran):
    first, later = (veteran.turn(number, TurnKind.QUIET)[1] for number in (0, 517))
    np.testing.assert_array_equal(first, later)
    assert not spoke(first)
    assert not np.array_equal(first, Microphone(caregiver(seed=1)).turn(0, TurnKind.QUIET)[1])


def test_the_caregiver_reformulates_what_was_heard_after_the_child_has_finished(child):
    _, samples = Microphone(caregiver(response_rate=1)).turn(0, TurnKind.BABBLE, child["mash"])
    assert not spoke(samples[: int((child["mash"].seconds + 0.1) * MICROPHONE_RATE_HZ)])
    loud = np.flatnonzero(np.abs(samples) > 0.005)
    answer = transcribe(Sound(samples[loud[0] : loud[-1]], MICROPHONE_RATE_HZ)).pronunciation.phones
    assert mismatch(answer, ("m", "æ", "ʃ")) < 0.4


def test_the_caregivers_reformulation_ignores_the_object_in_view(child):
    room = Microphone(caregiver(response_rate=1))
    answers = [
        room.turn(3, TurnKind.BABBLE, child["room"], object_id_of(word))[1] for word in WORDS[1:]
    ]
    assert spoke(answers[0])
    np.testing.assert_array_equal(*answers)


@pytest.mark.parametrize("size", [0.0, 0.3], ids=["silence", "whistle"])
def test_the_caregiver_ignores_what_is_not_speech(veteran, size):
    sound = Sound(size * np.sin(np.arange(8000, dtype=np.float32) * 0.6), 24_000)
    assert not any(spoke(veteran.turn(n, TurnKind.BABBLE, sound)[1]) for n in range(5))


@pytest.mark.parametrize("count", [0, 1, 3000])
def test_a_silent_word_leaves_only_the_rooms_noise(count):
    rng = np.random.default_rng(0)
    air = Air(rng)
    air.begin(0.0, Sound(np.zeros(count, np.float32), 22_050), rng)
    assert 0 < np.abs(air.block(2.0).samples).max() < 0.02


def test_the_caregiver_answers_at_the_response_rate(child):
    room = Microphone(caregiver(response_rate=0.5))
    answers = [spoke(room.turn(n, TurnKind.BABBLE, child["room"])[1]) for n in range(60)]
    assert 20 <= sum(answers) <= 40


@pytest.mark.parametrize("error_rate", [0, 1])
def test_the_caregiver_accepts_the_right_word_alone_but_for_errors(child, error_rate):
    room = Microphone(caregiver(error_rate=error_rate))
    for said in WORDS:
        for wanted in WORDS:
            gesture, _ = room.turn(0, TurnKind.TRY, child[said], object_id_of(wanted))
            assert (gesture.signal == Signal.ACCEPT) == ((said == wanted) != error_rate)


@pytest.mark.parametrize(("strictness", "accepted"), [(0, True), (1, False)])
def test_strictness_decides_a_near_miss(child, strictness, accepted):
    adult = SimulatedCaregiver(CaregiverSettings(words=("mass",), strictness=strictness))
    gesture = adult.respond(Cue(0, TurnKind.TRY, object_id_of("mass"), 1), child["mash"])
    assert (gesture.signal == Signal.ACCEPT) == accepted


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"language": "xx"}, "unknown language 'xx'"),
        ({"voice": "nobody"}, "unknown voice"),
        ({"voice": "../f5"}, "unknown voice"),
        ({"voice": "fr+f3"}, "not a voice of the language"),
        ({"voice": "piper:en_US-john-medium", "language": "de"}, "speak English"),
        ({"ear": "whisper"}, "unknown ear"),
        ({"words": ("?!",)}, "no speech sounds"),
        ({"words": ("banana " * 10,)}, "too long"),
        ({"words": ("a" * 101,)}, "too long"),
    ],
)
def test_bad_settings_are_refused_by_name(changes, cause):
    with pytest.raises(ValueError, match=cause):
        SimulatedCaregiver(CaregiverSettings(**changes))
