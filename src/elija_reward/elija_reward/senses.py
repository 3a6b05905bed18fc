"""The auditory and tactile features of Elija's own utterances.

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
class AuditoryFeatures:
    """One row a sound. ``power`` and the balances are averages over its frames, from 0 to 1."""

    power: Floats
    low_balance: Floats
    high_balance: Floats
    brightness: Floats
    """The spectral centroid, from 0 at the lowest band to 1 at the highest."""
    spectrum: Floats
    """(sounds, bands): the mean spectrum as levels, scaled by ``RANGE_DB``."""
    timbre: Floats
    """(sounds, TIMBRES): cepstral coefficients of the mean spectrum, whatever its loudness."""


@dataclass(frozen=True, eq=False)
class TactileFeatures:
    """One row an utterance, from 0 to 1."""

    contact: Floats
    """The mean touch at the place that is touched most."""
    place: Floats
    """Where that is, from 0 at the glottis to 1 at the lips; 0 if nothing touches."""
    stray: Floats
    """The mean touch at all other places."""
    profile: Floats
    """(utterances, places): the mean touch."""


def auditory_features(spectrograms: Sequence[Spectrogram], crossover_hz: float) -> AuditoryFeatures:
    """Acoustic salience (Howard and Messum, 2011), and the mean spectrum's shape.

    Each spectrogram is (frames, bands) in dB of full scale, and all have the same bands. With L and
    H a frame's power below and above the crossover, ``power``, ``low_balance`` and ``high_balance``
    are the means over frames of level(L + H), level(L / (L + H)) and level(H / (L + H)), where
    level is `_level`. The papers use L / H and H / L, which have no bound and no value in silence.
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
    return AuditoryFeatures(
        power,
        low_balance,
        high_balance,
        _brightness(spectrum, centres_hz),
        _level(spectrum),
        _timbre(spectrum[:, slice(*np.searchsorted(centres_hz, TIMBRE_BAND_HZ))]),
    )


def tactile_features(touches: Sequence[Floats]) -> TactileFeatures:
    """Somatosensory salience (Howard and Messum, 2011), and the place of the main contact.

    Each touch is (frames, places), glottis to lips, from 0 (open) to 1 (contact). With p[j] its
    mean over frames at place j of n: contact = max p, place = j / (n - 1) for the foremost j at
    that maximum, and stray = (sum p - contact) / (n - 1). Place and stray are not in the papers.
    """
    profile = _means(np.concatenate(touches), np.array([len(each) for each in touches]))
    along = np.linspace(0, 1, profile.shape[1], dtype=np.float32)
    contact = profile.max(axis=1)
    # A long contact is flat on top. Its front end is where the sound is made.
    front = along[::-1][np.argmax(profile[:, ::-1] >= 0.999 * contact[:, None], axis=1)]
    place = np.where(contact > 0, front, 0)
    stray = (profile.sum(axis=1) - contact) / max(len(along) - 1, 1)
    return TactileFeatures(contact, place, stray, profile)


def behaviour_descriptors(auditory: AuditoryFeatures, tactile: TactileFeatures) -> Floats:
    """(utterances, descriptors), clipped to 0..1: the axes of a quality-diversity search.

    They are ``Scores.impressions``, in the order of ``Impression``.
    """
    columns = [auditory.power, auditory.brightness, tactile.contact, tactile.place, auditory.timbre]
    return np.column_stack(columns).astype(np.float32).clip(0, 1)


def _means(frames: Floats, lengths: np.ndarray) -> Floats:
    """(runs, columns): the mean of each run of rows, given the runs' lengths."""
    sums = np.add.reduceat(frames, np.cumsum(lengths) - lengths)
    return np.asarray(sums / lengths[:, None], np.float32)


def _level(power: Floats) -> Floats:
    """max(0, 1 + 10 log10(power) / RANGE_DB), for a power relative to full scale."""
    return np.asarray(1 + np.log10(np.maximum(power, SILENCE)) * (10 / RANGE_DB), np.float32)


def _brightness(spectrum: Floats, centres_hz: Floats) -> Floats:
    """The centroid sum(x P f^2) / sum(P f^2) of each row of band powers P (sounds, bands).

    x is a band's rank, from 0 to 1, and f its centre. The factor f^2 is a pre-emphasis of 6 dB an
    octave, which keeps voicing from hiding frication.
    """
    lifted = (spectrum + SILENCE**2) * centres_hz**2
    along = np.linspace(0, 1, len(centres_hz), dtype=np.float32)
    centroid: Floats = (lifted * along).sum(axis=1) / lifted.sum(axis=1)
    return centroid


def _timbre(spectrum: Floats) -> Floats:
    """0.5 + c[k] / TIMBRE_SPAN_DB for k = 1..TIMBRES, from band powers P (sounds, bands).

    c is the cepstrum in dB: the DCT-II of 10 log10(P + floor), with the floor TIMBRE_DEPTH_DB below
    the row's peak. Leaving out c[0] makes it independent of loudness.
    """
    floor = spectrum.max(axis=1, keepdims=True) * 10 ** (-TIMBRE_DEPTH_DB / 10) + SILENCE
    cepstra: Floats = dct(10 * np.log10(spectrum + floor), norm="forward")[:, 1 : TIMBRES + 1]
    return 0.5 + cepstra / TIMBRE_SPAN_DB
