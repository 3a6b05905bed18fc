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
    """A sound, explained as a sequence of templates. A smaller distance is better."""

    matches: tuple[Match, ...]
    distance: float


@dataclass(frozen=True, eq=False)
class Clusters:
    """``labels`` (items,) gives each item's cluster, ``exemplars`` (clusters,) the central item."""

    labels: Ints
    exemplars: Ints


class Listener(Protocol):
    def feed(self, block: Sound) -> Heard:
        """Take the microphone's next ``block``, at ``MICROPHONE_RATE_HZ``, and report on it."""
        ...


class Perception(Protocol):
    """All hearing. The papers' course uses the templates, and the default course the unit HMMs.

    Sounds may have any rate. `elija_perception.core.Ear` has examples.
    """

    def analyse(self, sounds: Sequence[Sound]) -> list[Spectrogram]:
        """An auditory spectrogram for each of the ``sounds``. Those of one rate share bands."""
        ...

    def compare(self, first: Sequence[Sound], second: Sequence[Sound]) -> Floats:
        """The DTW distances (pairs,) of each ``first[i]`` from ``second[i]``."""
        ...

    def cluster(self, sounds: Sequence[Sound], count: int, seed: int) -> Clusters:
        """Sort the ``sounds`` into at most ``count`` clusters, none empty, by DTW K-means.

        The result depends on the sounds and the ``seed`` alone.
        """
        ...

    def remember(self, templates: Sequence[Template], replace: bool) -> None:
        """Keep ``templates`` to recognise and parse with. ``replace`` first drops all others."""
        ...

    def recognise(self, sound: Sound, count: int) -> list[Match]:
        """Up to ``count`` matches of a template with the whole ``sound``, best first."""
        ...

    def parse(self, sound: Sound, count: int) -> list[Parse]:
        """Up to ``count`` different parses of the ``sound`` into templates, best first."""
        ...

    def front_end(self) -> str:
        """The identity of the front end. An acoustic model means nothing to any other."""
        ...

    def observe(self, answers: Sequence[Answer]) -> None:
        """Keep these labelled ``answers`` for `fit`, in place of any with the same turn."""
        ...

    def fit(self, turns: tuple[int, ...]) -> Fit:
        """Train unit HMMs on the answers observed in these ``turns``, and forget any others.

        Returns the model, which is not adopted, and how well it explains each answer.
        """
        ...

    def adopt(self, model: AcousticModel) -> None:
        """Use this ``model`` in the methods below. One of another front end is a ValueError."""
        ...

    def identify(self, sound: Sound, speakers: Sequence[Speaker]) -> Speaker:
        """Which of the ``speakers`` said the ``sound``, or else a new one with the next id.

        If there are none, or the model can't adapt, the speaker is always new.
        """
        ...

    def adapt(self, speaker: Speaker, answers: Sequence[Answer]) -> Speaker:
        """A copy of the ``speaker`` whose statistics include these ``answers``.

        If the model can't adapt, the speaker is returned unchanged.
        """
        ...

    def decode(self, sound: Sound, speaker: Speaker, searches: Sequence[Search]) -> list[Decoding]:
        """For each of the ``searches``, the Viterbi decoding of the ``sound`` into units.

        The model is adapted to the ``speaker``.
        """
        ...

    def contrast(self, first: Sound, second: Sound, speaker: Speaker) -> Floats:
        """The error (frames,) at each frame of ``first``, when ``second`` is aligned with it.

        Both are said by the ``speaker``. Each frame of ``second`` adds from 0, if it is the same
        sound, to 1, if it is clearly another. The frames are those of `decode`.
        """
        ...
