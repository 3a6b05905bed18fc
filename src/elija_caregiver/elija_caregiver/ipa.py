"""Reading IPA as the phones of one language: a person's transcription, or espeak-ng's."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from elija_caregiver.phones import LONG, PHONES, VOWELS, Pronunciation, nearest

Symbols = Mapping[str, Sequence[str]]
"""Symbols, with the phones that each stands for."""

_STRESS = "ˈ"
_KEYBOARD = str.maketrans({"g": "ɡ", ":": LONG, "'": _STRESS, "’": _STRESS, "ʧ": "tʃ", "ʤ": "dʒ"})
_JOINERS = re.compile("[\u0361\u035c\u032f\u0311]")
"""Tie bars, and the marks on the weak half of a diphthong."""
_PASSED_OVER = frozenset(f" .-‿ˌˑʰ{LONG}")
"""Boundaries, secondary stress, and length or aspiration where the language has no such phone."""


def standard(ipa: str) -> str:
    """In NFC, with no tie bars, and with the IPA's own symbols for a keyboard's g : and '."""
    return unicodedata.normalize("NFC", _JOINERS.sub("", ipa.strip().translate(_KEYBOARD)))


class Alphabet:
    """Text is cut into the longest symbols that fit, from the left. A dot or space parts two."""

    def __init__(
        self, language: str, phones: Sequence[str], allophones: Symbols, substitutes: Symbols
    ) -> None:
        self._language, self._phones = language, phones
        own = {phone: (phone,) for phone in phones}
        self._own = _decomposed({**allophones, **own})
        self._listed = _decomposed({**own, **allophones, **substitutes})
        self._own_or_any = re.compile(f"{_longest_of(self._own)}|.", re.DOTALL)
        self._listed_or_any = re.compile(f"{_longest_of(self._listed)}|c\u0327|.")

    def parse(self, transcription: str) -> Pronunciation:
        """A person's, perhaps within /slashes/ or [brackets]. A stress mark goes to the next vowel.

        Raises ``ValueError`` for a symbol that is neither a phone nor an allophone.
        """
        text = unicodedata.normalize("NFD", standard(transcription.strip(" /[]")))
        marked: list[str] = []
        for match in self._own_or_any.finditer(text):
            if match[0] in self._own:
                marked += self._own[match[0]]
            elif match[0] == _STRESS:
                marked.append(_STRESS)
            elif match[0] not in _PASSED_OVER:
                start = max(0, match.start() - bool(unicodedata.combining(match[0])))
                raise ValueError(
                    f"{unicodedata.normalize('NFC', text[start : match.end()])!r} is not a phone"
                    f" of {self._language}, which has {' '.join(self._phones)}"
                )
        return self._pronunciation(marked)

    def read(self, reading: str) -> Pronunciation:
        """espeak-ng's, with spaces between its phonemes. A foreign sound gets the nearest phone."""
        marked: list[str] = []
        for token in re.sub(r"\(.*?\)", " ", unicodedata.normalize("NFD", reading)).split():
            marked += [_STRESS] * token.startswith(_STRESS)
            for symbol in self._listed_or_any.findall(token):
                if symbol in self._listed:
                    marked += self._listed[symbol]
                elif (foreign := unicodedata.normalize("NFC", symbol)) in PHONES:
                    marked.append(nearest(foreign, self._phones))
        return self._pronunciation(marked)

    def _pronunciation(self, marked: Iterable[str]) -> Pronunciation:
        phones: list[str] = []
        stressed, waiting = set(), False
        for symbol in self._lengthened(marked):
            if symbol == _STRESS:
                waiting = True
                continue
            if waiting and symbol in VOWELS:
                stressed.add(len(phones))
                waiting = False
            phones.append(symbol)
        return Pronunciation(tuple(phones), frozenset(stressed))

    def _lengthened(self, marked: Iterable[str]) -> list[str]:
        """A consonant twice over is its long twin, if the language has one."""
        kept: list[str] = []
        for symbol in marked:
            last = -2 if kept[-1:] == [_STRESS] and len(kept) > 1 else -1
            twice = kept and symbol not in VOWELS and kept[last] in (symbol, symbol[0])
            if twice and symbol + LONG in self._phones:
                kept[last] = symbol + LONG
            else:
                kept.append(symbol)
        return kept


def _decomposed(symbols: Symbols) -> Symbols:
    return {unicodedata.normalize("NFD", symbol): phones for symbol, phones in symbols.items()}


def _longest_of(symbols: Symbols) -> str:
    return "|".join(map(re.escape, sorted(symbols, key=len, reverse=True)))
