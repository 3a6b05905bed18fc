"""Her ear: from audio to the phones of her language, with no word in mind."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from elija_caregiver.decoder import Span, any_syllables, exactly
from elija_caregiver.languages import Language, language_named
from elija_caregiver.network import FRAME_S, Network, SmallNetwork, log_softmax
from elija_caregiver.phones import VOWELS, Word
from elija_caregiver.wav2vec2 import MODEL, Wav2Vec2Network
from elija_core.sound import Sound

_MARGIN = 3
"""Frames of the network for which she listens before and after a sound."""
MARGIN_S = _MARGIN * FRAME_S
_WANDER = 0.3
"""How far her leaning to each phone varies from one hearing to the next, in nats a frame."""
_LEAST_CLARITY = 0.35
_LONGEST_ECHO = 14
"""In phones."""


@dataclass(frozen=True)
class Hearing:
    word: Word
    """Empty if she heard no speech."""
    clarity: float
    """From 0 to 1: the geometric mean of the phones' probabilities."""

    @property
    def like_her_language(self) -> bool:
        """Whether she could say it back."""
        return self.clarity >= _LEAST_CLARITY and len(self.word.phones) <= _LONGEST_ECHO


class Ear:
    def __init__(self, language: Language, network: Network, in_room: bool = False) -> None:
        """``in_room``, a sound comes with ``MARGIN_S`` of the room on each side, for silence."""
        self._in_room = in_room
        self._language = language
        self._network = network
        self._decoder = any_syllables(language)

    def hear(self, sound: Sound, rng: np.random.Generator | None = None) -> Hearing:
        """With `rng`, a sound on the border of two phones is heard now as one, now as the other."""
        sound = sound if self._in_room else _with_margins(sound)
        scores = self._network.log_probabilities(sound)
        if rng is not None:
            scores[:, 1:] += rng.normal(0, _WANDER, len(self._language.phones)).repeat(2)
            scores = log_softmax(scores)
        spans = self._decoder.decode(scores)
        if not spans:
            return Hearing(Word(()), 0.0)
        word = Word(tuple(span.phone for span in spans), self._stress(spans, sound))
        return Hearing(word, float(np.exp(np.log([s.probability + 1e-6 for s in spans]).mean())))

    def align(self, sound: Sound, phones: Sequence[str]) -> list[float]:
        """When each of these phones starts, and the last one ends, in seconds."""
        scores = self._network.log_probabilities(_with_margins(sound))
        spans = exactly(self._language, phones).decode(scores)
        frames = [*(span.start for span in spans), spans[-1].end]
        return [max(0, frame - _MARGIN - 0.5) * FRAME_S for frame in frames]

    def _stress(self, spans: Sequence[Span], sound: Sound) -> frozenset[int]:
        """French stresses the last vowel. Otherwise it is the first, unless another stands out."""
        strong = VOWELS - self._language.unstressable
        nuclei = [i for i, span in enumerate(spans) if span.phone in strong]
        if self._language.final_stress or len(nuclei) < 2:
            return frozenset(nuclei[-1:])
        frame = round(FRAME_S * sound.rate_hz)
        vowels = [sound.samples[frame * spans[i].start : frame * spans[i].end] for i in nuclei]
        weights = [len(vowel) * np.square(vowel).mean() ** 0.3 for vowel in vowels]  # Stevens's law
        weights[0] *= 1.6
        return frozenset([nuclei[int(np.argmax(weights))]])


def transcribe(sound: Sound, language: str = "en", ear: str = "small") -> Hearing:
    """What she hears in a sound, for evaluation. Such labels are model-labelled."""
    return _ear_of(language, ear).hear(sound)


@cache
def _ear_of(code: str, name: str) -> Ear:
    language = language_named(code)
    return Ear(language, network_named(name, language))


def network_named(name: str, language: Language) -> Network:
    kind, _, source = name.partition(":")
    if name == "small":
        return SmallNetwork(language.code)
    if kind == "wav2vec2":
        return Wav2Vec2Network(language.code, os.path.expanduser(source) or MODEL)  # noqa: PTH111
    raise ValueError(f"unknown ear {name!r}; choose small, wav2vec2 or wav2vec2:FOLDER")


def _with_margins(sound: Sound) -> Sound:
    return Sound(np.pad(sound.samples, round(MARGIN_S * sound.rate_hz)), sound.rate_hz)
