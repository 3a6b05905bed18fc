"""From a word list's entry, as an experimenter typed it, to the text that is read out."""

from __future__ import annotations

import re
import string
import unicodedata
from itertools import pairwise

from elija_caregiver.languages import Language
from elija_core.entries import MAX_CHARACTERS, word_meant

_TRANSCRIPTION = re.compile(r"/[^/]+/")
_DRAWN_OUT = re.compile(r"([a-z])\1\1+")


def spoken_form(entry: str, language: Language) -> str:
    """Plain words: no marks between syllables, no punctuation, and nothing for espeak-ng to obey.

    >>> from elija_caregiver.languages import ENGLISH
    >>> [spoken_form(e, ENGLISH) for e in ("Fin--ger", "uh-oh", "yum-yum", "[[h@l'oU]]!")]
    ['finger', 'uh oh', 'yum yum', "h l'ou"]
    """
    if len(entry) > MAX_CHARACTERS:
        raise ValueError(f"{entry[:40]!r} is too long: over {MAX_CHARACTERS} characters")
    text = unicodedata.normalize("NFKC", word_meant(entry)).lower().replace("&", " & ")
    text = re.sub("[’\u02bc]", "'", text)
    _check_readable(entry, text, language)
    text = re.sub(r"\w*[aeiou]\w*", lambda word: _DRAWN_OUT.sub(_usual_length, word[0]), text)
    text = re.sub("[()\u00ad\u200b-\u200d\ufeff]", "", text)
    text = re.sub("[-\u2010-\u2015·]+", "-", text)
    words = (
        word.strip("-'") for word in re.split(rf"[^\w'&{re.escape(language.letters)}-]|_", text)
    )
    text = " ".join(_joined(word.split("-"), language) for word in words if word)
    for pattern, replacement in language.respellings.items():
        text = re.sub(pattern, replacement, text)
    return text


def _check_readable(entry: str, text: str, language: Language) -> None:
    """espeak-ng would name such letters, as "Chinese letter", or take them for others."""
    letters = set(filter(str.isalnum, unicodedata.normalize("NFD", text)))
    known = unicodedata.normalize("NFD", string.ascii_lowercase + string.digits + language.letters)
    if _TRANSCRIPTION.fullmatch(text) or not letters.issubset(known):
        raise ValueError(
            f"the simulated caregiver can't read {entry!r}: give it in the ordinary spelling of"
            f" {language.name}, and any IPA in a column headed 'ipa'"
        )


def _usual_length(run: re.Match[str]) -> str:
    """A letter that is drawn out, as in "mooo" or "grrrowl". German has words with fff and ttt."""
    return run[1] * (2 if run[1] in "eo" else 3 if run[1] in "flmnpt" else 1)


def _joined(parts: list[str], language: Language) -> str:
    text = parts[0]
    for left, right in pairwise(parts):
        doubled = left == right and len(left) > 2
        apart = language.hyphens_between_words
        text += " " * bool(doubled or (apart and re.search(apart, f"{left}-{right}"))) + right
    return text
