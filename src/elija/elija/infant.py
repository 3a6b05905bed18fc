"""An Elija that has learnt: its words, and its voice."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from elija.runs.approval import check_approved
from elija.runs.folders import Folder, NodeSettings
from elija.runs.in_process import Cores
from elija.runs.origins import folder_of
from elija.runs.recipes import node_settings
from elija.settings import RAISED, merged, unknown
from elija_core.entries import word_meant
from elija_core.lesson import object_id_of
from elija_core.memory import NO_ACTION, Change, Memory, Word
from elija_core.motor import MotorPattern, Synthesiser
from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_core.trimming import utterances

MAX_REPEAT_S = 10


class Infant:
    """Opens the folder that ``learn`` wrote, and changes nothing in it. Use it in a ``with``.

    Parameters
    ----------
    path
        A run's folder; by default, the raised Elija.
    front_end
        Another front end for `repeat` to hear through, such as "wav2vec2".

    >>> with Infant() as infant:
    ...     [vowel] = infant.perform([MotorPattern.of(infant.synth.motor_space().rest, 0.3)])
    >>> vowel.rate_hz, round(vowel.seconds, 2)
    (24000, 0.38)
    """

    def __init__(self, path: Path | str | None = None, *, front_end: str | None = None) -> None:
        self.folder = Folder(folder_of(RAISED) if path is None else Path(path))
        self.recipe = self.folder.read_recipe()
        check_approved(self.recipe, self.folder.recipe)
        ear: NodeSettings = {"perception": {"front_end": front_end}} if front_end else {}
        settings = merged(node_settings(self.recipe, self.folder, read_only=True), ear)
        self._cores = Cores(self.recipe.cores, settings)
        self.memory: Memory = self._cores.build("memory")
        self.synth: Synthesiser = self._cores.build("synth")
        self.record: Change = self.memory.recall()
        """All that it remembers, but for the caregiver's audio."""
        self._patterns: dict[int, MotorPattern] = {a.id: a.pattern for a in self.record.actions}
        self._met: dict[str, Word] = {word.object_id: word for word in self.record.words}

    def __enter__(self) -> Infant:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cores.close()

    @property
    def words(self) -> list[str]:
        """The list's entries that it has a sound for, accepted or not."""
        met = ((entry, self._met.get(object_id_of(entry))) for entry in self.recipe.words)
        return [entry for entry, word in met if word and word.action != NO_ACTION]

    def pattern(self, word: str) -> MotorPattern:
        """The motor pattern that it keeps for a word. "finger" finds the entry "Fin-ger".

        Raises ``ValueError``, with the nearest word that it knows, if it has none for this.
        """
        action = self._find(word).action
        if action == NO_ACTION:
            raise ValueError(f"Elija has heard {word!r}, but has not yet tried to say it")
        return self._patterns[action]

    def model(self, word: str) -> Sound:
        """The caregiver saying a word, as Elija's microphone last heard it."""
        return self.memory.sounds((self._find(word).turn,))[0]

    def say(self, word: str) -> Sound:
        """The sound of the try that it keeps for a word. Raises as `pattern` does."""
        return self.perform([self.pattern(word)])[0]

    def repeat(self, sound: Sound) -> Sound:
        """Hear a sound as a row of the caregiver's answers, and perform what is tied to them.

        ``sound`` is up to 10 s of anyone's speech, at any rate. Returns Elija's imitation.
        """
        if not 0 < sound.seconds <= MAX_REPEAT_S:
            raise ValueError(
                f"the sound lasts {sound.seconds:.1f} s; Elija repeats up to {MAX_REPEAT_S} s"
            )
        if sound.samples.ndim != 1 or not np.isfinite(sound.samples).all():
            raise ValueError("expected one channel of finite samples, in an array of shape (n,)")
        if not (found := utterances(sound)):
            raise ValueError("the sound is silent or only noise, so there is nothing to repeat")
        speech = Sound(np.concatenate([each.samples for each in found]), MICROPHONE_RATE_HZ)
        return self.perform([self._executive.repeat(speech)])[0]

    def perform(self, patterns: Sequence[MotorPattern]) -> list[Sound]:
        """The sounds of any motor patterns, in its voice."""
        return [utterance.sound for utterance in self.synth.render(patterns)]

    def _find(self, word: str) -> Word:
        alike = (entry for entry in self.recipe.words if _letters(word) in _spellings(entry))
        for object_id in map(object_id_of, chain([word], alike)):
            if object_id in self._met:
                return self._met[object_id]
        if not self.words:
            raise ValueError(f"{self.folder.path} has no words yet; run `elija learn` to go on")
        raise ValueError(unknown("word", word, self.words))

    @cached_property
    def _executive(self) -> Any:
        """The run's executive, with no caregiver to take turns with."""
        return self._cores.executive(self.synth)


def _spellings(entry: str) -> tuple[str, str]:
    return _letters(entry), _letters(word_meant(entry))


def _letters(word: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFC", word)).lower()
