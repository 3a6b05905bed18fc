"""The caregiver's speech. Words and reformulations are both said from phones, and sound alike."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from elija_caregiver.espeak import Espeak, Manner
from elija_caregiver.kokoro import Kokoro
from elija_caregiver.languages import Language, language_named
from elija_caregiver.phones import FRICATIVES, NASALS, VOWELS, Pronunciation
from elija_caregiver.piper import Piper
from elija_caregiver.spelling import spoken_form
from elija_core.entries import word_meant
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
            if language not in map(language_named, ("en", "en-gb")):
                raise ValueError(f"{kind.title()} voices speak English as shipped: en or en-gb")
            self._neural = Piper(source) if kind == "piper" else Kokoro.named(source)
            voice = language.voice
        self._espeak = Espeak(_full_name(language, voice))

    def pronounce(
        self, entries: Sequence[str], ipa: Mapping[str, str] | None = None
    ) -> list[Pronunciation]:
        """The pronunciation of each entry of a word list: its ``ipa``, or else its spelling's.

        An entry that ends in a question mark rises.
        """
        given = {entry: self._transcribed(entry, text) for entry, text in (ipa or {}).items()}
        spelt = [entry for entry in entries if entry not in given]
        words = given | dict(zip(spelt, self._read(spelt), strict=True))
        for entry, word in words.items():
            if not word.phones:
                raise ValueError(f"the caregiver can't say {entry!r}: it has no speech sounds")
            if len(word.phones) > LONGEST_WORD:
                raise ValueError(f"{entry[:40]!r} is too long: over {LONGEST_WORD} speech sounds")
        return [replace(words[each], rising=word_meant(each).endswith("?")) for each in entries]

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
            word = replace(word, phones=(*word.phones, *self._language.alphabet.read("ə").phones))
        if self._neural:
            # Played a little faster or slower, it varies in pitch as well.
            speed = 1 + (manner.pitch - 50) / 400
            ending = "?" if word.rising else "."
            if isinstance(self._neural, Piper):
                slowness = speed * _PIPER_RATE / manner.rate
                sound = self._neural.say(word, slowness=slowness, rng=rng, ending=ending)
            else:
                sound = self._neural.say(word, ending=ending)
            return trimmed(Sound(sound.samples, 50 * round(sound.rate_hz * speed / 50)), 0.01)
        names = "|".join(espeak_names(word, self._language))
        sound, starts = self._espeak.say(names, manner, word.rising)
        # Some variants add an acoustic echo, which would sound like one more phone at the end.
        last = max(i for i, (name, _) in enumerate(starts) if not name.startswith("_"))
        fade = round(_FADE_S * sound.rate_hz)
        samples = sound.samples[: starts[last + 1][1] + fade]
        samples[-fade:] *= np.linspace(1, 0, fade)
        return trimmed(Sound(samples, sound.rate_hz), 0.003)

    def _transcribed(self, entry: str, ipa: str) -> Pronunciation:
        try:
            return self._language.pronunciation(ipa)
        except ValueError as error:
            raise ValueError(f"in the pronunciation of {entry!r}, {error}") from error

    def _read(self, entries: Sequence[str]) -> Iterator[Pronunciation]:
        """espeak-ng reads all but the lexicon's words and noises, each run of words as a whole."""
        language = self._language
        texts = [spoken_form(entry, language).split() for entry in entries]
        used = {word for text in texts for word in text}
        known = {word: self._noise(word) for word in used if _NOISE.fullmatch(word)}
        for word in used & language.lexicon.keys():
            known[word] = language.pronunciation(language.lexicon[word])
        parts = [
            [
                run
                for is_known, words in groupby(text, known.__contains__)
                for run in (words if is_known else [" ".join(words)])
            ]
            for text in texts
        ]
        runs = [run for part in parts for run in part if run not in known]
        readings = map(language.alphabet.read, self._espeak.read(language.voice, runs))
        known |= zip(runs, readings, strict=True)
        return (Pronunciation.joining([known[run] for run in part]) for part in parts)

    def _noise(self, text: str) -> Pronunciation:
        """A sound for each run of a letter, where espeak-ng would spell it out."""
        sounds = re.findall(r"s?ch|sh|.", re.sub(r"(.)\1+", r"\1", text))
        symbols = _NOISE_LETTERS | ({"r": "ɝ"} if "ɝ" in self._language.phones else {})
        return self._language.alphabet.read(" ".join(symbols.get(each, each) for each in sounds))


def check_names(language: Language) -> None:
    """Refuse a voice or a phone's name that espeak-ng lacks. It would drop the rest of the word."""
    espeak, manner = Espeak(language.voice), Manner(400, 50, 50)

    def count(names: str) -> int:
        return sum(not name.startswith("_") for name, _ in espeak.say(names, manner)[1])

    vowel = next(name for phone, name in language.phones.items() if phone in VOWELS)
    tables = language.phones, language.unstressed, language.in_coda
    for phone, name in (pair for table in tables for pair in table.items()):
        if count(f"{name}|{vowel}") <= count(name) or not count(name):
            raise ValueError(
                f"espeak-ng's voice {language.voice} has no phoneme {name!r}, which is given for"
                f" {phone!r}; `espeak-ng -qx -v {language.voice} WORD` shows its names"
            )


def espeak_names(word: Pronunciation, language: Language) -> Iterator[str]:
    if len(word.phones) == 1 and word.phones[0] in _HELD:
        # A consonant by itself is held: as a syllabic nasal, or by saying it over.
        name = language.phones[word.phones[0]]
        yield from [f"{name}-"] if word.phones[0] in {"m", "n", "ŋ"} else [name] * 3
        return
    for i, phone in enumerate(word.phones):
        if phone in language.in_coda and VOWELS.isdisjoint(word.phones[i + 1 : i + 2]):
            yield language.in_coda[phone]
            continue
        if i not in word.stressed:
            yield language.unstressed.get(phone, language.phones[phone])
            continue
        if i - 1 in word.stressed and phone in VOWELS:
            yield "?"  # Two stressed vowels in a row are parted by a glottal stop: "uh-oh".
        yield "'" + language.phones[phone]


def syllables(word: Pronunciation, language: Language) -> list[Pronunciation]:
    """Each vowel takes the longest onset that the language allows."""
    phones = word.phones
    short = tuple(map(language.short, phones))
    nuclei = [i for i, phone in enumerate(phones) if phone in VOWELS]
    cuts = [
        next((i for i in range(before + 1, vowel) if short[i:vowel] in language.onsets), vowel)
        for before, vowel in pairwise(nuclei)
    ]
    return [
        Pronunciation(
            phones[start:end],
            frozenset(i - start for i in word.stressed if start <= i < end),
            word.rising and end == len(phones),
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
    if re.match(rf"{language.voice.partition('-')[0]}($|[-+])", voice):
        return voice
    if re.match(r"[a-z]{2}($|[-+])|.*\+", voice):
        raise ValueError(f"voice {voice!r} is not a voice of the language {language.code!r}")
    return f"{language.voice}+{voice}"
