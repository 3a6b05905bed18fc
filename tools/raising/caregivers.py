"""The many caregivers: each is a voice that says back what was heard in some babbles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from elija_caregiver.core import CaregiverSettings
from elija_caregiver.espeak import Manner
from elija_caregiver.languages import ENGLISH
from elija_caregiver.mouth import Mouth, trimmed
from elija_caregiver.phones import Pronunciation
from elija_caregiver.piper import Piper
from elija_core.sound import Sound
from tools.ear_training.kokoros import kokoro_voice
from tools.ear_training.voices import MAN, Order, Voice, rule_voices, timed_voices

_KOKOROS = 76
_WORDS_OF_PIPER = {"en_US-ljspeech-medium": 1200, "en_US-john-medium": 1200, "en_GB-cori-high": 400}
_WORDS_OF_OTHERS = {"rules": 2400, "espeak-men": 400, "espeak-women": 400}
_WORDS_OF_ANY_OTHER = 800
_QUIETEST = 0.004

Phrases = Sequence[Sequence[Pronunciation]]
Speak = Callable[[Phrases, np.random.Generator], Iterator[Sound | None]]


@dataclass(frozen=True)
class Caregiver:
    name: str
    runs: Sequence[int]
    """For each answer, how many babbles in a row it says back."""
    speak: Speak
    one_voice: bool = True

    def answers(self, phrases: Phrases, rng: np.random.Generator) -> list[Sound | None]:
        return [sound and trimmed(sound, _QUIETEST) for sound in self.speak(phrases, rng)]


def first_caregiver(babbles: int) -> Caregiver:
    """The caregiver of the first lesson, who says each sound much the same every time."""
    return Caregiver("first", [1] * babbles, _first)


def everyone(kokoro_voices: Path | None) -> Iterator[Caregiver]:
    """Kokoro's voices come from that folder, or else from the hub."""
    for voice in (*timed_voices(), *rule_voices()):
        if voice.language is ENGLISH and voice.phones == frozenset(ENGLISH.phones):
            words = _WORDS_OF_OTHERS.get(voice.name, _WORDS_OF_ANY_OTHER)
            one_voice = voice.name not in _WORDS_OF_OTHERS
            yield Caregiver(voice.name, [1] * words, partial(_by_order, voice), one_voice)
    for name, words in _WORDS_OF_PIPER.items():
        yield Caregiver(name, [1] * words, partial(_piper, name))
    for number in range(_KOKOROS):
        # Most of Kokoro's time goes on the silence around a word, so some answers are phrases.
        runs = [1] * 12 + [4] * 6
        yield Caregiver(f"kokoro-{number}", runs, partial(_kokoro, number, kokoro_voices))


def _first(phrases: Phrases, rng: np.random.Generator) -> Iterator[Sound]:
    mouth = Mouth(ENGLISH, CaregiverSettings().voice)
    return (mouth.say(word, Manner(150, 50, 50), rng) for (word,) in phrases)


def _by_order(voice: Voice, phrases: Phrases, rng: np.random.Generator) -> Iterator[Sound | None]:
    lowest_hz, highest_hz = (85, 160) if voice.formants == MAN else (95, 300)
    orders = [
        Order(word, lowest_hz * (highest_hz / lowest_hz) ** rng.random(), rng.uniform(0.9, 1.4))
        for (word,) in phrases
    ]
    return (take.sound if take else None for take in voice.speak(orders, rng))


def _piper(name: str, phrases: Phrases, rng: np.random.Generator) -> Iterator[Sound]:
    piper = Piper(name)
    for (word,) in phrases:
        yield piper.say(word, slowness=rng.uniform(1, 1.4), rng=rng, ending=_ending(rng))


def _kokoro(
    number: int, folder: Path | None, phrases: Phrases, rng: np.random.Generator
) -> Iterator[Sound]:
    voice = kokoro_voice(number, folder, rng)
    for phrase in phrases:
        yield voice.say(*phrase, ending=_ending(rng))


def _ending(rng: np.random.Generator) -> str:
    return str(rng.choice(list("...!?")))
