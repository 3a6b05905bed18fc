"""Her Piper voices, with a real model from the hub."""

import numpy as np
import pytest

from elija_caregiver.ear import transcribe
from elija_caregiver.espeak import Manner
from elija_caregiver.languages import ENGLISH
from elija_caregiver.mouth import Mouth
from elija_caregiver.phones import mismatch

pytest.importorskip("onnxruntime")


def test_a_voice_speaks_alike_from_the_hub_and_from_a_folder(from_hub):
    model = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    path = from_hub("rhasspy/piper-voices", f"{model}.json", model)
    named = Mouth(ENGLISH, "piper:en_US-ljspeech-medium")
    saved = Mouth(ENGLISH, f"piper:{path}")
    words = named.pronounce(["seesaw", "moon"])
    for word in words:
        sound = named.say(word, Manner(145, 50, 50))
        np.testing.assert_array_equal(sound.samples, saved.say(word, Manner(145, 50, 50)).samples)
        heard = transcribe(sound).word.phones
        assert min(words, key=lambda each: mismatch(heard, each.phones)) == word


def test_a_bad_voice_is_refused_by_name(tmp_path):
    with pytest.raises(ValueError, match="unknown Piper voice"):
        Mouth(ENGLISH, "piper:../x")
    (tmp_path / "x.onnx").write_text("not a model")
    with pytest.raises(ValueError, match=r"x\.onnx\.json does not exist"):
        Mouth(ENGLISH, f"piper:{tmp_path}/x.onnx")
    (tmp_path / "x.onnx.json").write_text("{}")
    with pytest.raises(ValueError, match="not a readable Piper voice"):
        Mouth(ENGLISH, f"piper:{tmp_path}/x.onnx")
