"""The pitch and loudness of the caregiver's speech, each against the rest of its own utterance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from elija_core.acoustics import Span
from elija_core.audio_files import resample
from elija_core.sound import Floats, Sound

_RATE_HZ, _WINDOW = 8000, 200
_SHORTEST_LAG, _LONGEST_LAG = _RATE_HZ // 600, _RATE_HZ // 70
_THRESHOLD, _APERIODIC = 0.15, 0.4
_RANGE_DB, _RANGE_SEMITONES = 25.0, 10.0


@dataclass(frozen=True, eq=False)
class Contours:
    """One value for each frame (frames,)."""

    semitones: Floats
    """F0 above its median in the utterance, or NaN where there is no voice."""
    level_db: Floats
    """Power against that of the loudest frame."""

    def measured(self, spans: Sequence[Span]) -> tuple[Span, ...]:
        """The spans, each with the median pitch of its voiced frames and its greatest level."""
        return tuple(
            replace(
                span,
                pitch=_median(self.semitones[span.start : span.end]),
                level_db=float(self.level_db[span.start : span.end].max()),
            )
            for span in spans
        )

    @property
    def rise(self) -> float:
        """The median pitch of the last 12% of the voiced frames, less that from 50% to 80%."""
        voiced = self.semitones[np.isfinite(self.semitones)]
        early, late, last = (int(share * len(voiced)) for share in (0.5, 0.8, 0.88))
        return _median(voiced[last:]) - _median(voiced[early:late])


def contours(sound: Sound, centres_s: Floats) -> Contours:
    """Pitch and level at these times (frames,), by YIN (de Cheveigné and Kawahara, 2002).

        d(lag) = sum over 25 ms of (x[t] - x[t + lag])^2        d'(lag) = d(lag) / mean d(1..lag)

    The period is the first dip of d' that is under 0.15, or within 0.05 of the lowest, from 70 to
    600 Hz. A frame is voiced if that is under 0.4, its level is within 25 dB of the greatest, and
    its pitch within 10 semitones of the median.
    """
    size = _WINDOW + _LONGEST_LAG + 1
    samples = np.pad(resample(sound, _RATE_HZ).samples, size)
    starts = (np.rint(centres_s * _RATE_HZ).astype(int) + size // 2).clip(0, len(samples) - size)
    frames = samples[starts[:, None] + np.arange(size)].astype(float)
    lags = np.arange(_LONGEST_LAG + 2)
    spectra = np.fft.rfft(frames, 512) * np.fft.rfft(frames[:, :_WINDOW], 512).conj()
    energy = np.pad(np.square(frames).cumsum(axis=1), ((0, 0), (1, 0)))
    shifted = energy[:, lags + _WINDOW] - energy[:, lags]
    differences = shifted[:, :1] + shifted - 2 * np.fft.irfft(spectra)[:, lags] + 1e-12
    scaled = differences * lags / differences.cumsum(axis=1)
    left, middle, right = (scaled[:, _SHORTEST_LAG + at : _LONGEST_LAG + at] for at in (-1, 0, 1))
    dips = np.where((middle <= left) & (middle <= right), middle, np.inf)
    low = dips <= np.maximum(_THRESHOLD, dips.min(axis=1, keepdims=True) + 0.05)
    first = np.arange(len(frames)), low.argmax(axis=1)
    bend = np.maximum(left[first] + right[first] - 2 * middle[first], 1e-9)
    periods = _SHORTEST_LAG + first[1] + ((left[first] - right[first]) / (2 * bend)).clip(-1, 1)
    power = shifted[:, _LONGEST_LAG // 2] + 1e-12
    level_db = 10 * np.log10(power / power.max())
    voiced = (dips[first] < _APERIODIC) & (level_db > -_RANGE_DB)
    semitones = np.where(voiced, -12 * np.log2(periods), np.nan)
    semitones -= _median(semitones)
    semitones[np.abs(semitones) > _RANGE_SEMITONES] = np.nan
    return Contours(semitones.astype(np.float32), level_db.astype(np.float32))


def _median(values: Floats) -> float:
    """Of those that are not NaN, or 0 if all are."""
    known = sorted(value for value in values.tolist() if value == value)
    return known[len(known) // 2] if known else 0.0
