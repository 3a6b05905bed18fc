"""Her speech as rows of numbers, a row for each hop of the ear."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from elija_core.hearing import Perception, Spectrogram
from elija_core.sound import Floats, Sound

MARGIN = 3
"""Frames of quiet that are put before and after every sound."""
_COSINES = 16
_DEPTH = 10**-4.8
"""Each band has a floor this far below the loudest frame."""
_AROUND_S = np.array([-0.04, -0.02, 0, 0.02, 0.04])
_BATCH = 256


@dataclass(frozen=True, eq=False)
class Speech:
    cosines: Floats
    """(frames, cosines): the shape of each spectrum, at a standard loudness. Quiet is all 0."""
    hop_s: float

    def __len__(self) -> int:
        return len(self.cosines)

    def rows(self) -> Floats:
        """Each frame beside its neighbours, since a consonant shows in how the sound moves."""
        around = np.arange(len(self))[:, None] + np.rint(_AROUND_S / self.hop_s).astype(int)
        rows: Floats = self.cosines.take(around, axis=0, mode="clip")
        return rows.reshape(len(self), -1)


def hear(perception: Perception, sounds: Sequence[Sound]) -> list[Speech]:
    batches = (sounds[at : at + _BATCH] for at in range(0, len(sounds), _BATCH))
    return [_speech(heard) for batch in batches for heard in perception.analyse(batch)]


def _speech(spectrogram: Spectrogram) -> Speech:
    powers = 10 ** (spectrogram.levels_db / 10)
    levels = np.log1p(powers / (_DEPTH * powers.sum(axis=1).max()))
    bands = levels.shape[1]
    waves = np.cos(np.outer(np.arange(bands) + 0.5, np.arange(_COSINES)) * np.pi / bands)
    cosines = levels @ (waves / bands**0.5).astype(np.float32)
    return Speech(np.pad(cosines, ((MARGIN, MARGIN), (0, 0)), mode="edge"), spectrogram.hop_s)
