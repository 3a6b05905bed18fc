"""What the caregiver's neural voices share: files from the model hub, and ONNX Runtime."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Any


def require_runtime(kind: str) -> None:
    for module in ("onnx", "onnxruntime", "huggingface_hub"):
        if not find_spec(module):
            raise ValueError(f"a {kind} voice needs {module}: install elija[neural]")


def downloaded(repository: str, name: str, what: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # The hub's client raises those of its HTTP library too.
        raise ValueError(f"can't get {what} from {repository}") from error


def session(model: Path | bytes) -> Any:
    """On one thread, so that a sound's last bit does not depend on the number of cores."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)
