"""The many caregivers: each is a voice that says back what was heard in some babbles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from elija_caregiver.core import CaregiverSettings
from elija_caregiver.espeak import Manner
from elija_caregiver.kokoro import Kokoro, styles_of
from elija_caregiver.languages import ENGLISH
from elija_caregiver.mouth import Mouth, trimmed
from elija_caregiver.phones import Pronunciation
from elija_caregiver.piper import Piper
from elija_core.sound import Sound
from tools.ear_training.voices import MAN, Order, Voice, rule_voices, timed_voices

_AMERICAN = (
    "af_alloy", "af_aoede", "af_bella", "af_heart", "af_jessica", "af_river", "af_sky", "am_adam",
    "am_echo", "am_fenrir", "am_michael", "am_onyx", "am_santa",
)  # fmt: skip
_BRITISH = (
    "bf_alice", "bf_emma", "bf_isabella", "bm_daniel", "bm_fable", "bm_george",
)  # fmt: skip
_FOREIGN = (
    "ef_dora", "em_alex", "ff_siwis", "hf_alpha", "hf_beta", "hm_omega", "hm_psi", "if_sara",
    "im_nicola", "jf_alpha", "jf_gongitsune", "jf_tebukuro", "jm_kumo", "pf_dora", "pm_alex",
    "zf_xiaobei", "zf_xiaoyi", "zm_yunjian", "zm_yunxi", "zm_yunyang",
)  # fmt: skip
"""These only lend their timbre. Kokoro's other voices are left unheard, for testing."""
_TIMBRE = slice(0, 128)
"""The half of a style that Kokoro's decoder reads. The other sets the prosody."""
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
    """Each English voice as it is, and then blends of one with any other."""
    english = _AMERICAN + _BRITISH
    british = number % len(english) >= len(_AMERICAN)
    names = [english[number % len(english)], rng.choice(english + _FOREIGN)]
    styles, other = (styles_of(str(folder / f"{n}.bin") if folder else n) for n in names)
    if number >= len(english):
        part = _TIMBRE if names[1] in _FOREIGN else slice(None)
        styles[:, part] += rng.uniform(0.4, 0.9) * (other - styles)[:, part]
        british = british or names[1] in _BRITISH
    voice = Kokoro(styles, british)
    for phrase in phrases:
        yield voice.say(*phrase, ending=_ending(rng))


def _ending(rng: np.random.Generator) -> str:
    return str(rng.choice(list("...!?")))
