"""A caregiver's language, as its data file gives it. docs/languages.md has the format."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from elija_caregiver.ipa import Alphabet, standard
from elija_caregiver.phones import LONG, PHONES, VOWELS, Pronunciation
from elija_core.settings import Settings

_FILES = Path(__file__).with_name("language_files")
MOST_PHONES = 150
MOST_CLUSTERS = 500
_EXPECTED_VOWEL = {"first": 0, "second": 1, "penultimate": -2, "last": -1}


def _composed(text: Any) -> Any:
    return unicodedata.normalize("NFC", text.strip()) if isinstance(text, str) else text


def _as_ipa(text: Any) -> Any:
    return standard(text) if isinstance(text, str) else text


def _split(text: Any) -> Any:
    return text.split() if isinstance(text, str) else text


def _lower(text: Any) -> Any:
    return _composed(text).lower() if isinstance(text, str) else text


def _matching(pattern: str, what: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"it should be {what}")
        return text

    return AfterValidator(check)


Text = Annotated[str, BeforeValidator(_composed), Field(min_length=1)]
Lower = Annotated[str, BeforeValidator(_lower)]
Phone = Annotated[str, BeforeValidator(_as_ipa), Field(min_length=1)]
Cluster = Annotated[tuple[Phone, ...], BeforeValidator(_split), PlainSerializer(" ".join)]
"""Phones in a row. A file has them with spaces between."""
EspeakName = Annotated[str, _matching(r"[!-Z\\^-~]{1,12}", "a phoneme's name in espeak-ng")]


class Language(Settings):
    """All that the simulated caregiver knows of one language."""

    code: Annotated[Lower, _matching(r"[a-z]{2,3}(-[a-z0-9]+)*", "a tag such as pt or pt-br")]
    """Its tag, such as pt or pt-br. The judge takes the part before any hyphen."""
    name: Text
    voice: Annotated[str, _matching(r"[\w-]+", "one of `espeak-ng --voices`, with no variant")]
    """The espeak-ng voice that reads its words and says its phones."""
    phones: dict[Phone, EspeakName] = Field(min_length=4, max_length=MOST_PHONES)
    """Each phone in IPA, with its name in espeak-ng."""
    unstressed: dict[Phone, EspeakName] = Field(default_factory=dict)
    """The names of the vowels that change without stress."""
    in_coda: dict[Phone, EspeakName] = Field(default_factory=dict)
    """The names of the consonants that change when no vowel follows."""
    allophones: dict[Phone, Cluster] = Field(default_factory=dict)
    """Other ways to write the language's own sounds, with the phones that they stand for."""
    substitutes: dict[Phone, Cluster] = Field(default_factory=dict)
    """Phones for other symbols in espeak-ng's readings. An unlisted one gets the nearest phone."""
    heard_as: dict[Phone, Cluster] = Field(default_factory=dict)
    """For a phone, those of en, fr or de by which it is recognised. By default, the nearest."""
    onsets: tuple[Cluster, ...] = Field(min_length=1, max_length=MOST_CLUSTERS)
    codas: tuple[Cluster, ...] = Field((), max_length=MOST_CLUSTERS)
    stress: Annotated[
        Literal[
            "always first", "always second", "always penultimate", "always last",
            "usually first", "usually second", "usually penultimate", "usually last",
        ],
        BeforeValidator(_lower),
    ] = "usually first"  # fmt: skip
    """Which vowel is stressed in a reformulation, and in a pronunciation with no stress mark."""
    never_stressed: tuple[Phone, ...] = ()
    letters: Lower = ""
    """Those of its spelling other than a to z, with or without accents."""
    hyphens_between_words: str = ""
    """A regular expression, found in "left-right" if the hyphen parts words and not syllables."""
    respellings: dict[Text, str] = Field(default_factory=dict)
    """Regular expressions and their replacements, applied in order to an entry in lower case."""
    lexicon: dict[Lower, Text] = Field(default_factory=dict)
    """The IPA of the words that espeak-ng misreads."""
    remarks: tuple[Text, ...] = ()
    """What a lifelike caregiver may say in place of a reformulation."""
    first_words: tuple[Text, ...] = ()
    """The default word list."""

    def __hash__(self) -> int:
        return hash(self.code)

    @cached_property
    def inventory(self) -> tuple[str, ...]:
        """The phones that a network tells apart. One with a long twin stands for both."""
        return tuple(phone for phone in self.phones if self.short(phone) == phone)

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.name, tuple(self.phones), self.allophones, self.substitutes)

    def short(self, phone: str) -> str:
        """The phone's short twin, if the language has one, or else the phone."""
        return short if (short := phone.removesuffix(LONG)) in self.phones else phone

    def stressable(self, phones: tuple[str, ...]) -> tuple[list[int], int]:
        """The positions of the vowels that can be stressed, and which of those usually is."""
        nuclei = [i for i, p in enumerate(phones) if p in VOWELS and p not in self.never_stressed]
        index = _EXPECTED_VOWEL[self.stress.split()[1]]
        return nuclei, max(0, min(index if index >= 0 else len(nuclei) + index, len(nuclei) - 1))

    def pronunciation(self, ipa: str) -> Pronunciation:
        """A transcription in the language's phones. Any other symbol raises ``ValueError``."""
        word = self.alphabet.parse(ipa)
        nuclei, usual = self.stressable(word.phones)
        return Pronunciation.stressing(word.phones, word.stressed or nuclei[usual : usual + 1])

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for fault in (*self._faults_of_phones(), *self._faults_of_spelling()):
            raise ValueError(fault)
        for word, ipa in self.lexicon.items():
            try:
                self.pronunciation(ipa)
            except ValueError as error:
                raise ValueError(f"lexicon: {word}: {error}") from error
        return self

    def _faults_of_phones(self) -> Iterator[str]:
        for phone in (p for p in self.phones if p not in PHONES):
            yield f"phones: {phone!r} is not an IPA vowel, diphthong or consonant that is known"
        if VOWELS.isdisjoint(self.phones):
            yield "phones: there is no vowel"
        used = {
            "unstressed": [tuple(self.unstressed)],
            "in_coda": [tuple(self.in_coda)],
            "allophones": self.allophones.values(),
            "substitutes": self.substitutes.values(),
            "heard_as": [tuple(self.heard_as)],
            "onsets": self.onsets,
            "codas": self.codas,
            "never_stressed": [self.never_stressed],
        }
        for key, clusters in used.items():
            for phone in (phone for cluster in clusters for phone in cluster):
                if phone not in self.phones:
                    yield f"{key}: {phone!r} is not among the phones; part phones with spaces"
                elif key in ("onsets", "codas") and phone in VOWELS:
                    yield f"{key}: {phone!r} is a vowel"

    def _faults_of_spelling(self) -> Iterator[str]:
        patterns = [("respellings", *pair) for pair in self.respellings.items()]
        for key, pattern, new in [
            ("hyphens_between_words", self.hyphens_between_words, ""),
            *patterns,
        ]:
            try:
                re.sub(pattern, new, "")
            except (re.error, IndexError) as error:
                yield f"{key}: {pattern!r} is not a valid rule: {error}"
        for word in (word for word in self.lexicon if not re.fullmatch(r"[^\s-]+", word)):
            yield f"lexicon: {word!r} should be one word, with no hyphen"


def shipped_codes() -> list[str]:
    """The codes of the languages that ship."""
    return sorted(path.stem for path in _FILES.glob("*.yaml"))


@cache
def language_named(code: str) -> Language:
    """The shipped language with this code."""
    if code not in shipped_codes():
        raise ValueError(
            f"unknown language {code!r}; choose from {', '.join(shipped_codes())},"
            " or give a .yaml file"
        )
    text = (_FILES / f"{code}.yaml").read_bytes()
    return Language.model_validate(yaml.load(text, yaml.CBaseLoader))


def table(text: str) -> dict[str, str]:
    """Entries are `key=value`, or one word that is both."""
    pairs = (entry.split("=") for entry in text.split())
    return {pair[0]: pair[-1] for pair in pairs}


ENGLISH = language_named("en")
TRAINED = {code: language_named(code) for code in ("en", "fr", "de")}
"""The languages for which the networks have an output layer."""
