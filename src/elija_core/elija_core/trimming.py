"""Cutting the speech out of a recording, as an editor would."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from elija_core.audio_files import resample
from elija_core.room_noise import is_room_noise
from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Sound, centred

_HOP = MICROPHONE_RATE_HZ // 100
_BAND_EDGES = [2, 10, 30]
"""In hundreds of Hz. Below the first is rumble, and in the others a faint fricative shows."""
_FAINTEST_SOUND = np.array([3e-4, 1e-4, 2e-5])
_FAINTEST_SYLLABLE, _SURELY_SOUND = 4e-3, 1e-2
"""Powers, against the loudest hop's."""
# In hops.
_SYLLABLE = 5
"""A syllable keeps up its power for this long, as a click or a key press does not."""
_REACH, _CLOSURE, _MARGIN = 40, 20, 5
_APART = 120


def utterances(sound: Sound) -> list[Sound]:
    """Each utterance of a whole recording, at 16 kHz and in order; none if it is room noise alone.

    Only a pause of over 1.2 s parts two, and any other is cut to 0.2 s or less. So a word whose
    syllables are said apart, as caregivers often do, is heard as one. This edits a person's file
    before Elija hears it; finding speech in what Elija hears is the job of perception's segmenter.
    """
    sound = resample(sound, MICROPHONE_RATE_HZ)
    if is_room_noise(sound.samples):
        return []
    samples = centred(sound).samples
    samples = np.pad(samples, (0, -len(samples) % _HOP))
    sounding = _sounding(samples)
    # If it was trimmed already, what seems to be noise at either end may be a faint consonant.
    sounding[0], sounding[-1] = sounding[:_CLOSURE].any(), sounding[-_CLOSURE:].any()
    hops = np.flatnonzero(sounding)
    parts = np.split(hops, 1 + np.flatnonzero(np.diff(hops) > _CLOSURE)) if len(hops) else []
    cuts = [samples[max(p[0] - _MARGIN, 0) * _HOP : (p[-1] + 1 + _MARGIN) * _HOP] for p in parts]
    breaks = [at for at in range(1, len(parts)) if parts[at][0] - parts[at - 1][-1] > _APART]
    runs = (cuts[start:end] for start, end in pairwise([0, *breaks, len(cuts)]))
    return [Sound(np.concatenate(run), MICROPHONE_RATE_HZ) for run in runs if run]


def _sounding(samples: Floats) -> NDArray[np.bool_]:
    """For each hop: whether it stands out from the noise, and is joined to a syllable.

    A hop stands out if its power in any band is over 5 times that band's 15th percentile.
    """
    spectra = np.abs(np.fft.rfft(samples.reshape(-1, _HOP) * np.hanning(_HOP))) ** 2
    held = np.pad(np.add.reduceat(spectra, _BAND_EDGES, axis=1), ((1, 1), (0, 0)), "edge")
    powers = (held[:-2] + held[1:-1] + held[2:]) / 3
    peak = powers.sum(axis=1).max()
    # A recording that is already trimmed has no quiet, so the threshold has a ceiling too.
    noise = np.quantile(powers, 0.15, axis=0)
    above = (powers > np.clip(5 * noise, _FAINTEST_SOUND * peak, _SURELY_SOUND * peak)).any(axis=1)
    loud = above & (powers.sum(axis=1) > _FAINTEST_SYLLABLE * peak)
    syllables = _count_within(loud, _SYLLABLE // 2 + 1) == _SYLLABLE + 2
    hops = np.flatnonzero(
        above & (_count_within(syllables, _REACH) > 0 if syllables.any() else True)
    )
    sounding = np.zeros(len(above), bool)
    for run in np.split(hops, 1 + np.flatnonzero(np.diff(hops) > _CLOSURE)):
        sounding[run] = syllables[run].any() or not syllables.any()
    return sounding


def _count_within(flags: NDArray[np.bool_], reach: int) -> NDArray[np.int_]:
    """For each hop, how many flags are set no further than this from it."""
    return np.convolve(flags.astype(int), np.ones(2 * reach + 1, int))[reach:-reach]
