"""Phones, their phonetic features, and the distances between them."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from unicodedata import normalize

LONG, _NASALISED = "ː", "\u0303"

_QUALITIES: dict[str, tuple[float, ...]] = {
    # Openness and backness in steps of the IPA's vowel chart, rounding, and nasal or r colour.
    "i": (0, 0, 0, 0), "ɪ": (0.7, 0.3, 0, 0), "e": (1, 0, 0, 0), "ɛ": (2, 0.1, 0, 0),
    "æ": (2.7, 0.2, 0, 0), "a": (3, 1, 0, 0), "ɑ": (3, 1.7, 0, 0), "ɐ": (2.4, 1.1, 0, 0),
    "ʌ": (2, 1.3, 0, 0), "ə": (1.5, 1, 0, 0), "ɝ": (1.4, 1, 0, 1), "ɚ": (1.5, 1, 0, 1),
    "ɨ": (0, 1, 0, 0), "ɘ": (1, 1, 0, 0), "ɜ": (1.7, 1, 0, 0), "ɯ": (0, 1.8, 0.2, 0),
    "ɤ": (1, 1.8, 0, 0), "y": (0, 0.3, 1, 0), "ʏ": (0.7, 0.5, 1, 0), "ø": (1, 0.5, 1, 0),
    "œ": (2, 0.6, 1, 0), "ɶ": (3, 0.6, 1, 0), "ʉ": (0, 1, 1, 0), "ɵ": (1, 1, 1, 0),
    "ɞ": (2, 1, 1, 0), "u": (0, 2, 1, 0), "ʊ": (0.7, 1.7, 0.7, 0), "o": (1, 2, 1, 0),
    "ɔ": (2.2, 2, 0.7, 0), "ɒ": (2.7, 2, 0.6, 0),
}  # fmt: skip
_DIPHTHONGS = frozenset(map("".join, permutations(_QUALITIES, 2)))
_QUALITIES |= {normalize("NFC", v + _NASALISED): (*q[:3], 1) for v, q in _QUALITIES.items()}
_QUALITIES |= {"ɛ̃": (2.4, 0.5, 0, 1), "ɑ̃": (2.8, 1.8, 0.3, 1), "ɔ̃": (1.6, 2, 1, 1)}
_GLIDES = {"j": "i", "w": "u", "ɥ": "y", "ɰ": "ɯ", "ɹ": "ɝ", "ʁ": "ɐ"}

_PLACES = (-0.4, 0, 0.4, 1, 2, 2.6, 3, 3.2, 3.4, 4, 5, 5.3, 5.7, 6)
"""In steps from the lips (0), by the teeth, the ridge and the palate (4), to the glottis (6)."""
_MANNERS = (
    # A column for each place, with its voiceless and its voiced sound.
    "/   p/b /  /   t/d   /   /     ʈ/ɖ   /     c/ɟ k/ɡ q/ɢ /   ʔ/",
    "/   pf/ /  /   ts/dz /   tʃ/dʒ ʈʂ/ɖʐ tɕ/dʑ /   /   /   /   /",
    "ɸ/β f/v ʍ/ θ/ð s/z   ɬ/ɮ ʃ/ʒ   ʂ/ʐ   ɕ/ʑ   ç/ʝ x/ʁ χ/ʀ ħ/ʕ h/ɦ",
    "/   /m  /ɱ /   /n    /   /     /ɳ    /     /ɲ  /ŋ  /ɴ  /   /",
    "/   /w  /ʋ /   /l    /ɾ  /ɹ    /ɻ    /ɽ    /j  /ɰ  /   /   /",
    "/   /   /  /   /ɫ    /r  /     /     /     /ʎ  /   /   /   /",
)
_STOP, _AFFRICATE, _FRICATIVE, _NASAL, _APPROXIMANT = range(5)
_CONSONANTS: dict[str, tuple[float, float, int]] = {
    phone: (min(manner, _APPROXIMANT), place, voiced)
    for manner, row in enumerate(_MANNERS)
    for place, pair in zip(_PLACES, row.split(), strict=True)
    for voiced, phone in enumerate(pair.split("/"))
    if phone
}
_CONSONANTS |= {"ɣ": _CONSONANTS["ʁ"], "ɭ": _CONSONANTS["l"], "ɥ": _CONSONANTS["j"]}

# A mark of length, aspiration or a second articulation makes a new phone with the same features.
_PLAIN = {vowel + mark: vowel for vowel in (*_QUALITIES, *_DIPHTHONGS) for mark in ("", LONG)}
VOWELS = frozenset(_PLAIN)
_PLAIN |= {
    consonant + mark + length: consonant
    for consonant in _CONSONANTS
    for mark in ("", "ʰ", "ʱ", "ʲ", "ʷ", "ˠ", "ˤ", "ʼ", "\u032a")
    for length in ("", LONG)
}
PHONES = frozenset(_PLAIN)
"""Every phone that a language may have, in composed form (NFC)."""
_FEATURES = {phone: _CONSONANTS[_PLAIN[phone]] for phone in PHONES - VOWELS}
STOPS = frozenset(p for p, (manner, _, _) in _FEATURES.items() if manner <= _AFFRICATE)
FRICATIVES = frozenset(p for p, (manner, _, _) in _FEATURES.items() if manner == _FRICATIVE)
NASALS = frozenset(p for p, (manner, _, _) in _FEATURES.items() if manner == _NASAL)
VOICELESS = frozenset(p for p, (_, _, voiced) in _FEATURES.items() if not voiced)


@dataclass(frozen=True)
class Pronunciation:
    """Phones in IPA, and the positions among them of the stressed vowels."""

    phones: tuple[str, ...]
    stressed: frozenset[int] = frozenset()
    rising: bool = False
    """Whether the pitch rises at the end, as in a question."""

    @classmethod
    def stressing(cls, phones: Sequence[str], stressed: Collection[int]) -> Pronunciation:
        """Said by itself, even "what" or "du" has a stress: failing any other, its first vowel."""
        vowels = [i for i, phone in enumerate(phones) if phone in VOWELS]
        return cls(tuple(phones), frozenset(stressed or vowels[:1]))

    @classmethod
    def joining(cls, parts: Sequence[Pronunciation]) -> Pronunciation:
        """The parts in a row, with a stress if they have a vowel."""
        phones: list[str] = []
        stressed: list[int] = []
        for part in parts:
            stressed += [len(phones) + position for position in part.stressed]
            phones += part.phones
        return cls.stressing(phones, stressed)

    def __str__(self) -> str:
        marked = ("ˈ" * (i in self.stressed) + p for i, p in enumerate(self.phones))
        return " ".join(marked) + "↗" * self.rising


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
        pairs = zip(halves(first), halves(second), strict=True)
        return min(1.0, 0.2 + 0.2 * sum(math.dist(_QUALITIES[a], _QUALITIES[b]) for a, b in pairs))
    if first in VOWELS or second in VOWELS:
        return 0.5 if first == _GLIDES.get(second) or second == _GLIDES.get(first) else 1.0
    (manner, place, voiced), (manner2, place2, voiced2) = _FEATURES[first], _FEATURES[second]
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


def nearest(phone: str, among: Sequence[str]) -> str:
    """The phone itself, or the same with other marks, or else the first at the least distance."""
    return min(
        among, key=lambda p: (p != phone, _PLAIN[p] != _PLAIN[phone], phone_distance(p, phone))
    )


def halves(phone: str) -> tuple[str, str]:
    """How a phone starts and ends: a diphthong's two vowels, or else the plain phone twice."""
    plain = _PLAIN[phone]
    return (plain[0], plain[1]) if plain in _DIPHTHONGS else (plain, plain)
