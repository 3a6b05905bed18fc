"""Another ear for Elija: the textbook's mel-frequency cepstral coefficients."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import dct, idct, rfft, rfftfreq

from elija_core.hearing import Spectrogram
from elija_core.sound import Floats, Sound
from elija_perception.core import Ear
from elija_perception.dtw import Warping
from elija_perception.front_ends import FrontEnd
from elija_perception.settings import EarSettings

WINDOW_S, HOP_S = 0.025, 0.01
BANDS, COEFFICIENTS = 26, 13


def mfcc(sound: Sound) -> Floats:
    """(frames, COEFFICIENTS): cosine coefficients of the mel bands' levels in dB."""
    size, hop = round(WINDOW_S * sound.rate_hz), round(HOP_S * sound.rate_hz)
    frames = sliding_window_view(np.pad(sound.samples, (size // 2, size)), size)[::hop]
    spectra = rfft(frames[: len(sound.samples) // hop or 1] * np.hamming(size)) / (0.44 * size)
    powers = np.abs(spectra) ** 2 @ _mel_bands(sound.rate_hz)[1]
    levels = 10 * np.log10(powers + 1e-6 * powers.max() + 1e-12)
    cepstra: Floats = dct(levels, norm="ortho")[:, :COEFFICIENTS].astype(np.float32)
    return cepstra


@cache
def _mel_bands(rate_hz: int) -> tuple[Floats, Floats]:
    """Their centres, and a triangle of weights for each."""
    edges = np.geomspace(700, 700 + rate_hz / 2, BANDS + 2) - 700
    bins = rfftfreq(round(WINDOW_S * rate_hz), 1 / rate_hz)
    triangles = [np.interp(bins, edges[band : band + 3], (0, 1, 0)) for band in range(BANDS)]
    return edges[1:-1].astype(np.float32), np.array(triangles, np.float32).T


class Mfcc(FrontEnd):
    """What is heard of her: all but the first coefficient, which is loudness."""

    warping = Warping(parse_penalty=2.0, entry=60.0)

    def frames(self, sound: Sound) -> Floats:
        return np.ascontiguousarray(mfcc(sound)[:, 1:])


class MfccSettings(EarSettings):
    front_end: str = "mfcc_ear:Mfcc"
    """What is heard."""


class MfccEar(Ear):
    """Implements `elija_core.hearing.Perception`, with the usual segmenter and DTW."""

    Settings = MfccSettings

    def analyse(self, sounds: Sequence[Sound]) -> list[Spectrogram]:
        """The reward hears spectra: here, as much as the coefficients keep."""
        return [
            Spectrogram(
                idct(mfcc(sound), n=BANDS, norm="ortho"), _mel_bands(sound.rate_hz)[0], HOP_S
            )
            for sound in sounds
        ]
