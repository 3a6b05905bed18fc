"""What a judge made of a set of clips. Reading verdicts needs no model."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, computed_field

from elija_core.sound import Floats

JUDGE = "openai/whisper-small"
"""The model whose verdicts are reported, unless another is asked for."""


class Verdict(BaseModel):
    word: str
    heard: str
    """The candidate that won."""
    rank: int
    """The right word's place among the candidates; 1 is understood."""
    lead: float
    """Its score less that of the best wrong candidate, in nats."""
    transcript: str | None = None
    """What the judge wrote down, with no list."""
    written: bool | None = None
    """Whether that has the word's phonemes. None if it was not measured."""

    @classmethod
    def of(cls, word: str, candidates: Sequence[str], scores: Floats) -> Verdict:
        """A tie counts against the right word."""
        own = candidates.index(word)
        scores = np.maximum(scores, -1e6)
        rivals = [index for index in np.argsort(-scores, kind="stable") if index != own]
        rank = 1 + int((scores[rivals] >= scores[own]).sum())
        return cls(
            word=word,
            heard=word if rank == 1 else candidates[rivals[0]],
            rank=rank,
            lead=round(float(scores[own] - scores[rivals[0]]), 2) if rivals else 0,
        )


class Opinion(BaseModel):
    """One model's verdicts. They are not a listening test with people."""

    model: str
    verdicts: list[Verdict]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def understood(self) -> int:
        return sum(verdict.rank == 1 for verdict in self.verdicts)


class Evaluation(Opinion):
    """The blind judge's verdicts on ``words`` words, of which one with no clip is a miss."""

    words: int
    candidates: int
    language: str
    quick: bool
    second_opinion: Opinion | None = None
    fingerprint: str
    """Identifies the clips that were judged."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def written(self) -> int | None:
        """How many words were written down, where `understood` counts those that were picked."""
        measured = [verdict.written for verdict in self.verdicts if verdict.written is not None]
        return sum(measured) if measured else None
