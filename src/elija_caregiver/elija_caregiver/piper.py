"""Piper's neural voices of English, given phones and run by ONNX Runtime."""

from __future__ import annotations

import json
import re
from pathlib import Path

import numpy as np

from elija_caregiver.accents import transcribed
from elija_caregiver.hub import downloaded, require_runtime, session
from elija_caregiver.phones import Pronunciation
from elija_core.sound import Sound

_REPOSITORY = "rhasspy/piper-voices"
_NOISE_SCALE = 0.667
"""Piper's own default, for the sound and for the durations."""
_DRAWS = 192 * 2048
"""Enough for the 192 latent channels of 23 s of speech."""


class Piper:
    """`source` is a name on the hub, or an .onnx file with its .onnx.json beside it."""

    def __init__(self, source: str) -> None:
        require_runtime("Piper")
        model, description = _files(source)
        try:
            config = json.loads(description.read_bytes())
            accent = config["espeak"]["voice"]
            self._rate_hz = config["audio"]["sample_rate"]
            self._ids = config["phoneme_id_map"]
            speakers = config["num_speakers"]
            self._session = session(_with_noise_as_input(model))
        except Exception as error:  # ONNX Runtime's errors have no base of their own.
            raise ValueError(f"{source!r} is not a readable Piper voice") from error
        if not accent.startswith("en") or speakers != 1:
            raise ValueError(f"the Piper voice {source!r} is not of one English speaker")
        self._british = accent.startswith("en-gb")

    def say(
        self, *words: Pronunciation, slowness: float, rng: np.random.Generator, ending: str = "."
    ) -> Sound:
        """Never twice alike, but the same again for the same state of ``rng``."""
        text = " ".join("".join(transcribed(word, self._british)) for word in words)
        # Without a pause before it, the first consonant is often swallowed.
        ids = [self._ids[symbol][0] for symbol in "_".join(f"^. {text}{ending}$")]
        inputs = {
            "input": np.array([ids]),
            "input_lengths": np.array([len(ids)]),
            "scales": np.array([_NOISE_SCALE, slowness, _NOISE_SCALE], np.float32),
            "noise": rng.standard_normal(_DRAWS, np.float32),
        }
        return Sound(self._session.run(None, inputs)[0].ravel(), self._rate_hz)


def _with_noise_as_input(path: Path) -> bytes:
    """ONNX Runtime seeds a model once, so a resumed lesson could not draw its noise again."""
    import onnx
    from onnx.helper import make_node, make_tensor_value_info
    from onnx.numpy_helper import from_array

    model = onnx.load(path)
    graph, nodes = model.graph, []
    graph.input.append(make_tensor_value_info("noise", onnx.TensorProto.FLOAT, [_DRAWS]))
    graph.initializer.append(from_array(np.zeros(1, np.int64), "noise/start"))
    for node in graph.node:
        if node.op_type != "RandomNormalLike":
            nodes.append(node)
            continue
        shape, size, draws = (f"{node.output[0]}/{part}" for part in ("shape", "size", "draws"))
        nodes += [
            make_node("Shape", node.input, [shape]),
            make_node("ReduceProd", [shape], [size]),
            make_node("Slice", ["noise", "noise/start", size], [draws]),
            make_node("Reshape", [draws, shape], node.output),
        ]
    graph.ClearField("node")
    graph.node.extend(nodes)
    return bytes(model.SerializeToString())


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
    stem = f"en/{source.replace('-', '/')}/{source}"
    description, model = (
        downloaded(_REPOSITORY, stem + suffix, f"the Piper voice {source!r}")
        for suffix in (".onnx.json", ".onnx")
    )
    return model, description
