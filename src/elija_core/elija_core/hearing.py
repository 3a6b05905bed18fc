"""What Elija hears, and the perception that finds, compares and recognises sounds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from elija_core.acoustics import AcousticModel, Answer, Decoding, Fit, Search, Speaker
from elija_core.sound import Floats, Ints, SharedFloats, Sound


@dataclass(frozen=True, eq=False)
class Spectrogram:
    """Band levels (frames, bands) in dB relative to full scale, low bands first."""

    levels_db: Floats
    centres_hz: SharedFloats
    hop_s: float


@dataclass(frozen=True, eq=False)
class Segment:
    """A stretch of speech, timed in seconds of audio since the stream began."""

    start_s: float
    end_s: float
    sound: Sound


@dataclass(frozen=True, eq=False)
class Heard:
    """The segmenter's report on one block of the microphone's stream."""

    until_s: float
    """How much audio has been heard, this block included."""
    speaking: bool
    """Whether a segment has begun and not yet closed."""
    segments: tuple[Segment, ...]
    """The segments that closed in this block."""


@dataclass(frozen=True, eq=False)
class Template:
    """One of the caregiver's sounds, to be recognised again."""

    id: int
    sound: Sound
    category: int
    """Templates of one category are searched together by the two-stage search."""


@dataclass(frozen=True)
class Match:
    """A template, and the stretch of the input that it explains."""

    id: int
    distance: float
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Parse:
    """One reading of a sound as a sequence of templates."""

    matches: tuple[Match, ...]
    distance: float


@dataclass(frozen=True, eq=False)
class Clusters:
    """``labels`` (items,) gives each item's cluster, ``exemplars`` (clusters,) the central item."""

    labels: Ints
    exemplars: Ints


class Listener(Protocol):
    def feed(self, block: Sound) -> Heard:
        """Hear the next block of the microphone's stream, at ``MICROPHONE_RATE_HZ``."""
        ...


class Perception(Protocol):
    """The papers' course uses the templates, and the default course the acoustic model."""

    def analyse(self, sounds: Sequence[Sound]) -> list[Spectrogram]:
        """Each sound's auditory spectrogram. Sounds of one rate get the same bands."""
        ...

    def compare(self, first: Sequence[Sound], second: Sequence[Sound]) -> Floats:
        """The DTW distance of each ``first[i]`` from ``second[i]``."""
        ...

    def cluster(self, sounds: Sequence[Sound], count: int, seed: int) -> Clusters:
        """DTW K-means into at most ``count`` clusters, none of them empty."""
        ...

    def remember(self, templates: Sequence[Template], replace: bool) -> None:
        """Add templates; with ``replace``, forget all earlier ones first."""
        ...

    def recognise(self, sound: Sound, count: int) -> list[Match]:
        """Up to ``count`` templates that match the whole sound, best first."""
        ...

    def parse(self, sound: Sound, count: int) -> list[Parse]:
        """Up to ``count`` different readings of the sound as templates in a row, best first."""
        ...

    def front_end(self) -> str:
        """The identity of the front end. An acoustic model means nothing to any other."""
        ...

    def observe(self, answers: Sequence[Answer]) -> None:
        """Keep these for `fit`, in place of any with the same turn."""
        ...

    def fit(self, turns: tuple[int, ...]) -> Fit:
        """Fit an acoustic model to the answers of these turns, and forget any others."""
        ...

    def adopt(self, model: AcousticModel) -> None:
        """Use this model in the methods below."""
        ...

    def identify(self, sound: Sound, speakers: Sequence[Speaker]) -> Speaker:
        """Which of these said it, or else a new speaker with the next id."""
        ...

    def adapt(self, speaker: Speaker, answers: Sequence[Answer]) -> Speaker:
        """The speaker, with these utterances heard too. It has none if the model can't adapt."""
        ...

    def decode(self, sound: Sound, speaker: Speaker, searches: Sequence[Search]) -> list[Decoding]:
        """For each search, the sound as a row of units."""
        ...

    def contrast(self, first: Sound, second: Sound, speaker: Speaker) -> Floats:
        """For each frame of the first, how many frames of the second plainly differ from it."""
        ...
