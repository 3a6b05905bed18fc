"""Whether a listener with no list wrote a word down: by its phonemes, so homophones count."""

from __future__ import annotations

import re
from collections.abc import Sequence

from elija_caregiver.espeak import Espeak

_ACCENTS = {"en": "en-us"}
"""The accent in which a language is read, if its code names none."""


class Reader:
    """Reads texts with espeak-ng. Raises ``ValueError`` if it is missing or lacks the language."""

    def __init__(self, language: str) -> None:
        self._voice = _ACCENTS.get(language, language)
        self._espeak = Espeak(self._voice)

    def sound_alike(self, transcripts: Sequence[str], words: Sequence[str]) -> list[bool]:
        """For each pair, whether the phonemes are the same, but for stress and word breaks."""
        pairs = zip(self._phonemes(transcripts), self._phonemes(words), strict=True)
        return [bool(written) and written == meant for written, meant in pairs]

    def _phonemes(self, texts: Sequence[str]) -> list[str]:
        plain = [" ".join(re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.lower())) for text in texts]
        readings = self._espeak.read(self._voice, plain)
        return [re.sub(r"[\s\u02c8\u02cc-]|\(.*?\)", "", reading) for reading in readings]
