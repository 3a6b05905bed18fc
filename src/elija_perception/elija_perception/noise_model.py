"""The statistics of a room's noise in 16 auditory bands, on which finding speech rests."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from elija_core.sound import MICROPHONE_RATE_HZ, Floats
from elija_perception.filters import Analysis, Doubles, erb_hz, gammatone


def _without_dc(bands: int, top_hz: float, rate_hz: int) -> tuple[Doubles, Doubles]:
    """Gammatones with one zero moved to 0 Hz, so that an offset can't pass for noise."""
    centres, sections = gammatone(bands, top_hz, rate_hz)
    sections[:, 0, 0] = -1
    return centres, sections


BANDS = Analysis(_without_dc, bands=16, top_hz=6_500, hop_s=0.01).at(MICROPHONE_RATE_HZ)
DEGREES_OF_FREEDOM = (1 + 0.022 * erb_hz(BANDS.centres_hz.astype(np.float64))).astype(np.float32)
"""(bands,): a frame of noise is the mean of about this many independent powers in each band."""
POOL = 8
"""The frames that are averaged into one measurement of the noise."""
FAINTEST_POWER = 1e-11
"""About the rounding noise of 16 bits, in one band."""


def log_likelihood_ratio(powers: Floats, noise: Floats) -> Floats:
    """The evidence for a sound over noise alone, in nats a band (Sohn, Kim and Sung, 1999).

    L = mean over bands of k (g - 1 - ln g), with g = max(power / noise, 1) and k the band's degrees
    of freedom. Wide bands have steadier noise and so weigh more, which is what finds a faint /f/.
    The arguments are (..., bands), and the result is (...).
    """
    return itakura_saito(np.maximum(powers / noise, 1))


def itakura_saito(ratios: Floats) -> Floats:
    """The mean over bands of k (g - 1 - ln g), for ratios g (..., bands) of two spectra."""
    terms: Floats = (ratios - 1 - np.log(ratios)) * DEGREES_OF_FREEDOM
    distances: Floats = terms.sum(axis=-1) / len(DEGREES_OF_FREEDOM)
    return distances


def pooled(powers: Floats) -> Floats:
    """(pools, bands): the mean of each `POOL` frames (frames, bands), or of all if fewer."""
    size = min(POOL, len(powers))
    runs = powers[: len(powers) // size * size].reshape(-1, size, powers.shape[1])
    pools: Floats = runs.sum(axis=1) / size + FAINTEST_POWER
    return pools


def is_digital_silence(powers: Floats) -> NDArray[np.bool_]:
    """(frames,): whether each frame (frames, bands) is far fainter than any microphone's noise.

    Only the upper bands are asked, since the lower ones ring on for several frames.
    """
    return np.asarray(powers[:, powers.shape[1] // 2 :].sum(axis=1) < 0.1 * FAINTEST_POWER)
