"""The usual recogniser, as a baseline: MFCCs and symmetric DTW."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import dct

from elija_core.hearing import Match, Template
from elija_core.sound import Floats, Sound
from elija_perception.dtw import Bank, Query, Warping

_BANDS, _CEPSTRA, _FFT, _LIFTER = 26, 12, 512, 22


class MfccRecogniser:
    def remember(self, templates: Sequence[Template], replace: bool) -> None:
        self._ids = [template.id for template in templates]
        self._bank = Bank([mfcc(template.sound) for template in templates])

    def recognise(self, sound: Sound, count: int) -> list[Match]:
        distances = Warping().distances(Query.whole(mfcc(sound)), self._bank)
        best = np.argsort(distances)[:count]
        return [Match(self._ids[i], float(distances[i]), 0, sound.seconds) for i in best]


def mfcc(sound: Sound) -> Floats:
    """Twelve liftered cepstra without c0, from 26 mel bands, in 25 ms windows every 10 ms."""
    emphasised = sound.samples[1:] - 0.97 * sound.samples[:-1]
    width = sound.rate_hz // 40
    frames = sliding_window_view(emphasised, width)[:: sound.rate_hz // 100] * np.hamming(width)
    powers = np.abs(np.fft.rfft(frames, _FFT)) ** 2 @ _mel_bands(sound.rate_hz)
    cepstra: Floats = dct(np.log(powers + 1e-10), norm="ortho")[:, 1 : _CEPSTRA + 1]
    cepstra *= 1 + _LIFTER / 2 * np.sin(np.pi * np.arange(1, _CEPSTRA + 1) / _LIFTER)
    return cepstra.astype(np.float32)


@cache
def _mel_bands(rate_hz: int) -> Floats:
    edges = np.geomspace(700, 700 + rate_hz / 2, _BANDS + 2) - 700
    hz = np.fft.rfftfreq(_FFT, 1 / rate_hz)
    triangles = [np.interp(hz, edges[band : band + 3], [0, 1, 0]) for band in range(_BANDS)]
    return np.array(triangles, np.float32).T
