"""The borrowed ear. It was trained on transcribed speech, so with it Elija is no infant.

It is for asking how much of Elija's trouble lies in its hearing, and is never the default.
"""

from __future__ import annotations

from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from elija_core.sound import Floats, Sound
from elija_perception.front_ends import FrontEnd

MODEL = "facebook/wav2vec2-base-960h"
_LAYER = 7
_WINDOW, _HOP = 400, 160
_HISS = 0.002
"""Against the sound's own level. The model has never met digital silence."""


class Wav2Vec2(FrontEnd):
    """The seventh layer of wav2vec 2.0 (Baevski et al., 2020; Apache-2.0)."""

    context_s = (0,)

    def __init__(self) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise ValueError("the wav2vec2 front end needs PyTorch: install elija[neural]")

    def frames(self, sound: Sound) -> Floats:
        """(frames, 768). The model has one for every 20 ms, and each is given twice."""
        import torch

        level = np.sqrt(np.square(sound.samples).sum() / max(len(sound.samples), 1)) + 1e-6
        samples = np.pad(sound.samples / level, _WINDOW // 2)
        samples += np.random.default_rng(0).normal(0, _HISS, len(samples)).astype(np.float32)
        with torch.inference_mode():
            rows = self._model(torch.from_numpy(samples)[None]).last_hidden_state[0].numpy()
        return np.asarray(rows.repeat(2, axis=0)[: len(sound.samples) // _HOP or 1])

    @cached_property
    def _model(self) -> Any:
        from transformers import Wav2Vec2Model, logging

        # It would list every layer that is left out.
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            return Wav2Vec2Model.from_pretrained(MODEL, num_hidden_layers=_LAYER)
        except OSError as error:
            raise ValueError(f"can't get {MODEL} from the model hub") from error
