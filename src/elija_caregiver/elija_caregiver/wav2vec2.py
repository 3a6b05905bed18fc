"""The caregiver's optional network: wav2vec2's early layers (Baevski et al., 2020), as phones.

Those layers know sounds but not words. One linear layer for each trained language, fitted on the
same nonsense as the small network, turns their output into the same labels.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import soxr

from elija_caregiver.languages import Language
from elija_caregiver.network import FRAME_S, affine, log_softmax
from elija_caregiver.output_layers import output_layer
from elija_core.sound import Floats, Sound

MODEL = "facebook/wav2vec2-base-960h"
WEIGHTS = Path(__file__).with_name("wav2vec2.npz")
LAYERS = 4
_SLOWING = 1.25
"""The model knows adults, so everything is played this much slower."""
_RATE_HZ, _HOP, _WINDOW = 16_000, 320, 400


class Encoder:
    """`source` is a model's name on the hub, or a folder."""

    def __init__(self, source: str = MODEL) -> None:
        try:
            from transformers import Wav2Vec2Model, logging

            # It would list every layer that is left out.
            logging.set_verbosity_error()  # type: ignore[no-untyped-call]
            logging.disable_progress_bar()  # type: ignore[no-untyped-call]
            self._model = Wav2Vec2Model.from_pretrained(source, num_hidden_layers=LAYERS)
        except ImportError:
            raise ValueError("the wav2vec2 ear needs PyTorch: install elija[neural]") from None
        except (OSError, ValueError, RuntimeError) as error:
            raise ValueError(f"can't load a wav2vec2 model from {source!r}") from error

    def fingerprint(self) -> Floats:
        """A few of the weights, which tell one model from another."""
        name = f"encoder.layers.{LAYERS - 1}.final_layer_norm.weight"
        return np.asarray(self._model.get_parameter(name).detach()[:16])

    def features(self, sound: Sound) -> Floats:
        """The fourth layer's output (frames, 768). Row i describes the sound around i * FRAME_S."""
        import torch

        slow = soxr.resample(sound.samples, sound.rate_hz, _RATE_HZ * _SLOWING, "MQ")
        # The model has never met digital silence.
        hiss = np.random.default_rng(0).normal(0, 0.003, len(slow) + _WINDOW)
        heard = (np.pad(slow / (slow.std() + 1e-4), _WINDOW // 2) + hiss).astype(np.float32)
        with torch.inference_mode():
            rows = self._model(torch.from_numpy(heard)[None]).last_hidden_state[0].numpy()
        positions = np.arange(0, sound.seconds, FRAME_S) * (_RATE_HZ * _SLOWING / _HOP)
        return np.asarray(rows.take(positions.round().astype(int), axis=0, mode="clip"))


class Wav2Vec2Network:
    """log p = log softmax(W f + b), for each frame's features f."""

    def __init__(self, language: Language, source: str = MODEL, path: Path = WEIGHTS) -> None:
        self._encoder = Encoder(source)
        with np.load(path) as file:
            if not np.allclose(file["fingerprint"], self._encoder.fingerprint(), atol=1e-3):
                raise ValueError(f"{source!r} is not a copy of {MODEL}, which the ear is fitted to")
            self._last = output_layer(language, file)

    def log_probabilities(self, sound: Sound, pitch_hz: float = np.nan) -> Floats:
        return log_softmax(affine(self._encoder.features(sound), self._last))
