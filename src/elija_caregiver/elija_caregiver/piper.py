"""Piper's neural voices of English, given phones and run by ONNX Runtime."""

from __future__ import annotations

import json
import re
from pathlib import Path

import numpy as np

from elija_caregiver.languages import table
from elija_caregiver.phones import Word
from elija_core.sound import Sound

_REPOSITORY = "rhasspy/piper-voices"


class Piper:
    """`source` is a name on the hub, or an .onnx file with its .onnx.json beside it."""

    def __init__(self, source: str) -> None:
        try:
            import onnxruntime

            model, description = _files(source)
        except ImportError as error:
            raise ValueError(f"a Piper voice needs {error.name}: install elija[neural]") from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            config = json.loads(description.read_bytes())
            accent = config["espeak"]["voice"]
            self._rate_hz = config["audio"]["sample_rate"]
            self._ids = config["phoneme_id_map"]
            speakers = config["num_speakers"]
            self._session = onnxruntime.InferenceSession(model, options)
        except Exception as error:  # ONNX Runtime's errors have no base of their own.
            raise ValueError(f"{source!r} is not a readable Piper voice") from error
        if not accent.startswith("en") or speakers != 1:
            raise ValueError(f"the Piper voice {source!r} is not of one English speaker")
        self._strong = table("i=iː ɑ=ɑː ɔ=ɔː u=uː ɝ=ɜː" + " oʊ=əʊ" * (accent != "en-us"))
        self._weak = self._strong | table("i ʌ=ə ɝ=ɚ")

    def say(self, word: Word, slowness: float, *, noise: float = 0.0, ending: str = ".") -> Sound:
        """Without `noise`, the sound depends on the arguments alone."""
        spelt = "".join(
            "ˈ" + self._strong.get(p, p) if i in word.stressed else self._weak.get(p, p)
            for i, p in enumerate(word.phones)
        )
        # Without a pause before it, the first consonant is often swallowed.
        ids = [self._ids[symbol][0] for symbol in "_".join(f"^. {spelt}{ending}$")]
        (audio,) = self._session.run(
            None,
            {
                "input": np.array([ids]),
                "input_lengths": np.array([len(ids)]),
                "scales": np.array([noise, slowness, noise], np.float32),
            },
        )
        return Sound(audio.ravel(), self._rate_hz)


def _files(source: str) -> tuple[Path, Path]:
    if source.endswith(".onnx"):
        model = Path(source).expanduser()
        files = model, model.with_suffix(".onnx.json")
        for path in files:
            if not path.is_file():
                raise ValueError(f"the Piper voice's file {path} does not exist")
        return files
    if not re.fullmatch(r"en_[A-Z]{2}-\w+-\w+", source):
        raise ValueError(
            f"unknown Piper voice {source!r}; give an English one, such as "
            "en_US-ljspeech-medium, or an .onnx file"
        )
    from huggingface_hub import hf_hub_download

    stem = f"en/{source.replace('-', '/')}/{source}"
    try:
        description, model = (
            Path(hf_hub_download(_REPOSITORY, stem + suffix)) for suffix in (".onnx.json", ".onnx")
        )
    except Exception as error:  # The hub's client raises those of its HTTP library too.
        raise ValueError(f"can't get the Piper voice {source!r} from {_REPOSITORY}") from error
    return model, description
