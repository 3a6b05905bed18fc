"""A caregiver who is a folder of recordings."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from elija_caregiver.recordings import batches_in, digest, speech_in, words_in
from elija_core.lesson import Cue, Gesture, NotReadyError, Signal, TurnKind, object_id_of
from elija_core.settings import Settings
from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import NO_SOUND, Sound

_HOP = RATE // 100
_REACTION, _AFTER = 15 * _HOP, 40 * _HOP
_NOISE_RMS = 0.0005


class RecordingsSettings(Settings):
    folder: str
    """The folder of recordings."""
    words: tuple[str, ...] = ()
    """The words to teach, of those that have a recording."""


class RecordedCaregiver:
    """Implements `Caregiver`. A recording can't judge, so each try is kept with no verdict."""

    Settings = RecordingsSettings

    def __init__(self, settings: RecordingsSettings) -> None:
        folder = Path(settings.folder)
        wanted = set(map(object_id_of, settings.words))
        recorded = {object_id_of(word): path for word, path in words_in(folder).items()}
        self._words = {key: speech_in(path) for key, path in recorded.items() if key in wanted}
        self._unshown = iter(self._words)
        self._asked = False
        self._answers = {
            babble: batch.answers[babble].speech if babble in batch.answers else NO_SOUND
            for batch in batches_in(folder)
            for babble in batch.babbles
            if not batch.is_awaited
        }
        self._noise = np.random.default_rng(0).normal(0, _NOISE_RMS, 8 * RATE).astype(np.float32)
        self._turn = self._noise[:0]
        self._clock = self._turn_start = 0

    def respond(self, cue: Cue, voice: Sound) -> Gesture:
        signal, object_id, speech = Signal.NONE, "", NO_SOUND
        if cue.kind == TurnKind.BABBLE:
            speech = self._answer(voice, practising=self._asked or cue.objects_met > 0)
        elif cue.kind == TurnKind.ASK:
            self._asked = True
            object_id = cue.object_id or next(self._unshown, "")
            speech = self._words.get(object_id, NO_SOUND)
            signal = Signal.SHOW if object_id in self._words else Signal.FINISH
        wait = math.ceil(voice.seconds * RATE) + _REACTION
        self._turn = np.pad(speech.samples, (wait, _AFTER) if speech.seconds else 0)
        self._turn_start = self._clock
        return Gesture(cue.turn, signal, object_id)

    def air(self, until_s: float) -> Sound:
        start = self._clock - self._turn_start
        end = max(math.ceil(until_s * RATE) - self._turn_start, start + _HOP)
        end = min(end, len(self._turn)) if start < len(self._turn) else end
        samples = self._noise.take(np.arange(start, end), mode="wrap")
        speech = self._turn[start:end]
        samples[: len(speech)] += speech
        self._clock += end - start
        return Sound(samples, RATE)

    def _answer(self, voice: Sound, practising: bool) -> Sound:
        """Practice of a word depends on each answer, so it can't be recorded beforehand."""
        if not practising and digest(voice) not in self._answers:
            raise NotReadyError("the caregiver has not yet recorded answers to these babbles")
        return self._answers.get(digest(voice), NO_SOUND)
