"""The perception node's core."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from elija_core.audio_files import resample
from elija_core.hearing import Clusters, Heard, Match, Parse, Spectrogram, Template
from elija_core.plugins import load_class
from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Sound, centred
from elija_perception.borrowed import Wav2Vec2
from elija_perception.cepstra import AdaptiveCepstra
from elija_perception.clipping import unclipped
from elija_perception.clustering import dtw_k_means
from elija_perception.dtw import Bank, Query
from elija_perception.front_ends import FrontEnd, Gammatone, Vocoder
from elija_perception.pauses import split_at_pauses
from elija_perception.recogniser import Lexicon, TwoStageLexicon, best_in_a_row
from elija_perception.rescoring import SHORTLIST, Rescorer
from elija_perception.segmenter import Segmenter
from elija_perception.settings import EarSettings
from elija_perception.units.hearing import UnitHearing, checked

FRONT_ENDS = {
    "default": AdaptiveCepstra,
    "gammatone": Gammatone,
    "vocoder": Vocoder,
    "wav2vec2": Wav2Vec2,
}
MAX_PARSES = 1000


class Ear(UnitHearing):
    """Implements `Perception` and `Listener`, which document the methods.

    If it has adopted a network before it is given templates, `recognise` consults that too.

    >>> def glide(from_hz, to_hz, seconds):
    ...     hz = np.linspace(from_hz, to_hz, round(16_000 * seconds))
    ...     return Sound(np.float32(0.1 * np.sin(2 * np.pi * hz.cumsum() / 16_000)), 16_000)
    >>> ear = Ear(EarSettings())
    >>> rise, fall = glide(300, 2000, 0.3), glide(2000, 300, 0.3)
    >>> ear.remember([Template(1, rise, category=0), Template(2, fall, category=0)], replace=True)
    >>> [match.id for match in ear.recognise(glide(2000, 300, 0.4), count=2)]
    [2, 1]
    >>> ear.cluster([rise, fall, rise], count=2, seed=0).labels.tolist() in ([0, 1, 0], [1, 0, 1])
    True
    >>> ear.analyse([rise])[0].levels_db.shape
    (30, 32)
    """

    Settings = EarSettings

    def __init__(self, settings: EarSettings) -> None:
        self._settings = settings
        kind = FRONT_ENDS.get(settings.front_end) or load_class(settings.front_end)
        if not (isinstance(kind, type) and issubclass(kind, FrontEnd)):
            raise ValueError(f"front_end {settings.front_end!r} is not a subclass of FrontEnd")
        super().__init__(kind(), settings.front_end)
        self._segmenter = Segmenter(settings)
        self._templates: dict[int, Floats] = {}
        self._categories: dict[int, int] = {}
        self._rescorer: Rescorer | None = None

    def feed(self, block: Sound) -> Heard:
        if block.rate_hz != MICROPHONE_RATE_HZ:
            raise ValueError(f"the stream is at {block.rate_hz} Hz; expected {MICROPHONE_RATE_HZ}")
        return self._segmenter.feed(block.samples)

    def analyse(self, sounds: Sequence[Sound]) -> list[Spectrogram]:
        return self._front_end.analysis.spectrograms(sounds)

    def compare(self, first: Sequence[Sound], second: Sequence[Sound]) -> Floats:
        if len(first) != len(second):
            raise ValueError(f"cannot pair {len(first)} sounds with {len(second)}")
        features = {sound: self._features(sound) for sound in {*first, *second}}
        distances = [
            self._front_end.warping.distances(Query.whole(features[a]), Bank([features[b]]))[0]
            for a, b in zip(first, second, strict=True)
        ]
        return np.array(distances, np.float32)

    def cluster(self, sounds: Sequence[Sound], count: int, seed: int) -> Clusters:
        _check_count(count)
        features = [self._features(sound) for sound in sounds]
        return dtw_k_means(features, count, seed, self._front_end.warping)

    def remember(self, templates: Sequence[Template], replace: bool) -> None:
        sounds = {each.id: _audible(each.sound) for each in templates}
        frames = {id_: self._front_end.template(sound) for id_, sound in sounds.items()}
        if replace or not self._templates:
            self._templates, self._categories = {}, {}
            self._rescorer = Rescorer(self.network_features) if self.has_network else None
        if self._rescorer:
            self._rescorer.remember(sounds)
        self._templates |= frames
        self._categories |= {each.id: each.category for each in templates}
        for stale in ("_everything", "_by_category"):
            vars(self).pop(stale, None)

    def recognise(self, sound: Sound, count: int) -> list[Match]:
        _check_count(count)
        if not self._templates:
            return []
        lexicon = self._everything if self._settings.search == "all" else self._by_category
        sound = _audible(sound)
        if not self._rescorer:
            return lexicon.recognise(sound, count)
        nearest = lexicon.recognise(sound, max(count, SHORTLIST))
        return self._rescorer.rescored(sound, nearest)[:count]

    def parse(self, sound: Sound, count: int) -> list[Parse]:
        _check_count(count)
        if count > MAX_PARSES:
            raise ValueError(f"count is {count}; the limit is {MAX_PARSES} parses")
        if not self._templates:
            return []
        sound = _audible(sound)
        if self._settings.parsing == "connected":
            return self._everything.parse(sound, count)
        syllables = split_at_pauses(sound, self._settings.pause_s)
        return best_in_a_row([self._recognise_part(sound, s, count) for s in syllables], count)

    def _recognise_part(self, sound: Sound, part: slice, count: int) -> list[Match]:
        offset_s = part.start / sound.rate_hz
        return [
            replace(match, start_s=match.start_s + offset_s, end_s=match.end_s + offset_s)
            for match in self.recognise(Sound(sound.samples[part], sound.rate_hz), count)
        ]

    def _features(self, sound: Sound) -> Floats:
        return self._front_end.features(self._front_end.template(_audible(sound)))

    @cached_property
    def _everything(self) -> Lexicon:
        return Lexicon(self._front_end, self._templates)

    @cached_property
    def _by_category(self) -> TwoStageLexicon:
        return TwoStageLexicon(self._front_end, self._templates, self._categories)


def _audible(sound: Sound) -> Sound:
    return centred(resample(unclipped(checked(sound)), MICROPHONE_RATE_HZ))


def _check_count(count: int) -> None:
    if count < 1:
        raise ValueError(f"count is {count}; expected at least 1")
