"""Phones, their phonetic features, and the distances between them."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

_QUALITIES = {
    # Openness and backness in steps of the IPA's vowel chart, then rounding, then other colour.
    "i": (0, 0, 0, 0), "ɪ": (0.7, 0.3, 0, 0), "e": (1, 0, 0, 0), "ɛ": (2, 0.1, 0, 0),
    "æ": (2.7, 0.2, 0, 0), "a": (3, 1, 0, 0), "ɑ": (3, 1.7, 0, 0), "ɐ": (2.4, 1.1, 0, 0),
    "ʌ": (2, 1.3, 0, 0), "ə": (1.5, 1, 0, 0), "ɝ": (1.4, 1, 0, 1),
    "y": (0, 0.3, 1, 0), "ʏ": (0.7, 0.5, 1, 0), "ø": (1, 0.5, 1, 0), "œ": (2, 0.6, 1, 0),
    "u": (0, 2, 1, 0), "ʊ": (0.7, 1.7, 0.7, 0), "o": (1, 2, 1, 0), "ɔ": (2.2, 2, 0.7, 0),
    "ɛ̃": (2.4, 0.5, 0, 1), "ɑ̃": (2.8, 1.8, 0.3, 1), "ɔ̃": (1.6, 2, 1, 1),
}  # fmt: skip
_DIPHTHONGS = ("eɪ", "oʊ", "aɪ", "aʊ", "ɔɪ")
_GLIDES = {"j": "i", "w": "u", "ɹ": "ɝ", "ʁ": "ɐ"}
_MANNERS = (
    # Each entry is a place, from the lips to the glottis, with its voiceless and voiced sound.
    "p/b / t/d / / k/ɡ /",
    "pf/ / ts/ tʃ/dʒ / / /",
    "f/v θ/ð s/z ʃ/ʒ ç/ x/ʁ h/",
    "/m / /n / /ɲ /ŋ /",
    "/w / /l /ɹ /j / /",
)
_CONSONANTS = {
    phone: (manner, place, voiced)
    for manner, row in enumerate(_MANNERS)
    for place, pair in enumerate(row.split())
    for voiced, phone in enumerate(pair.split("/"))
    if phone
}
_STOP, _AFFRICATE, _FRICATIVE, _NASAL, _APPROXIMANT = range(5)

VOWELS = frozenset((*_QUALITIES, *_DIPHTHONGS))
STOPS = frozenset(p for p, (manner, _, _) in _CONSONANTS.items() if manner <= _AFFRICATE)
FRICATIVES = frozenset(p for p, (manner, _, _) in _CONSONANTS.items() if manner == _FRICATIVE)
NASALS = frozenset(p for p, (manner, _, _) in _CONSONANTS.items() if manner == _NASAL)
VOICELESS = frozenset(p for p, (_, _, voiced) in _CONSONANTS.items() if not voiced)


@dataclass(frozen=True)
class Pronunciation:
    """Phones in IPA, and the positions among them of the stressed vowels."""

    phones: tuple[str, ...]
    stressed: frozenset[int] = frozenset()

    @classmethod
    def stressing(cls, phones: Sequence[str], stressed: Collection[int]) -> Pronunciation:
        """Said by itself, even "what" or "du" has a stress: failing any other, its first vowel."""
        vowels = [i for i, phone in enumerate(phones) if phone in VOWELS]
        return cls(tuple(phones), frozenset(stressed or vowels[:1]))

    def __str__(self) -> str:
        return " ".join("ˈ" * (i in self.stressed) + p for i, p in enumerate(self.phones))


@cache
def phone_distance(first: str, second: str) -> float:
    """The cost of one phone for another: 0 if they are the same, 0.45 for /p/ and /b/, at most 1.

    Vowels:      0.2 + 0.2 (|u_start - v_start| + |u_end - v_end|), for feature vectors u and v.
    Consonants:  0.2 + 0.25 (voicing + place + manner), each a difference in steps, of at most 2.
    A vowel and a consonant cost 1, or 0.5 if the consonant is that vowel's glide.

    The features are those of the IPA's charts. The weights are our own, and fitted to no data.
    """
    if first == second:
        return 0.0
    if first in VOWELS and second in VOWELS:
        pairs = zip(_ends(first), _ends(second), strict=True)
        return min(1.0, 0.2 + 0.2 * sum(math.dist(a, b) for a, b in pairs))
    if first in VOWELS or second in VOWELS:
        return 0.5 if first == _GLIDES.get(second) or second == _GLIDES.get(first) else 1.0
    (manner, place, voiced), (manner2, place2, voiced2) = _CONSONANTS[first], _CONSONANTS[second]
    cost = 0.2 + 0.25 * (voiced != voiced2) + 0.25 * min(2, abs(place - place2))
    return min(1.0, cost + 0.25 * min(2, abs(manner - manner2)))


def mismatch(heard: Sequence[str], wanted: Sequence[str]) -> float:
    """The weighted edit distance (Wagner and Fischer, 1974), over the number of phones wanted.

    D[i, j] = min(D[i-1, j-1] + phone_distance(heard_i, wanted_j), D[i-1, j] + 1, D[i, j-1] + 1).
    """
    row = [float(i) for i in range(len(wanted) + 1)]
    for phone in heard:
        above, row = row, [row[0] + 1]
        for i, target in enumerate(wanted):
            row.append(min(above[i] + phone_distance(phone, target), above[i + 1] + 1, row[i] + 1))
    return row[-1] / len(wanted)


def _ends(vowel: str) -> list[tuple[float, ...]]:
    return [_QUALITIES[end] for end in (vowel if vowel in _DIPHTHONGS else (vowel, vowel))]
