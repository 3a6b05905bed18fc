"""Kokoro's neural voices (hexgrad, 2025; Apache-2.0), given English phones."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from elija_caregiver.accents import transcribed
from elija_caregiver.hub import downloaded, require_runtime, session
from elija_caregiver.languages import table
from elija_caregiver.phones import Pronunciation
from elija_core.sound import Floats, Sound

_REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
_RATE_HZ = 24_000
_STYLES = (510, 256)
"""A voice is one style for each length of text."""
_SYMBOLS = table("eɪ=A aɪ=I aʊ=W ɔɪ=Y oʊ=O əʊ=Q tʃ=ʧ dʒ=ʤ")
_AMERICAN = _SYMBOLS | table("iː=i ɑː=ɑ ɔː=ɔ uː=u ɜː=ɜɹ ɚ=əɹ")


class Kokoro:
    """One voice. It has no chance in it, so a sound depends on the phones alone."""

    def __init__(self, styles: Floats, british: bool) -> None:
        self._styles = styles
        self._british = british

    @classmethod
    def named(cls, source: str) -> Kokoro:
        """``source`` is a name on the hub, or a .bin file. Names in bf_ and bm_ are British."""
        require_runtime("Kokoro")
        return cls(styles_of(source), Path(source).name.startswith(("bf_", "bm_")))

    def say(self, *words: Pronunciation, ending: str = ".") -> Sound:
        """At the voice's own pace: made to speak slowly, it puts a vowel before the first sound."""
        model, vocabulary = _model()
        symbols = _SYMBOLS if self._british else _AMERICAN
        text = " ".join(
            "".join(symbols.get(each, each) for each in transcribed(word, self._british))
            for word in words
        )
        ids = [vocabulary[symbol] for symbol in text + ending]
        inputs = {
            "input_ids": np.array([[0, *ids, 0]]),
            "style": self._styles[len(ids), None],
            "speed": np.ones(1, np.float32),
        }
        return Sound(model.run(None, inputs)[0].ravel(), _RATE_HZ)


def styles_of(source: str) -> Floats:
    if source.endswith(".bin"):
        path = Path(source).expanduser()
        if not path.is_file():
            raise ValueError(f"the Kokoro voice's file {path} does not exist")
    elif re.fullmatch(r"[a-z]{2}_[a-z]+", source):
        what = f"the Kokoro voice {source!r} (if you have its file, give kokoro:FILE.bin)"
        path = downloaded(_REPOSITORY, f"voices/{source}.bin", what)
    else:
        raise ValueError(
            f"unknown Kokoro voice {source!r}; give one such as af_bella, or a .bin file"
        )
    whole = path.stat().st_size == 4 * np.prod(_STYLES)
    if not (whole and np.isfinite(styles := np.fromfile(path, "<f4")).all()):
        raise ValueError(f"{path} is not a Kokoro voice, which is {_STYLES} float32 values")
    return styles.reshape(_STYLES)


@cache
def _model() -> tuple[Any, dict[str, int]]:
    tokenizer, model = (
        downloaded(_REPOSITORY, name, "Kokoro's model")
        for name in ("tokenizer.json", "onnx/model.onnx")
    )
    return session(model), json.loads(tokenizer.read_bytes())["model"]["vocab"]
