"""The caregiver's Piper and Kokoro voices, with real models from the hub."""

import numpy as np
import pytest

from elija_caregiver.accents import transcribed
from elija_caregiver.espeak import Manner
from elija_caregiver.languages import ENGLISH, language_named
from elija_caregiver.mouth import Mouth
from elija_caregiver.phones import Pronunciation, mismatch
from elija_caregiver.recogniser import transcribe

pytest.importorskip("onnxruntime")

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"


def said(mouth, word, seed=0):
    return mouth.say(word, Manner(145, 50, 50), np.random.default_rng(seed))


def assert_its_words_are_told_apart(mouth):
    words = mouth.pronounce(["seesaw", "moon"])
    for word in words:
        heard = transcribe(said(mouth, word)).pronunciation.phones
        assert min(words, key=lambda each: mismatch(heard, each.phones)) == word


def test_a_piper_voice_varies_with_the_seed_alone(from_hub):
    model = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    path = from_hub("rhasspy/piper-voices", f"{model}.json", model)
    named, saved = Mouth(ENGLISH, "piper:en_US-ljspeech-medium"), Mouth(ENGLISH, f"piper:{path}")
    assert_its_words_are_told_apart(named)
    [word] = named.pronounce(["banana"])
    np.testing.assert_array_equal(said(named, word).samples, said(saved, word).samples)
    assert len({said(named, word, seed).seconds for seed in range(3)}) == 3


def test_a_kokoro_voice_speaks_from_the_hub(from_hub):
    from_hub(KOKORO, "voices/af_bella.bin")
    assert_its_words_are_told_apart(Mouth(ENGLISH, "kokoro:af_bella"))


@pytest.mark.parametrize("name", ["mine.bin", "bf_mine.bin"])
def test_a_kokoro_voice_from_a_file_has_a_symbol_for_every_phone(from_hub, tmp_path, name):
    from_hub(KOKORO, "tokenizer.json", "onnx/model.onnx")
    np.zeros((510, 256), "<f4").tofile(tmp_path / name)
    mouth = Mouth(ENGLISH, f"kokoro:{tmp_path / name}")
    everything = Pronunciation(ENGLISH.inventory, frozenset(range(0, 15, 1 + name.startswith("m"))))
    assert said(mouth, everything).seconds > 1


@pytest.mark.parametrize(
    ("entry", "american", "british"),
    [
        ("car", "kˈɑːɹ", "kˈɑː"),
        ("sock", "sˈɑːk", "sˈɒk"),
        ("ear", "ˈɪɹ", "ˈɪə"),
        ("carrot", "kˈæɹət", "kˈaɹət"),
        ("over", "ˈoʊvɚ", "ˈəʊvə"),
    ],
)
def test_a_british_voice_has_its_own_vowels_and_no_final_r(entry, american, british):
    [word] = Mouth(ENGLISH, "f5").pronounce([entry])
    assert ["".join(transcribed(word, each)) for each in (False, True)] == [american, british]


def test_british_phones_reach_a_neural_voice_unchanged():
    words = Mouth(language_named("en-gb"), "f5").pronounce(["calm", "sock", "over", "ear"])
    assert ["".join(transcribed(word, True)) for word in words] == ["kˈɑːm", "sˈɒk", "ˈəʊvə", "ˈɪə"]


def test_a_bad_voice_is_refused_by_name(tmp_path):
    (tmp_path / "x.onnx").write_text("not a model")
    (tmp_path / "x.bin").write_text("not a voice")
    for voice, message in {
        "piper:../x": "unknown Piper voice",
        "kokoro:../x": "unknown Kokoro voice",
        f"piper:{tmp_path}/x.onnx": r"x\.onnx\.json does not exist",
        f"kokoro:{tmp_path}/y.bin": r"y\.bin does not exist",
        f"kokoro:{tmp_path}/x.bin": "not a Kokoro voice",
    }.items():
        with pytest.raises(ValueError, match=message):
            Mouth(ENGLISH, voice)
    (tmp_path / "x.onnx.json").write_text("{}")
    with pytest.raises(ValueError, match="not a readable Piper voice"):
        Mouth(ENGLISH, f"piper:{tmp_path}/x.onnx")
    with pytest.raises(ValueError, match="Kokoro voices speak English"):
        Mouth(language_named("fr"), "kokoro:ff_siwis")
