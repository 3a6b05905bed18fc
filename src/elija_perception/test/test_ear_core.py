import numpy as np
import pytest

from elija_core.audio_files import resample
from elija_core.hearing import Template
from elija_core.sound import NO_SOUND, Sound
from elija_perception.clipping import unclipped
from elija_perception.core import FRONT_ENDS, Ear
from elija_perception.front_ends import FrontEnd
from elija_perception.settings import EarSettings

RATE = 16_000
OWN_FRONT_ENDS = sorted(FRONT_ENDS.keys() - {"wav2vec2"})
FORMANTS = [(300, 2300), (750, 1200), (320, 800), (550, 1900), (500, 900)]
GLIDES = [(0, 1), (1, 0), (2, 3), (3, 2), (1, 4), (4, 0)]


def word(index, seconds=0.35, pitch_hz=120):
    """A glide between two vowels."""
    count = round(seconds * RATE)
    formants = np.linspace(*(FORMANTS[vowel] for vowel in GLIDES[index]), count)
    harmonics = pitch_hz * np.arange(1, 30)
    gains = (1 / (1 + ((harmonics[:, None, None] - formants) / 90) ** 2)).sum(axis=2)
    waves = np.sin(2 * np.pi * np.outer(harmonics, np.arange(count) / RATE) + harmonics[:, None])
    return 0.1 * (gains * waves).sum(axis=0) * np.hanning(count) ** 0.5


def sound(*parts):
    return Sound(np.concatenate(parts).astype(np.float32), RATE)


