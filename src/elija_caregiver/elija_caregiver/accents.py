"""American English phones, as an American or a southern British neural voice says them."""

from __future__ import annotations

from collections.abc import Iterator

from elija_caregiver.languages import table
from elija_caregiver.phones import VOWELS, Pronunciation

_STRONG = table("i=iː ɑ=ɑː ɔ=ɔː u=uː ɝ=ɜː")
_WEAK = _STRONG | table("i ɝ=ɚ")
_BRITISH = table("oʊ=əʊ ɚ=ə æ=a")
_CENTRING = frozenset(("i", "ɪ", "eɪ", "ɛ", "ʊ", "u", "aɪ", "aʊ", "ɔɪ"))
"""In British English these glide to a schwa where an /r/ is dropped: "ear", "chair", "fire"."""


def transcribed(word: Pronunciation, british: bool) -> Iterator[str]:
    """Each phone in espeak-ng's IPA, with a stress mark as a symbol of its own."""
    phones = ("", *word.phones, "")
    for at, (before, phone, after) in enumerate(zip(phones, phones[1:], phones[2:], strict=False)):
        if at in word.stressed:
            yield "ˈ"
        symbol = (_STRONG if at in word.stressed else _WEAK).get(phone, phone)
        if not british:
            yield symbol
        elif phone == "ɹ" and before in VOWELS and after not in VOWELS:
            yield from "ə" * (before in _CENTRING)
        elif phone == "ɑ" and after and after not in VOWELS | {"ɹ"}:
            yield "ɒ"
        else:
            yield _BRITISH.get(symbol, symbol)
