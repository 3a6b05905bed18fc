"""The caregiver's speech. Words and reformulations are both said from phones, and sound alike."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from elija_caregiver.espeak import Espeak, Manner
from elija_caregiver.kokoro import Kokoro
from elija_caregiver.languages import Language
from elija_caregiver.phones import FRICATIVES, NASALS, VOWELS, Pronunciation
from elija_caregiver.piper import Piper
from elija_caregiver.spelling import spoken_form
from elija_core.sound import Sound

LONGEST_WORD = 40
"""In phones."""
_NOISE = re.compile(r"(?=.*([fhmnrsvz])\1)[bcdfghkmnprstvz]+")
"""A word with no vowel and a drawn-out consonant, such as "mmm", "shh", "grrr" or "pff"."""
_NOISE_LETTERS = {"sch": "ʃ", "sh": "ʃ", "ch": "ʃ", "c": "k", "g": "ɡ"}
_PIPER_RATE = 175
"""The words a minute at which a Piper voice speaks unhurried."""
_FADE_S = 0.01
_HELD = (FRICATIVES | NASALS) - {"ʁ"}


class Mouth:
    def __init__(self, language: Language, voice: str, syllable_pause_s: float = 0.0) -> None:
        self._language = language
        self._syllable_pause_s = syllable_pause_s
        self._neural: Piper | Kokoro | None = None
        kind, _, source = voice.partition(":")
        if kind in ("piper", "kokoro"):
            if language.code != "en":
                raise ValueError(f"{kind.title()} voices speak English, not {language.code!r}")
            self._neural = Piper(source) if kind == "piper" else Kokoro.named(source)
            voice = language.voice
        self._espeak = Espeak(_full_name(language, voice))
        self._readings = {phone: [phone] for phone in language.phones} | {
            symbol: phones.split(".") for symbol, phones in language.folded.items()
        }
        self._symbol = re.compile("|".join(map(re.escape, sorted(self._readings, key=len)[::-1])))

    def pronounce(self, entries: Sequence[str]) -> list[Pronunciation]:
        """The pronunciation of each entry of a word list."""
        texts = [spoken_form(entry, self._language.code) for entry in entries]
        noises = {word for text in texts for word in text.split() if _NOISE.fullmatch(word)}
        misread = self._language.misread | {noise: self._noise(noise) for noise in noises}
        parts = [re.split(rf"(?<!\S)({'|'.join(misread)})(?!\S)", text) for text in texts]
        runs = [run for part in parts for run in part if run.strip()]
        readings = dict(zip(runs, self._espeak.read(self._language.voice, runs), strict=True))
        readings |= misread
        words = [self._word(" ".join(readings.get(run, "") for run in part)) for part in parts]
        for entry, word in zip(entries, words, strict=True):
            if not word.phones:
                raise ValueError(f"the caregiver can't say {entry!r}: it has no speech sounds")
            if len(word.phones) > LONGEST_WORD:
                raise ValueError(f"{entry[:40]!r} is too long: over {LONGEST_WORD} speech sounds")
        return words

    def say(self, word: Pronunciation, manner: Manner, rng: np.random.Generator) -> Sound:
        """The word, with no silence before or after it."""
        parts = syllables(word, self._language) if self._syllable_pause_s else [word]
        first, *rest = (self._utter(part, manner, rng) for part in parts)
        pause = round(self._syllable_pause_s * first.rate_hz)
        later = [np.pad(sound.samples, (pause, 0)) for sound in rest]
        return Sound(np.concatenate([first.samples, *later]), first.rate_hz)

    def _utter(self, word: Pronunciation, manner: Manner, rng: np.random.Generator) -> Sound:
        held = not self._neural and len(word.phones) == 1 and word.phones[0] in _HELD
        if VOWELS.isdisjoint(word.phones) and not held:  # Alone, it would be a click or nothing.
            word = Pronunciation((*word.phones, *self._readings["ə"]))
        if self._neural:
            # Played a little faster or slower, it varies in pitch as well.
            speed = 1 + (manner.pitch - 50) / 400
            if isinstance(self._neural, Piper):
                sound = self._neural.say(word, slowness=speed * _PIPER_RATE / manner.rate, rng=rng)
            else:
                sound = self._neural.say(word)
            return trimmed(Sound(sound.samples, 50 * round(sound.rate_hz * speed / 50)), 0.01)
        sound, starts = self._espeak.say("|".join(espeak_names(word, self._language)), manner)
        # Some variants add an acoustic echo, which would sound like one more phone at the end.
        last = max(i for i, (name, _) in enumerate(starts) if not name.startswith("_"))
        fade = round(_FADE_S * sound.rate_hz)
        samples = sound.samples[: starts[last + 1][1] + fade]
        samples[-fade:] *= np.linspace(1, 0, fade)
        return trimmed(Sound(samples, sound.rate_hz), 0.003)

    def _noise(self, text: str) -> str:
        """Its reading, a sound for each run of a letter, where espeak-ng would spell it out."""
        sounds = re.findall(r"s?ch|sh|.", re.sub(r"(.)\1+", r"\1", text))
        growl = "ɝ" if "ɝ" in self._readings else "ʁ"
        return ".".join((_NOISE_LETTERS | {"r": growl}).get(sound, sound) for sound in sounds)

    def _word(self, reading: str) -> Pronunciation:
        phones: list[str] = []
        stressed = set()
        for token in re.sub(r"\(.*?\)|\.", " ", reading).split():
            if token.startswith("ˈ"):
                stressed.add(len(phones))
            phones += [p for symbol in self._symbol.findall(token) for p in self._readings[symbol]]
        return Pronunciation.stressing(phones, stressed)


def espeak_names(word: Pronunciation, language: Language) -> Iterator[str]:
    if len(word.phones) == 1 and word.phones[0] in _HELD:
        # A consonant by itself is held: as a syllabic nasal, or by saying it over.
        name = language.names[word.phones[0]]
        yield from [f"{name}-"] if word.phones[0] in NASALS - {"ɲ"} else [name] * 3
        return
    for i, phone in enumerate(word.phones):
        if i not in word.stressed:
            yield language.weak_names.get(phone, language.names[phone])
            continue
        if i - 1 in word.stressed and phone in VOWELS:
            yield "?"  # Two stressed vowels in a row are parted by a glottal stop: "uh-oh".
        yield "'" + language.names[phone]


def syllables(word: Pronunciation, language: Language) -> list[Pronunciation]:
    """Each vowel takes the longest onset that the language allows."""
    phones = word.phones
    nuclei = [i for i, phone in enumerate(phones) if phone in VOWELS]
    cuts = [
        next((i for i in range(before + 1, vowel) if phones[i:vowel] in language.onsets), vowel)
        for before, vowel in pairwise(nuclei)
    ]
    return [
        Pronunciation(
            phones[start:end], frozenset(i - start for i in word.stressed if start <= i < end)
        )
        for start, end in pairwise([0, *cuts, len(phones)])
    ]


def trimmed(sound: Sound, share_of_peak: float) -> Sound:
    """From the first sample that reaches this share of the peak, to the last."""
    sizes = np.abs(sound.samples)
    audible = np.flatnonzero(sizes >= share_of_peak * sizes.max())
    return Sound(sound.samples[audible[0] : audible[-1] + 1], sound.rate_hz)


def _full_name(language: Language, voice: str) -> str:
    """`f3` and `en-us+f3` are both voices of English; `fr+f3` is not."""
    if not re.fullmatch(r"[\w-]+(\+[\w -]+)?", voice):
        raise ValueError(f"unknown voice {voice!r}; try one such as f3 or {language.voice}+m3")
    if re.match(rf"{language.code}($|[-+])", voice):
        return voice
    if re.match(r"[a-z]{2}($|[-+])|.*\+", voice):
        raise ValueError(f"voice {voice!r} is not a voice of the language {language.code!r}")
    return f"{language.voice}+{voice}"