def taught(**settings):
    ear = Ear(EarSettings(**settings))
    ear.remember([Template(10 + i, sound(word(i)), i // 2) for i in range(len(GLIDES))], False)
    return ear


def ids(matches):
    return [match.id - 10 for match in matches]


def noisy(samples, level=0.01):
    return samples + np.random.default_rng(0).normal(0, level, len(samples))


@pytest.mark.parametrize("front_end", OWN_FRONT_ENDS)
@pytest.mark.parametrize("search", ["all", "two-stage"])
def test_a_word_is_recognised_at_another_speed_and_pitch(front_end, search):
    ear = taught(front_end=front_end, search=search)
    for index in range(len(GLIDES)):
        matches = ear.recognise(sound(word(index, 0.45, 126)), 6)
        assert ids(matches)[0] == index
        assert sorted(ids(matches)) == list(range(6))
        assert [m.distance for m in matches] == sorted(m.distance for m in matches)


def in_a_room(samples):
    tail = np.random.default_rng(1).normal(size=4_800) * np.geomspace(1, 1e-3, 4_800)
    return noisy(np.convolve(samples, np.r_[1, tail / np.linalg.norm(tail)]), 0.03)


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x * 1e-5,
        lambda x: x + 0.3,
        lambda x: np.clip(x * 20, -1, 1),
        lambda x: np.pad(x, 2 * RATE),
        lambda x: noisy(np.pad(x, 2 * RATE)),
        lambda x: noisy(np.r_[np.zeros(900), noisy(np.zeros(80), 1), np.pad(x, RATE)], 1e-3),
        in_a_room,
    ],
    ids=["faint", "offset", "clipped", "silence", "noise", "key press", "room"],
)
def test_an_ordinary_recording_serves_as_input_and_as_example(change):
    clean, changed = taught(), Ear(EarSettings())
    sounds = [sound(change(word(index, 0.4))) for index in range(6)]
    changed.remember([Template(10 + i, each, 0) for i, each in enumerate(sounds)], True)
    for index, each in enumerate(sounds):
        assert ids(clean.recognise(each, 1)) == [index]
        assert ids(changed.recognise(sound(word(index)), 1)) == [index]


def test_a_match_is_timed_in_the_whole_sound_at_any_rate():
    padded = resample(sound(noisy(np.pad(word(2), RATE), 1e-3)), 44_100)
    (match,) = taught().recognise(padded, 1)
    assert (match.id, match.start_s, match.end_s) == pytest.approx((12, 1, 1.35), abs=0.06)


@pytest.mark.parametrize("front_end", OWN_FRONT_ENDS)
@pytest.mark.parametrize(("parsing", "pause"), [("connected", 0), ("pauses", 2_400)])
def test_words_in_a_row_are_parsed(front_end, parsing, pause):
    row = [np.pad(word(index, 0.3, 124), (0, pause)) for index in (4, 4, 2)]
    parses = taught(front_end=front_end, parsing=parsing).parse(sound(*row), 4)
    assert ids(parses[0].matches) == [4, 4, 2]
    middles = [(match.start_s + match.end_s) / 2 for match in parses[0].matches]
    assert middles == pytest.approx(0.15 + np.arange(3) * (0.3 + pause / RATE), abs=0.05)
    assert len({tuple(ids(parse.matches)) for parse in parses}) == 4
    assert [p.distance for p in parses] == sorted(p.distance for p in parses)


def test_templates_are_added_or_replaced():
    ear, first = taught(), sound(word(0))
    ear.recognise(first, 1)
    ear.remember([Template(30, first, 0)], replace=False)
    assert sorted(ids(ear.recognise(first, 2))) == [0, 20]
    ear.remember([Template(31, sound(word(1)), 0)], replace=True)
    assert ids(ear.recognise(first, 5)) == [21]
    ear.remember([], replace=True)
    assert ear.recognise(first, 1) == ear.parse(first, 1) == []


def test_comparing_and_clustering_group_the_same_word():
    ear = Ear(EarSettings())
    sounds = [sound(word(index, seconds)) for seconds in (0.3, 0.35, 0.4) for index in (0, 2)]
    itself, unlike, alike = ear.compare([sounds[0]] * 3, sounds[:3])
    assert itself == pytest.approx(0, abs=1e-5)
    assert itself < alike < unlike
    assert ear.compare(sounds[1:2], sounds[:1]) == pytest.approx(unlike)
    labels = ear.cluster(sounds, 2, seed=0).labels.tolist()
    assert labels in ([0, 1] * 3, [1, 0] * 3)


@pytest.mark.parametrize("front_end", OWN_FRONT_ENDS)
@pytest.mark.parametrize("parsing", ["connected", "pauses"])
@pytest.mark.parametrize("odd", [NO_SOUND, sound(np.zeros(20_000)), sound([0.5, -0.5])])
def test_a_sound_with_nothing_in_it_has_finite_distances(front_end, parsing, odd):
    ear = taught(front_end=front_end, parsing=parsing)
    ear.remember([Template(0, odd, 0)], replace=False)
    distances = [each.distance for each in ear.recognise(odd, 7) + ear.parse(odd, 1)]
    assert len(distances) == 8
    assert np.isfinite(distances).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ear: ear.recognise(sound(np.zeros(61 * RATE)), 1), "the limit is 60 s"),
        (lambda ear: ear.parse(sound(word(0)), 0), "at least 1"),
        (lambda ear: ear.parse(sound([np.inf]), 1), "NaN or infinite"),
        (lambda ear: ear.compare([NO_SOUND], []), "cannot pair"),
        (lambda ear: ear.feed(Sound(NO_SOUND.samples, 8_000)), "8000 Hz"),
        (lambda ear: Ear(EarSettings(front_end="json:loads")), "not a subclass of FrontEnd"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(taught())


class Loudness(FrontEnd):
    def frames(self, sound):
        return np.log(self.powers(sound).sum(axis=1, keepdims=True))


def test_a_front_end_of_ones_own():
    ear = Ear(EarSettings(front_end=f"{__name__}:Loudness"))
    ear.remember([Template(10 + i, sound(word(0) * 10**-i), 0) for i in range(3)], True)
    assert ids(ear.recognise(sound(word(1) / 10), 1)) == [1]


def test_clipped_peaks_are_restored_and_whole_ones_left_alone():
    whole = sound(word(1))
    limit = whole.samples.max() / 3
    clipped = sound(whole.samples.clip(-limit, limit))
    before, after = (np.std(s.samples - whole.samples) for s in (clipped, unclipped(clipped)))
    assert after < before / 3
    assert unclipped(whole) is whole


def test_steady_noise_does_not_seem_to_begin_with_the_segment():
    noise = sound(np.random.default_rng(0).normal(0, 0.01, RATE))
    levels = Ear(EarSettings()).observations(noise, True).mean(axis=1)
    assert levels[:5] == pytest.approx(np.median(levels), abs=0.05)
