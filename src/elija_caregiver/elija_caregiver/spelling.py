"""From a word list's entry, as an experimenter typed it, to the text that she reads out."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise

LONGEST_ENTRY = 100
"""In characters."""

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
    if len(entry) > LONGEST_ENTRY:
        raise ValueError(f"{entry[:40]!r} is too long: over {LONGEST_ENTRY} characters")
    text = unicodedata.normalize("NFKC", entry).lower().replace("’", "'").replace("&", " & ")
    text = re.sub("[()\u00ad\u200b-\u200d\ufeff]", "", text)
    text = re.sub("[-\u2010-\u2015·]+", "-", text)
    words = (word.strip("-'") for word in re.split(r"[^\w'&-]|_", text))
    text = " ".join(_joined(word.split("-"), language) for word in words if word)
    for pattern, replacement in _FRENCH_SPELLINGS if language == "fr" else ():
        text = re.sub(pattern, replacement, text)
    return text


def _joined(parts: list[str], language: str) -> str:
    text = parts[0]
    for left, right in pairwise(parts):
        doubled = left == right and len(left) > 2
        text += " " * (doubled or bool(_WORDS_APART[language].search(f"{left}-{right}"))) + right
    return text
