"""A second judge, from another family of models, to show that a gain is no quirk of Whisper."""

from __future__ import annotations

import re
from collections.abc import Sequence

import torch
from torch.nn.functional import ctc_loss
from transformers import AutoFeatureExtractor, AutoModelForCTC, AutoTokenizer

from elija_core.sound import Floats, Sound
from elija_evaluation.clips import RATE_HZ, prepared

MODEL = "facebook/wav2vec2-base-960h"


class CtcJudge:
    """Scores English words by the CTC log-likelihood of their letters, with no language model."""

    def __init__(self, spellings: Sequence[str], model: str = MODEL) -> None:
        self._features = AutoFeatureExtractor.from_pretrained(model)
        self._model = AutoModelForCTC.from_pretrained(model)
        letters = AutoTokenizer.from_pretrained(model).get_vocab()
        texts = ["|".join(re.findall(r"[\w']+", word.upper())) + "|" for word in spellings]
        self._letters = torch.tensor(
            [letters.get(letter, letters["<unk>"]) for text in texts for letter in text]
        )
        self._lengths = torch.tensor([len(text) for text in texts])

    @torch.inference_mode()
    def scores(self, sound: Sound) -> Floats:
        """Each candidate's score, in nats. The clip has as much silence after it as before."""
        clip = torch.nn.functional.pad(torch.from_numpy(prepared(sound)), (0, RATE_HZ // 4))
        inputs = self._features(clip.numpy(), sampling_rate=RATE_HZ, return_tensors="pt")
        frames = self._model(inputs.input_values).logits[0].log_softmax(1)
        losses = ctc_loss(
            frames[:, None].expand(-1, len(self._lengths), -1),
            self._letters,
            torch.full_like(self._lengths, len(frames)),
            self._lengths,
            blank=self._model.config.pad_token_id,
            reduction="none",
        )
        return (-losses).numpy()
