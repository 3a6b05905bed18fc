"""The caregiver's phone recognisers, and their decoder."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_caregiver.decoder import syllable_loop
from elija_caregiver.espeak import Manner
from elija_caregiver.languages import ENGLISH, language_named, shipped_codes
from elija_caregiver.mouth import Mouth
from elija_caregiver.output_layers import SILENCE, label
from elija_caregiver.phones import VOWELS, Pronunciation, mismatch, phone_distance
from elija_caregiver.recogniser import transcribe
from elija_caregiver.wav2vec2 import MODEL
from elija_core.sound import NO_SOUND, Sound

RANDOM = np.random.default_rng(0)


def error_on_a_childs_syllables(language, ear, count):
    """The voice is one that no ear was trained on. Guessing would score about 0.7."""
    mouth, rng = Mouth(language, "m2"), np.random.default_rng(0)
    vowels = [phone for phone in language.phones if phone in VOWELS - {*language.never_stressed}]
    onsets, codas = ([c[0] for c in cs if len(c) == 1] for cs in (language.onsets, language.codas))
    errors = []
    for _ in range(count):
        phones = tuple(str(rng.choice(choices)) for choices in (onsets, vowels, codas))
        sound = Sound(
            mouth.say(Pronunciation(phones, frozenset([1])), Manner(110, 99, 50), RANDOM).samples,
            30_000,
        )
        errors.append(mismatch(transcribe(sound, language, ear).pronunciation.phones, phones))
    return np.mean(errors)


@pytest.mark.parametrize("language", [*map(language_named, shipped_codes())], ids=shipped_codes())
def test_the_caregiver_hears_the_syllables_of_the_language(language):
    """Italian and Polish have many phones that share one trained source, and so are confused."""
    most = 0.45 if language.code in ("it", "pl") else 0.35
    assert error_on_a_childs_syllables(language, "small", 80) < most


def test_loudness_changes_nothing():
    sound = Mouth(ENGLISH, "m2").say(
        Pronunciation(("ʃ", "u"), frozenset([1])), Manner(140, 60, 50), RANDOM
    )
    for gain in (1, 0.05):
        assert str(transcribe(Sound(gain * sound.samples, sound.rate_hz)).pronunciation) == "ʃ ˈu"


@pytest.mark.parametrize("sound", [NO_SOUND, Sound(np.zeros(9000, np.float32), 24_000)])
def test_silence_has_no_phones(sound):
    assert transcribe(sound).pronunciation.phones == ()
    assert not transcribe(sound).is_speechlike


def decoded(phones):
    labels = [label(ENGLISH.inventory.index(p), half) for p in phones for half in (0, 0, 1, 1)]
    scores = np.full((len(labels) + 2, 1 + 2 * len(ENGLISH.phones)), -20, np.float32)
    scores[np.arange(len(scores)), [SILENCE, *labels, SILENCE]] = 0
    return tuple(each.phone for each in syllable_loop(ENGLISH).decode(scores))


@given(
    st.sampled_from(ENGLISH.onsets),
    st.sampled_from([phone for phone in ENGLISH.phones if phone in VOWELS]),
    st.sampled_from(ENGLISH.codas),
)
def test_the_decoder_finds_any_syllable_of_the_language(onset, vowel, coda):
    assert decoded((*onset, vowel, *coda)) == (*onset, vowel, *coda)


def test_the_decoder_finds_no_syllable_that_the_language_lacks():
    assert decoded(("ŋ", "ɑ"))[0] != "ŋ"


def test_mismatch_counts_near_phones_as_less_wrong():
    assert mismatch("bit", "bit") == 0
    assert mismatch("", "bit") == 1
    assert 0 < mismatch("pit", "bit") < mismatch("sit", "bit") <= mismatch("it", "bit")
    for language in map(language_named, shipped_codes()):
        for first in language.phones:
            assert all(
                phone_distance(first, p) == phone_distance(p, first) for p in language.phones
            )


def test_the_neural_ear_hears_syllables(from_hub):
    pytest.importorskip("transformers")
    from_hub(MODEL, "config.json", "model.safetensors")
    assert error_on_a_childs_syllables(ENGLISH, "wav2vec2", 8) < 0.45


def test_the_neural_ear_refuses_a_folder_with_no_model(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(ValueError, match="can't load a wav2vec2 model"):
        transcribe(NO_SOUND, ear=f"wav2vec2:{tmp_path}")
