"""Languages as data: their phones, their IPA, and the recogniser that is derived for them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_caregiver import network, wav2vec2
from elija_caregiver.core import CaregiverSettings, SimulatedCaregiver
from elija_caregiver.languages import TRAINED, Language, language_named, shipped_codes
from elija_caregiver.mouth import Mouth, check_names
from elija_caregiver.output_layers import TRAINED_PHONES, label, output_layer
from elija_caregiver.phones import PHONES, VOWELS, Pronunciation, nearest, phone_distance
from elija_caregiver.recogniser import PhoneRecogniser
from elija_core.lesson import Cue, TurnKind
from elija_core.sound import NO_SOUND, Sound


def changed(code, /, **changes):
    return Language.model_validate(language_named(code).model_dump() | changes)


@pytest.mark.parametrize("code", shipped_codes())
def test_a_shipped_language_has_fifty_words_and_names_that_espeak_knows(code):
    language = language_named(code)
    check_names(language)
    words = Mouth(language, "f5").pronounce(language.first_words)
    assert language.code == code and len(set(words)) == 50


@pytest.mark.parametrize(
    ("code", "entry", "phones"),
    [
        ("en-gb", "car", "k ˈɑː"),
        ("en-gb", "sock", "s ˈɒ k"),
        ("en-gb", "over", "ˈəʊ v ə"),
        ("en-gb", "chair", "tʃ ˈɛə"),
        ("es", "perro", "p ˈe r o"),
        ("es", "pero", "p ˈe ɾ o"),
        ("es", "bebé", "b e b ˈe"),
        ("it", "mamma", "m ˈa mː a"),
        ("it", "burro", "b ˈu rː o"),
        ("it", "gatto", "ɡ ˈa tː o"),
        ("fr", "pull", "p ˈy l"),
        ("fr", "pull-over", "p y l ɔ v ˈɛ ʁ"),
        ("fr", "T-shirt", "t i ʃ ˈœ ʁ t"),
        ("de", "T-Shirt", "t ˈi ʃ ø ɐ t"),
        ("de", "Toast", "t ˈo s t"),
    ],
)
def test_a_word_has_the_phones_of_its_language(code, entry, phones):
    [word] = Mouth(language_named(code), "f5").pronounce([entry])
    assert str(word) == phones


def test_words_are_read_in_the_languages_accent_whoever_says_them():
    [word] = Mouth(language_named("en-gb"), "en-us+m3").pronounce(["car"])
    assert word.phones == ("k", "ɑː")


@pytest.mark.parametrize(
    ("code", "ipa", "phones"),
    [
        ("fr", "/py.ʒa.ma/", "p y ʒ a m ˈa"),
        ("fr", "[gato]", "ɡ a t ˈo"),
        ("en", "ɹɪˈkɔːɹd", "ɹ ɪ k ˈɔ ɹ d"),
        ("en", "'rɛkɚd", "ɹ ˈɛ k ɝ d"),
        ("en", "t͡ʃɪp", "tʃ ˈɪ p"),
        ("en", "nʌt.ʃɛl", "n ˈʌ t ʃ ɛ l"),
        ("de", "ˈlaʊ̯fn̩", "l ˈaʊ f ə n"),
        ("de", "ˈna:zə", "n ˈɑ z ə"),
        ("de", "mɪlc\u0327", "m ˈɪ l ç"),
        ("es", "aβwela", "a b w ˈe l a"),
        ("it", "kapˈpɛl.lo", "k a pː ˈɛ lː o"),
        ("it", "ˈpit.tsa", "p ˈi tsː a"),
    ],
)
def test_ipa_is_read_as_dictionaries_write_it(code, ipa, phones):
    assert str(language_named(code).pronunciation(ipa)) == phones


@pytest.mark.parametrize(
    ("code", "ipa", "symbol"),
    [("fr", "θe", "θ"), ("en", "ʁuʒ", "ʁ"), ("es", "bõ", "õ"), ("en", "K AE1 T", "K")],
)
def test_a_symbol_outside_the_language_is_refused_by_name(code, ipa, symbol):
    with pytest.raises(ValueError, match=f"of 'x', '{symbol}' is not a phone of"):
        Mouth(language_named(code), "f5").pronounce(["x"], {"x": ipa})


@given(st.sampled_from(shipped_codes()), st.data())
def test_a_printed_pronunciation_reads_back(code, data):
    language = language_named(code)
    vowels = sorted(VOWELS.intersection(language.phones))
    syllable = st.tuples(st.sampled_from(language.onsets), st.sampled_from(vowels))
    phones = [p for c, v in data.draw(st.lists(syllable, min_size=1)) for p in (*c, v)]
    word = Pronunciation(tuple(phones), frozenset([len(phones) - 1]))
    assert language.pronunciation(str(word)) == word


def test_a_pronunciation_is_said_in_place_of_any_spelling():
    def asked(**settings):
        caregiver = SimulatedCaregiver(CaregiverSettings(**settings))
        caregiver.respond(Cue(0, TurnKind.ASK, "", 0), NO_SOUND)
        return caregiver.air(5).samples

    given_ipa = asked(words=("猫",), pronunciations={"猫": "mun"})
    np.testing.assert_array_equal(given_ipa, asked(words=("moon",)))


def test_a_file_may_write_phones_as_a_dictionary_or_a_keyboard_does():
    phones = {"a": "a", "a:": "a:", "t\u0361ʃ": "tS", "g": "g", "a\u0303": "A~"}
    language = Language(code="xx", name="X", voice="fr", phones=phones, onsets=["g", "t\u0361ʃ"])
    assert (*language.phones, language.onsets[1]) == ("a", "aː", "tʃ", "ɡ", "\u00e3", ("tʃ",))


def test_a_language_may_have_its_own_letters():
    russian = {"code": "ru", "voice": "ru", "letters": "ма"}
    [word] = Mouth(changed("es", **russian), "f5").pronounce(["Мама"])
    assert (word.phones[0], len(word.phones)) == ("m", 4)


@given(st.sampled_from(sorted(PHONES)), st.sampled_from(sorted(PHONES)))
def test_any_two_phones_have_a_distance(first, second):
    assert 0 <= phone_distance(first, second) == phone_distance(second, first) <= 1
    assert (nearest(first, TRAINED_PHONES) in VOWELS) == (first in VOWELS)


@pytest.mark.parametrize("weights", [network.WEIGHTS, wav2vec2.WEIGHTS], ids=lambda path: path.stem)
def test_a_new_phone_takes_its_scores_from_the_trained_ones(weights):
    layers = {code: np.load(weights)[code].astype(np.float32) for code in TRAINED}

    def column(code, phone, half):
        language = language_named(code)
        return output_layer(language, layers)[:, label(language.inventory.index(phone), half)]

    np.testing.assert_array_equal(output_layer(changed("fr", name="Mine"), layers), layers["fr"])
    shared = np.mean([column(code, "m", 1) for code in TRAINED], axis=0)
    np.testing.assert_allclose(column("es", "m", 1), shared)
    np.testing.assert_array_equal(column("it", "ʎ", 0), column("it", "j", 0))
    for half, vowel in enumerate("əʊ"):
        np.testing.assert_array_equal(column("en-gb", "əʊ", half), column("en-gb", vowel, half))
    np.testing.assert_array_equal(column("en-gb", "ɔː", 0), column("it", "o", 0))


class Script:
    """A network that is sure of these phones, each for so many frames."""

    def __init__(self, language, phones):
        halves = [(language.inventory.index(p), 2 * i // n) for p, n in phones for i in range(n)]
        self.labels = [0, *(label(*half) for half in halves), 0]
        self.width = 1 + 2 * len(language.inventory)

    def log_probabilities(self, sound, pitch_hz):
        return 20 * (np.eye(self.width, dtype=np.float32)[self.labels] - 1)


def heard(language, *phones):
    steady = Sound(np.ones(32_000, np.float32), 16_000)
    return str(PhoneRecogniser(language, Script(language, phones)).transcribe(steady).pronunciation)


@pytest.mark.parametrize(("frames", "phones"), [(4, "ˈa t o"), (10, "ˈa tː o")])
def test_a_long_phone_is_told_by_its_duration(frames, phones):
    assert heard(language_named("it"), ("a", 6), ("t", frames), ("o", 6)) == phones


@pytest.mark.parametrize(
    ("stress", "last_frames", "phones"),
    [
        ("usually first", 6, "ˈa m i m u"),
        ("usually penultimate", 6, "a m ˈi m u"),
        ("usually penultimate", 16, "a m i m ˈu"),
        ("always penultimate", 16, "a m ˈi m u"),
        ("always last", 6, "a m i m ˈu"),
    ],
)
def test_the_stress_rule_yields_to_a_prominent_vowel_unless_it_is_fixed(
    stress, last_frames, phones
):
    script = ("a", 6), ("m", 4), ("i", 6), ("m", 4), ("u", last_frames)
    assert heard(changed("es", stress=stress), *script) == phones


def test_a_cluster_needs_none_of_its_consonants_to_stand_alone():
    assert heard(changed("es", onsets=["s t"], codas=[]), ("s", 4), ("t", 4), ("a", 6)) == "s t ˈa"
