"""Front ends: what of a sound is matched. The default one is in cepstra.py."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Ints, Sound, centred
from elija_perception.dtw import Bank, Query, Warping
from elija_perception.filters import QUIETEST_POWER, Analysis, gammatone, vocoder


class FrontEnd(ABC):
    """To make your own, override `frames`, and name the class in the ``front_end`` setting.

    Every sound arrives at 16 kHz. All that any course hears of the caregiver is made from `frames`.
    """

    analysis = Analysis(gammatone, bands=32, top_hz=12_000, hop_s=0.01)
    """The bands that `Ear.analyse` reports, and the hop of the features."""
    warping = Warping()
    context_s: tuple[float, ...] = (-0.04, -0.02, 0, 0.02, 0.04)
    """The frames that an LDA reads together, since a consonant shows in how the sound moves."""

    @property
    def context_frames(self) -> Ints:
        """``context_s`` as offsets (taps,) in frames."""
        return np.rint(np.divide(self.context_s, self.analysis.hop_s)).astype(np.int32)

    @abstractmethod
    def frames(self, sound: Sound) -> Floats:
        """What is heard of a sound: an array (frames, width) with at least one frame."""

    def template(self, sound: Sound) -> Floats:
        """What is kept of a sound that is to be recognised again."""
        return self.frames(sound)

    def features(self, frames: Floats) -> Floats:
        """What is matched of a template, when two sounds are compared on equal terms."""
        return frames

    def coarse(self, sound: Sound) -> Floats:
        """Observations (frames, width) for an LDA, which is fitted to one caregiver's answers."""
        return self.features(self.frames(sound))

    def fine(self, sound: Sound) -> Floats:
        """Observations (frames, width) for a network, which has answers enough for every detail."""
        return self.coarse(sound)

    def match(self, sound: Sound, templates: Bank) -> tuple[Query, Iterator[Bank]]:
        """The sound as a query, and each version of the templates to try on it."""
        return Query.whole(self.frames(sound)), iter([templates])

    def powers(self, sound: Sound) -> Floats:
        """The power (frames, bands) in each band, without any DC offset."""
        return self.analysis.at(MICROPHONE_RATE_HZ).powers(centred(sound).samples)


class Gammatone(FrontEnd):
    """The original's 64 gammatone channels, in dB below each frame's total power.

    frame = 10 log10(p / sum(p)) / sqrt(bands)        p is the power (bands,) in each band
    """

    analysis = Analysis(gammatone, bands=64, top_hz=12_000, hop_s=0.02)
    warping = Warping(parse_penalty=1.0, entry=20.0)

    def frames(self, sound: Sound) -> Floats:
        powers = self.powers(sound)
        powers += 1e-6 * powers.max() + QUIETEST_POWER  # Empty bands hold only rounding noise.
        levels: Floats = 10 * np.log10(powers / powers.sum(axis=1, keepdims=True))
        levels /= powers.shape[1] ** 0.5  # Distances are then RMS dB.
        return levels


class Vocoder(Gammatone):
    """The papers' 21-channel vocoder with a 16 ms hop, normalised in the same way."""

    analysis = Analysis(vocoder, bands=21, top_hz=7_000, hop_s=0.016)
