"""What Elija notices in its own sound and touch.

Every figure here is computed row by row, with no matrix product, so that it comes out the same
to the last bit whichever batch a pattern is in.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.fft import dct

from elija_core.hearing import Spectrogram
from elija_core.reward import Impression
from elija_core.sound import Floats

RANGE_DB = 80.0
"""Levels are scaled so that full scale is 1, and this far below it is 0."""

SILENCE = 10 ** (-RANGE_DB / 10)
TIMBRES = len(Impression) - Impression.TIMBRE_1
TIMBRE_BAND_HZ = (250.0, 5500.0)
"""Holds a child's first three formants."""
TIMBRE_DEPTH_DB = 50.0
TIMBRE_SPAN_DB = 24.0
"""The range of a timbre coefficient that maps to 0..1."""


@dataclass(frozen=True, eq=False)
class Hearing:
    """One row a sound. ``power`` and the balances are averages over its frames, from 0 to 1."""

    power: Floats
    low_balance: Floats
    high_balance: Floats
    brightness: Floats
    spectrum: Floats
    """(sounds, bands): the mean spectrum as levels, scaled by ``RANGE_DB``."""
    timbre: Floats
    """(sounds, TIMBRES): cosine coefficients of the mean spectrum, whatever its loudness."""


@dataclass(frozen=True, eq=False)
class Feeling:
    """One row an utterance, from 0 to 1."""

    contact: Floats
    """The mean touch at the place that is touched most."""
    place: Floats
    stray: Floats
    """The mean touch at all other places."""
    profile: Floats
    """(utterances, places): the mean touch."""


def hear(spectrograms: Sequence[Spectrogram], crossover_hz: float) -> Hearing:
    """Acoustic salience (Howard and Messum, 2011), on a scale of decibels.

    With L and H the power below and above the crossover, the terms are the levels of L + H,
    L / (L + H) and H / (L + H). The papers' L / H and H / L have no bound, and no value in silence.
    """
    centres_hz = spectrograms[0].centres_hz
    lengths = np.array([len(each.levels_db) for each in spectrograms])
    bands = np.exp(np.concatenate([each.levels_db for each in spectrograms]) * 0.23025851)
    split = np.searchsorted(centres_hz, crossover_hz)
    low, high = bands[:, :split].sum(axis=1), bands[:, split:].sum(axis=1)
    total = low + high + SILENCE
    salience = _level(np.column_stack([total, low / total, high / total]))
    power, low_balance, high_balance = _means(salience, lengths).T
    spectrum = _means(bands, lengths)
    return Hearing(
        power,
        low_balance,
        high_balance,
        _brightness(spectrum, centres_hz),
        _level(spectrum),
        _timbre(spectrum[:, slice(*np.searchsorted(centres_hz, TIMBRE_BAND_HZ))]),
    )


def feel(touches: Sequence[Floats]) -> Feeling:
    """Find the main contact in each (frames, places) record of touch."""
    profile = _means(np.concatenate(touches), np.array([len(each) for each in touches]))
    along = np.linspace(0, 1, profile.shape[1], dtype=np.float32)
    contact = profile.max(axis=1)
    # A long contact is flat on top. Its front end is where the sound is made.
    front = along[::-1][np.argmax(profile[:, ::-1] >= 0.999 * contact[:, None], axis=1)]
    place = np.where(contact > 0, front, 0)
    stray = (profile.sum(axis=1) - contact) / max(len(along) - 1, 1)
    return Feeling(contact, place, stray, profile)


def impressions(hearing: Hearing, feeling: Feeling) -> Floats:
    """The columns of ``Impression``."""
    columns = [hearing.power, hearing.brightness, feeling.contact, feeling.place, hearing.timbre]
    return np.column_stack(columns).astype(np.float32).clip(0, 1)


def _means(frames: Floats, lengths: np.ndarray) -> Floats:
    sums = np.add.reduceat(frames, np.cumsum(lengths) - lengths)
    return np.asarray(sums / lengths[:, None], np.float32)


def _level(power: Floats) -> Floats:
    return np.asarray(1 + np.log10(np.maximum(power, SILENCE)) * (10 / RANGE_DB), np.float32)


def _brightness(spectrum: Floats, centres_hz: Floats) -> Floats:
    """The centroid over bands, after a lift of 6 dB an octave that keeps voice from hiding hiss."""
    lifted = (spectrum + SILENCE**2) * centres_hz**2
    along = np.linspace(0, 1, len(centres_hz), dtype=np.float32)
    centroid: Floats = (lifted * along).sum(axis=1) / lifted.sum(axis=1)
    return centroid


def _timbre(spectrum: Floats) -> Floats:
    floor = spectrum.max(axis=1, keepdims=True) * 10 ** (-TIMBRE_DEPTH_DB / 10) + SILENCE
    cosines: Floats = dct(10 * np.log10(spectrum + floor), norm="forward")[:, 1 : TIMBRES + 1]
    return 0.5 + cosines / TIMBRE_SPAN_DB
