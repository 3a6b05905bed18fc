"""How the caregiver reads a list's entries, and says phones."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_caregiver.espeak import Espeak, Manner
from elija_caregiver.languages import ENGLISH, TRAINED, language_named, shipped_codes
from elija_caregiver.mouth import Mouth, espeak_names, syllables
from elija_caregiver.phones import VOWELS, Pronunciation

RANDOM = np.random.default_rng(0)
MANNER = Manner(145, 50, 50)


@cache
def mouth_of(code):
    return Mouth(language_named(code), "f5")


@pytest.mark.parametrize(
    ("code", "entry", "phones"),
    [
        ("en", "fin-ger", "f ˈɪ ŋ ɡ ɝ"),
        ("en", "Fin\u2013ger!", "f ˈɪ ŋ ɡ ɝ"),
        ("en", "uh-oh", "ˈʌ ˈoʊ"),
        ("en", "what", "w ˈʌ t"),
        ("en", "sciss-ors", "s ˈɪ z ɝ z"),
        ("en", "big scissors", "b ˈɪ ɡ s ˈɪ z ɝ z"),
        ("en", "shhh", "ʃ"),
        ("en", "<b>", "b ˈi"),
        ("fr", "cha-peau", "ʃ a p ˈo"),
        ("fr", "ri-viere", "ʁ i v j ˈɛ ʁ"),
        ("fr", "fusee", "f y z ˈe"),
        ("fr", "be-be", "b e b ˈe"),
        ("fr", "the", "t ˈe"),
        ("fr", "the\u0301", "t ˈe"),
        ("fr", "gar-con", "ɡ a ʁ s ˈɔ̃"),
        ("de", "Möh-re", "m ˈø ʁ ə"),
        ("de", "Mil-ch", "m ˈɪ l ç"),
        ("de", "Blume", "b l ˈu m ə"),
        ("de", "Ku-chen", "k ˈu x ə n"),
    ],
)
def test_the_caregiver_reads_an_entry_as_its_word(code, entry, phones):
    assert str(mouth_of(code).pronounce([entry])[0]) == phones


def test_syllable_marks_change_no_word_of_the_english_list(shared):
    marked, plain = (
        mouth_of("en").pronounce((shared / "words" / name).read_text().splitlines())
        for name in ("original-english.txt", "english-219.txt")
    )
    assert [word.phones for word in marked] == [word.phones for word in plain]


@pytest.mark.parametrize(("code", "name"), [("fr", "french"), ("de", "german")])
def test_the_caregiver_reads_and_says_the_other_lists(shared, code, name):
    lines = (shared / "words" / f"original-{name}.txt").read_text("latin-1").splitlines()
    for word in mouth_of(code).pronounce([line for line in lines if line.strip()])[::5]:
        assert 0.1 < mouth_of(code).say(word, MANNER, RANDOM).seconds < 1.5


@given(st.sampled_from(shipped_codes()), st.text(max_size=12))
def test_any_text_is_said_or_refused(code, entry):
    try:
        (word,) = mouth_of(code).pronounce([entry])
    except ValueError as error:
        assert any(why in str(error) for why in ("no speech sounds", "too long", repr(entry)))
    else:
        assert set(word.phones) <= set(language_named(code).phones)
        assert mouth_of(code).say(word, MANNER, RANDOM).seconds > 0.03


@pytest.mark.parametrize("language", TRAINED.values(), ids=TRAINED)
def test_espeak_says_each_phone_that_is_meant(language):
    espeak = Espeak(language.voice)
    words = [("b", vowel, "p") for vowel in language.phones if vowel in VOWELS]
    words += [(*onset, "ɛ") for onset in language.onsets if len(onset) == 1]
    words += [("ɛ", *coda) for coda in language.codas if len(coda) == 1]
    for phones in words:
        stressed = frozenset(i for i, phone in enumerate(phones) if phone in VOWELS)
        names = list(espeak_names(Pronunciation(phones, stressed), language))
        said = [name for name, _ in espeak.say("|".join(names), MANNER)[1] if name[0] not in "_;"]
        assert said == [name.lstrip("'") for name in names]


@pytest.mark.parametrize("code", shipped_codes())
def test_any_phone_by_itself_is_more_than_a_click(code):
    for phone in language_named(code).phones:
        samples = mouth_of(code).say(Pronunciation((phone,)), MANNER, RANDOM).samples
        assert (np.abs(samples) > 0.1 * np.abs(samples).max()).sum() > 0.04 * 22_050, phone


def test_a_word_ends_with_its_last_phone_and_not_with_the_voices_echo():
    samples = mouth_of("en").say(Pronunciation(("b", "i"), frozenset([1])), MANNER, RANDOM).samples
    assert samples[-1500:].std() > 0.2 * samples.std()


@pytest.mark.parametrize(("code", "listed"), [("en", "en-gb"), ("fr", "fr-fr")])
def test_a_voice_goes_by_the_name_that_espeak_lists(code, listed):
    mouths = (Mouth(language_named(code), f"{name}+f3") for name in (code, listed))
    np.testing.assert_array_equal(
        *(m.say(Pronunciation(("m", "u")), MANNER, RANDOM).samples for m in mouths)
    )


def test_syllables_take_the_longest_onset():
    (word,) = mouth_of("en").pronounce(["umbrella"])
    assert [str(part) for part in syllables(word, ENGLISH)] == ["ʌ m", "b ɹ ˈɛ", "l ə"]


def test_the_caregiver_can_pause_between_syllables():
    mouth = Mouth(ENGLISH, "f5", syllable_pause_s=0.15)
    sound = mouth.say(mouth.pronounce(["banana"])[0], MANNER, RANDOM)
    gaps_s = np.diff(np.flatnonzero(sound.samples)) / sound.rate_hz
    assert gaps_s[gaps_s > 0.05] == pytest.approx([0.15, 0.15], abs=0.005)


@pytest.mark.parametrize(
    ("entry", "meant"),
    [
        ("chicken (animal)", "chicken"),
        ("(to) eat", "eat"),
        ("soda/pop", "soda"),
        ("owie / boo boo", "owie"),
        ("daddy*", "daddy"),
        ("mooo", "moo"),
        ("grrrowl", "growl"),
    ],
)
def test_an_entry_is_read_as_the_word_that_was_meant(entry, meant):
    first, second = Mouth(ENGLISH, "f5").pronounce([entry, meant])
    assert first == second


def test_a_noise_is_made_and_an_abbreviation_is_spelt():
    growl, hiss, letters = Mouth(ENGLISH, "f5").pronounce(["grrr", "psst", "TV"])
    assert (growl.phones, hiss.phones) == (("ɡ", "ɝ"), ("p", "s", "t"))
    assert letters.phones == ("t", "i", "v", "i")


@pytest.mark.parametrize("entry", ["猫", "big 猫", "собака", "kæt", "ˈbeibi", "/ni/"])
def test_ipa_and_other_scripts_are_refused_by_name(entry):
    with pytest.raises(ValueError, match=f"can't read {entry!r}"):
        Mouth(ENGLISH, "f5").pronounce([entry])
