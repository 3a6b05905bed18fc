"""The papers' parsing: a word is spoken as syllables with quiet between them."""

from __future__ import annotations

import numpy as np

from elija_core.sound import Sound
from elija_perception.noise_model import BANDS
from elija_perception.segmenter import MARGIN_S

_RANGE = 10**-3  # Quiet is this far below the loudest frame,
_OVER_NOISE = 3  # or within this factor of the quietest frames.
_SHORTEST_S = 0.05


def split_at_pauses(sound: Sound, pause_s: float) -> list[slice]:
    """The samples of each syllable of a 16 kHz sound, with a margin like a segment's.

    A 10 ms frame is quiet if its power is under max(peak / 1000, min(3 q, peak / 10)), where q is
    the frames' 10th percentile. Quiet for over ``pause_s`` seconds parts two syllables.
    """
    power = BANDS.powers(sound.samples).sum(axis=1)
    noise = min(_OVER_NOISE * np.quantile(power, 0.1), 0.1 * power.max())
    loud = np.flatnonzero(power >= max(_RANGE * power.max(), noise))
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > pause_s / BANDS.hop_s) + 1)
    runs = [run for run in runs if len(run) * BANDS.hop_s >= _SHORTEST_S] or [loud]
    margin = round(min(MARGIN_S, pause_s / 2) / BANDS.hop_s)
    return [
        slice(max(int(run[0]) - margin, 0) * BANDS.hop, (int(run[-1]) + 1 + margin) * BANDS.hop)
        for run in runs
    ]
