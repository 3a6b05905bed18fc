"""From a word list's entry, as an experimenter typed it, to the text that is read out."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise

from elija_core.entries import MAX_CHARACTERS, word_meant

_LETTERS = re.compile(r"[a-z0-9ßœ]")
"""All that the caregiver can read, with or without accents."""
_TRANSCRIPTION = re.compile(r"/[^/]+/")
_DRAWN_OUT = re.compile(r"([a-z])\1\1+")

_WORDS_APART = {
    # Tested against "left-right": where a hyphen parts two words, which joining would misread.
    "en": re.compile(r"^[aou]h-|-[aou]h$|^[b-df-hj-np-tv-z]-\w{3}"),
    "fr": re.compile(r"^[aoe]h-|-(toi|moi|nous|vous|là)$|[dnrt][dst]-[^aeiouyhlr]"),
    "de": re.compile(r"^[aou]h-[aou]h$|^[b-df-hj-np-tv-z]-\w{3}"),
}

_ONSET = "(?:[bcdfgptv][lr]|[cpt]h|gn|qu|[bcdfglmnprstvz])"
_FRENCH_SPELLINGS = (
    # The accents that French spelling implies, for lists that were typed without them.
    (r"\b([bmp])e\1e\b", r"\1é\1é"),  # bébé
    (r"oe(?=l)", "oê"),  # poêle
    (r"(?<=\w)e(?=(?!l)" + _ONSET + r"es?\b)", "è"),  # chèvre, lumière
    (r"\be(?=" + _ONSET + "[aeiouéè])", "é"),  # échelle
    (r"(?<=[^e\W])ee(?=s?\b)", "ée"),  # poupée
    (r"\b(th|[bcgp][lr])e\b", r"\1é"),  # thé, clé
    (r"\bmemère", "mémère"),
    # espeak-ng takes these for English, or spells them out.
    (r"ieds\b", "ié"),
    (r"(?<=[bm])aa+\b", "ah"),
)


def spoken_form(entry: str, language: str) -> str:
    """Plain words: no marks between syllables, no punctuation, and nothing for espeak-ng to obey.

    >>> [spoken_form(e, "en") for e in ("Fin--ger", "uh-oh", "yum-yum", "[[h@l'oU]]!")]
    ['finger', 'uh oh', 'yum yum', "h l'ou"]
    """
    if len(entry) > MAX_CHARACTERS:
        raise ValueError(f"{entry[:40]!r} is too long: over {MAX_CHARACTERS} characters")
    text = unicodedata.normalize("NFKC", word_meant(entry)).lower().replace("&", " & ")
    text = re.sub("[’\u02bc]", "'", text)
    _check_readable(entry, text)
    text = re.sub(r"\w*[aeiou]\w*", lambda word: _DRAWN_OUT.sub(_usual_length, word[0]), text)
    text = re.sub("[()\u00ad\u200b-\u200d\ufeff]", "", text)
    text = re.sub("[-\u2010-\u2015·]+", "-", text)
    words = (word.strip("-'") for word in re.split(r"[^\w'&-]|_", text))
    text = " ".join(_joined(word.split("-"), language) for word in words if word)
    for pattern, replacement in _FRENCH_SPELLINGS if language == "fr" else ():
        text = re.sub(pattern, replacement, text)
    return text


def _check_readable(entry: str, text: str) -> None:
    """espeak-ng would name such letters, as "Chinese letter", or take them for others."""
    letters = filter(str.isalnum, unicodedata.normalize("NFD", text))
    if _TRANSCRIPTION.fullmatch(text) or not all(map(_LETTERS.fullmatch, letters)):
        raise ValueError(
            f"the simulated caregiver can't read {entry!r}: give it in the ordinary spelling of"
            " the language, not in IPA or another script"
        )


def _usual_length(run: re.Match[str]) -> str:
    """A letter that is drawn out, as in "mooo" or "grrrowl". German has words with fff and ttt."""
    return run[1] * (2 if run[1] in "eo" else 3 if run[1] in "flmnpt" else 1)


def _joined(parts: list[str], language: str) -> str:
    text = parts[0]
    for left, right in pairwise(parts):
        doubled = left == right and len(left) > 2
        text += " " * (doubled or bool(_WORDS_APART[language].search(f"{left}-{right}"))) + right
    return text
