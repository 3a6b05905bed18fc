"""The default front end: gammatone levels, as observations for the units and as templates.

With p a band's power, relative to that of the loudest frame in all bands, the observations are

    coarse = the first 16 cepstra of ln(1 + p / floor)
    fine = log10(p + 1e-6) / 2 + 1.5,  after p is weighted towards high frequencies

Each template is heard as it would sound in the input's room. It is kept as band powers. With n the
input's noise, e a reverberant share and r the powers as they decay in a room:

    level = log2((1 - e) p + e r + floor + 0.4 n)       for a template, with e = 0 and e = 0.6
    level = log2(max(p - 1.4 n, 0) + floor + 0.4 n)     for the input

So whatever the noise hides looks the same in both. A frame's feature v is the liftered cosine
transform of its levels, less a share of the sound's mean, and the slope of that transform. It is
scaled by 1 / sqrt(|v|^2 + softness^2): strong shapes are compared by angle, and faint ones, which
are mostly noise, stay small.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Sound
from elija_perception.dtw import Bank, Query, Warping
from elija_perception.front_ends import FrontEnd
from elija_perception.segmenter import outer_speech_bounds

_TILT, _TILT_TOP_HZ = 1.5, 3_500  # Power is weighted by this power of frequency, up to here.
_FLOOR = 10**-4.8

_CEPSTRA = 16
_LEVEL_WEIGHT = 0.3  # Of the slope of c0; cepstrum k is weighted by sqrt(k).
_MEAN_SHARE = 0.55  # The mean holds the microphone's colour, but also a short word's vowel.
_SLOPE_WEIGHT, _SLOPE_FRAMES = 1.1, 4
_SOFTNESS = 1.3

_NOISE_QUANTILE = 0.1
_MOST_NOISE = 0.1  # Of the peak: a steady sound is not all noise.
_NOISE_REMOVED, _NOISE_ADDED = 1.4, 0.4
_ECHOES = ((0.0, 0), (0.6, 2))  # The reverberant share, and the frames that it adds.
_ECHO_DECAY = 0.63  # A frame, which is an RT60 of 0.3 s.

_FINE_FLOOR = 1e-6
_SETTLING = 2  # Frames.

# A sound runs between its outermost frames within a range of its peak, and clear of its noise.
_RECORDED_RANGE, _INPUT_RANGE, _TEMPLATE_RANGE = 10**-6.0, 10**-4.0, 10**-2.7
_CLEAR_BAND, _CLEAR_SHARE = 2.7, 0.2
_PADDING_FRAMES = 3
_GAP_COST = 5.0  # Of leaving a frame unmatched, for each doubling of its bands over the noise.


class AdaptiveCepstra(FrontEnd):
    warping = Warping(
        squared=True, penalty=0.12, parse_penalty=0.01, hurry=0.05, entry=2.5, parse_gap=0.2
    )

    def __init__(self) -> None:
        centres_hz = self.analysis.at(MICROPHONE_RATE_HZ).centres_hz
        bands = len(centres_hz)
        order = np.arange(_CEPSTRA)[:, None]
        lifter = np.where(order, np.sqrt(order), _LEVEL_WEIGHT)
        waves = np.cos(np.outer(np.arange(bands) + 0.5, np.arange(_CEPSTRA)) * np.pi / bands)
        self._dct = (waves / bands**0.5).astype(np.float32)
        self._transform = (waves.T / bands * lifter / np.sqrt(np.mean(lifter**2))).astype(
            np.float32
        )
        self._tilt = np.minimum(centres_hz / _TILT_TOP_HZ, 1) ** _TILT
        self._floor = np.full(bands, _FLOOR, np.float32)

    def frames(self, sound: Sound) -> Floats:
        """Levels (frames, bands) in dB."""
        return self.analysis.at(MICROPHONE_RATE_HZ).spectrograms([sound])[0].levels_db

    def coarse(self, sound: Sound) -> Floats:
        """Cepstra (frames, 16), for an LDA."""
        powers = self._powers(sound)
        return np.asarray(np.log1p(powers / (_FLOOR * powers.sum(axis=1).max())) @ self._dct)

    def fine(self, sound: Sound) -> Floats:
        """Log band powers (frames, bands), for a network."""
        powers = self._powers(_at_full_scale(sound))
        # The filters start from rest, which would make the room's noise seem to begin, as an /h/.
        powers[:_SETTLING] = powers[: _SETTLING + 1][-1]
        return self.compressed(powers)

    def compressed(self, powers: Floats) -> Floats:
        """Band powers (frames, bands) as fine observations."""
        tilted = powers * np.sqrt(self._tilt)
        return np.asarray(np.log10(tilted / tilted.sum(axis=1).max() + _FINE_FLOOR) / 2 + 1.5)

    def template(self, sound: Sound) -> Floats:
        powers, noise, _ = self._speech(sound, _TEMPLATE_RANGE)
        return _between(np.zeros_like(noise), powers)

    def features(self, frames: Floats) -> Floats:
        return self._cepstra(Bank([frames]), self._floor).sequence(0)

    def match(self, sound: Sound, templates: Bank) -> tuple[Query, Iterator[Bank]]:
        powers, noise, start = self._speech(sound, _INPUT_RANGE)
        powers = _between(noise, powers)
        floor = self._floor + _NOISE_ADDED * noise
        cleaned = np.maximum(powers - _NOISE_REMOVED * noise, 0)
        features = self._cepstra(Bank([cleaned]), floor).sequence(0)
        excess = np.log2((powers + self._floor) / (noise + self._floor)).clip(0).mean(axis=1)
        query = Query(features, _GAP_COST * excess, start - 1)
        return query, (self._cepstra(templates, floor, *echo) for echo in _ECHOES)

    def _speech(self, sound: Sound, range_: float) -> tuple[Floats, Floats, int]:
        """The powers of the sound proper and of its noise, and the frame where it starts."""
        spoken = slice(*(round(each / self.analysis.hop_s) for each in outer_speech_bounds(sound)))
        powers = self._powers(_at_full_scale(sound))[spoken] * self._tilt
        held = np.concatenate([powers[:1], powers, powers[-1:]])
        powers = (held[:-2] + 2 * powers + held[2:]) / 4
        total = powers.sum(axis=1)
        # Silence that an editor added tells nothing of the room, nor do filters that start up.
        recorded = powers[_span(total, _RECORDED_RANGE * total.max())]
        settled = recorded[2:-1] if len(recorded) > 3 else recorded
        noise = np.sort(settled, axis=0)[int(_NOISE_QUANTILE * len(settled))]
        noise *= min(1, _MOST_NOISE * total.max() / noise.sum())
        peak = total.max() - noise.sum()
        powers, noise = powers / peak, noise / peak
        clear = np.maximum(powers - _CLEAR_BAND * noise, 0).sum(axis=1)
        span = _span(clear, max(range_, _CLEAR_SHARE * noise.sum()))
        start = max(span.start - _PADDING_FRAMES, 0)
        return powers[start : span.stop + _PADDING_FRAMES], noise, spoken.start + start

    def _powers(self, sound: Sound) -> Floats:
        return np.asarray(10 ** (self.frames(sound) / 10))

    def _cepstra(self, powers: Bank, floor: Floats, echo: float = 0, tail: int = 0) -> Bank:
        recipe = (self._transform, _MEAN_SHARE, _SLOPE_WEIGHT, _SLOPE_FRAMES, _SOFTNESS)
        return powers.cepstra(*recipe, floor, echo, _ECHO_DECAY, tail)


def _at_full_scale(sound: Sound) -> Sound:
    """Levels stop at -120 dB, which would hide the weak bands of a faint recording."""
    return Sound(sound.samples / np.abs(sound.samples).max(initial=1e-20), sound.rate_hz)


def _span(values: Floats, least: float) -> slice:
    """From the first value that reaches ``least`` to the last; failing that, the greatest."""
    places = np.flatnonzero(values >= min(least, values.max()))
    return slice(int(places[0]), int(places[-1]) + 1)


def _between(background: Floats, powers: Floats) -> Floats:
    """With a frame of background each side, so that a clip cut close has an onset and an end."""
    return np.concatenate([background[None], powers, background[None]])
