"""Her speech. Words and echoes both pass through her phones, so that they sound alike."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from elija_caregiver.espeak import Espeak, Manner
from elija_caregiver.languages import Language
from elija_caregiver.phones import VOWELS, Word
from elija_caregiver.spelling import spoken_form
from elija_core.sound import Sound

LONGEST_WORD = 40
"""In phones."""
_HUM = re.compile(r"([fmnsvz])\1\1+|(sh|sch|ch)h+")


class Mouth:
    def __init__(self, language: Language, voice: str) -> None:
        self._language = language
        self._espeak = Espeak(_full_name(language, voice))
        self._readings = {phone: [phone] for phone in language.phones} | {
            symbol: phones.split(".") for symbol, phones in language.folded.items()
        }
        self._symbol = re.compile("|".join(map(re.escape, sorted(self._readings, key=len)[::-1])))

    def pronounce(self, entries: Sequence[str]) -> list[Word]:
        """How she says each entry of a word list."""
        texts = [spoken_form(entry, self._language.code) for entry in entries]
        readings = self._espeak.read(self._language.voice, texts)
        words = [
            _hum(text) or self._word(reading) for text, reading in zip(texts, readings, strict=True)
        ]
        for entry, word in zip(entries, words, strict=True):
            if not word.phones:
                raise ValueError(f"the caregiver can't say {entry!r}: it has no speech sounds")
            if len(word.phones) > LONGEST_WORD:
                raise ValueError(f"{entry[:40]!r} is too long: over {LONGEST_WORD} speech sounds")
        return words

    def say(self, word: Word, manner: Manner) -> Sound:
        """The word, with no silence before or after it."""
        sound, _ = self._espeak.say("|".join(espeak_names(word, self._language)), manner)
        audible = np.flatnonzero(np.abs(sound.samples) > 1e-3)
        span = slice(audible[0], audible[-1] + 1) if len(audible) else slice(0)
        return Sound(sound.samples[span], sound.rate_hz)

    def _word(self, reading: str) -> Word:
        phones: list[str] = []
        stressed = set()
        for token in re.sub(r"\(.*?\)", " ", reading).split():
            if token.startswith("ˈ"):
                stressed.add(len(phones))
            phones += [p for symbol in self._symbol.findall(token) for p in self._readings[symbol]]
        return Word(tuple(phones), frozenset(stressed))


def espeak_names(word: Word, language: Language) -> Iterator[str]:
    for i, phone in enumerate(word.phones):
        if i not in word.stressed:
            yield language.weak_names.get(phone, language.names[phone])
            continue
        if i - 1 in word.stressed and phone in VOWELS:
            yield "?"  # Two stressed vowels in a row are parted by a glottal stop: "uh-oh".
        yield "'" + language.names[phone]


def _hum(text: str) -> Word | None:
    """ "Mmm" and "shh" are one held sound, which espeak-ng would spell out."""
    match = _HUM.fullmatch(text)
    return Word((match[1] or "ʃ",)) if match else None


def _full_name(language: Language, voice: str) -> str:
    """`f3` and `en-us+f3` are both voices of English; `fr+f3` is not."""
    if not re.fullmatch(r"[\w-]+(\+[\w -]+)?", voice):
        raise ValueError(f"unknown voice {voice!r}; try one such as f3 or {language.voice}+m3")
    if re.match(rf"{language.code}($|[-+])", voice):
        return voice
    if re.match(r"[a-z]{2}($|[-+])|.*\+", voice):
        raise ValueError(f"voice {voice!r} is not a voice of the language {language.code!r}")
    return f"{language.voice}+{voice}"
