"""The ear's filter bank against SciPy running the same filters.

Elija also takes each band's level every 10 ms, which the peer is spared.
"""

from collections.abc import Iterator

import numpy as np
from scipy.signal import sosfilt

from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_evaluation.bench import Job, Row, race
from elija_perception.front_ends import FrontEnd

_SECONDS = 20


def rows() -> Iterator[Row]:
    samples = np.random.default_rng(0).standard_normal(_SECONDS * MICROPHONE_RATE_HZ, np.float32)
    sounds = [Sound(samples, MICROPHONE_RATE_HZ)]
    bank = FrontEnd.analysis.at(MICROPHONE_RATE_HZ)
    filters = bank.sos().astype(np.float32)

    def peer() -> None:
        for band in filters:
            sosfilt(band, samples)

    ours = Job(lambda: bank.spectrograms(sounds), _SECONDS)
    yield race("gammatone", "x real time", ours, "scipy.signal.sosfilt", Job(peer, _SECONDS))
