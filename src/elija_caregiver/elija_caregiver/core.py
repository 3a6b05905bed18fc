"""The simulated caregiver's part in each kind of turn."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field, TypeAdapter, model_validator

from elija_caregiver import lifelike
from elija_caregiver.air import QUIET_ROOM, Air
from elija_caregiver.espeak import Manner
from elija_caregiver.languages import Language, language_named
from elija_caregiver.mouth import Mouth, check_names
from elija_caregiver.phones import Pronunciation, mismatch, phone_distance
from elija_caregiver.prosody import respoken
from elija_caregiver.recogniser import (
    PADDING_S,
    PhoneRecogniser,
    Transcription,
    network_named,
    with_silence,
)
from elija_core.lesson import Cue, Gesture, Signal, TurnKind, object_id_of
from elija_core.settings import Settings
from elija_core.sound import Sound

_AGAIN_RATE = 0.2
_LAXEST_MISMATCH = 0.6
_USUAL_MANNER = Manner(147, 50, 50)


class CaregiverSettings(Settings):
    words: tuple[str, ...] = ()
    """The names of the objects to show, in order, as a word list has them."""
    pronunciations: dict[str, str] = Field(default_factory=dict)
    """The IPA of any of the words, in place of a reading of their spelling."""
    language: str = "en"
    """The code of the caregiver's language, such as en, en-gb, fr, de, es or it."""
    definition: Language | None = None
    """The contents of a language file, in place of the shipped language with that code."""
    voice: str = "f5"
    """An espeak-ng variant (f5), or a voice of the language with or without one (en-us+m3).

    Or, in English, a neural voice from the hub (piper:en_US-ljspeech-medium, kokoro:af_bella) or
    from a file (piper:FILE.onnx, kokoro:FILE.bin).
    """
    pause_between_syllables_s: float = Field(0.0, ge=0, le=0.2)
    """Above 0, the caregiver leaves this much silence between syllables."""
    ear: str = "small"
    """small, which is built in; or wav2vec2, from the hub, or wav2vec2:FOLDER."""
    seed: int = Field(0, ge=0)
    """Seeds the room, and the caregiver's lapses and variation in speech."""
    response_rate: float = Field(0.92, ge=0, le=1)
    """The share of speech-like babbles that the caregiver answers; 0.78 if lifelike."""
    strictness: float = Field(0.6, ge=0, le=1)
    """At 1 a try is accepted only if every phone of the word is heard; at 0, if 40% are."""
    error_rate: float = Field(0.0, ge=0, le=1)
    """The share of reformulations with a slip in one phone, and of verdicts that are reversed."""
    lifelike: bool = False
    """The caregiver lapses, slips, remarks and varies, in a noisy, reverberant room."""

    @model_validator(mode="before")
    @classmethod
    def _answering_less_if_lifelike(cls, given: Any) -> Any:
        if TypeAdapter(bool).validate_python(given.get("lifelike", False)):
            return {"response_rate": lifelike.RESPONSE_RATE, **given}
        return given


class SimulatedCaregiver:
    """Reformulates babbles, names objects and judges tries, from Elija's audio alone."""

    Settings = CaregiverSettings

    def __init__(self, settings: CaregiverSettings) -> None:
        self._settings = settings
        self._language = settings.definition or language_named(settings.language)
        if settings.definition:
            check_names(settings.definition)
        if settings.lifelike and not self._language.remarks:
            raise ValueError(
                f"a lifelike caregiver needs remarks, and {self._language.name} has none"
            )
        self._mouth = Mouth(self._language, settings.voice, settings.pause_between_syllables_s)
        network = network_named(settings.ear, self._language)
        self._recogniser = PhoneRecogniser(self._language, network)
        room = lifelike.ROOM if settings.lifelike else QUIET_ROOM
        self._air = Air(np.random.default_rng(settings.seed), room)
        self._remarks = self._mouth.pronounce(self._language.remarks if settings.lifelike else ())
        self._objects = [object_id_of(entry) for entry in settings.words]
        words = self._mouth.pronounce(settings.words, settings.pronunciations)
        self._words = dict(zip(self._objects, words, strict=True))

    def respond(self, cue: Cue, voice: Sound) -> Gesture:
        # A quiet turn opens every start and resume, so it must sound the same whenever it comes.
        turn = 0 if cue.kind == TurnKind.QUIET else 1 + cue.turn
        rng = np.random.default_rng([self._settings.seed, turn, 1])
        signal, object_id, word = Signal.NONE, "", None
        if cue.kind == TurnKind.BABBLE:
            word = self._reformulation(voice, rng)
        elif cue.kind == TurnKind.TRY:
            signal = self._verdict(voice, self._word_for(cue.object_id), rng)
        elif cue.kind == TurnKind.ASK and (cue.object_id or cue.objects_met < len(self._objects)):
            signal, object_id = Signal.SHOW, cue.object_id or self._objects[cue.objects_met]
            word = self._word_for(object_id)
        elif cue.kind == TurnKind.ASK:
            signal = Signal.FINISH
        speech = self._say(word, rng) if word else None
        self._air.begin(voice.seconds, speech, rng)
        return Gesture(cue.turn, signal, object_id)

    def air(self, until_s: float) -> Sound:
        return self._air.block(until_s)

    def padded(self, voice: Sound, rng: np.random.Generator) -> Sound:
        """Elija's sound as it reaches the caregiver, with ``PADDING_S`` of background each side."""
        if self._settings.lifelike:
            return self._air.at_caregiver(voice, PADDING_S, rng)
        return with_silence(voice)

    def _word_for(self, object_id: str) -> Pronunciation:
        if object_id not in self._words:
            raise ValueError(f"the caregiver's word list has no object {object_id!r}")
        return self._words[object_id]

    def _say(self, word: Pronunciation, rng: np.random.Generator) -> Sound:
        if not self._settings.lifelike:
            return self._mouth.say(word, _manner(rng), rng)
        usual = self._mouth.say(word, _USUAL_MANNER, rng)
        return respoken(usual, rng.uniform(*lifelike.PACE), rng.uniform(*lifelike.SEMITONES))

    def _hear(self, voice: Sound, rng: np.random.Generator) -> Transcription:
        return self._recogniser.transcribe(self.padded(voice, rng), rng)

    def _reformulation(self, voice: Sound, rng: np.random.Generator) -> Pronunciation | None:
        if rng.random() >= self._settings.response_rate:
            return None
        heard = self._hear(voice, rng)
        if not heard.is_speechlike:
            return None
        word = heard.pronunciation
        if rng.random() < self._settings.error_rate:
            word = self._slip(word, int(rng.integers(len(word.phones))), rng)
        return self._as_a_person_might(word, rng) if self._settings.lifelike else word

    def _as_a_person_might(self, word: Pronunciation, rng: np.random.Generator) -> Pronunciation:
        if rng.random() < lifelike.REMARK_RATE:
            return self._remarks[rng.integers(len(self._remarks))]
        if rng.random() < lifelike.SHORTENING_RATE:
            word = lifelike.last_two_syllables(word, self._language)
        for position in np.flatnonzero(rng.random(len(word.phones)) < lifelike.SLIP_RATE):
            word = self._slip(word, int(position), rng)
        return word

    def _slip(self, word: Pronunciation, position: int, rng: np.random.Generator) -> Pronunciation:
        """One phone gives way to one of the three most like it."""
        phones = list(word.phones)
        neighbours = sorted(
            self._language.phones, key=lambda p: phone_distance(p, phones[position])
        )
        phones[position] = neighbours[rng.integers(1, 4)]
        return replace(word, phones=tuple(phones))

    def _verdict(self, voice: Sound, wanted: Pronunciation, rng: np.random.Generator) -> Signal:
        """A try is good if mismatch(heard, wanted) <= 0.6 (1 - strictness)."""
        heard = self._hear(voice, rng).pronunciation.phones
        good = mismatch(heard, wanted.phones) <= _LAXEST_MISMATCH * (1 - self._settings.strictness)
        reversals = max(self._settings.error_rate, lifelike.REVERSAL_RATE * self._settings.lifelike)
        if heard and good != (rng.random() < reversals):
            return Signal.ACCEPT
        return Signal.AGAIN if rng.random() < _AGAIN_RATE else Signal.REJECT


def _manner(rng: np.random.Generator) -> Manner:
    """Slow and clear, as to an infant, and never quite the same."""
    rate, pitch, pitch_range = rng.integers((135, 44, 40), (160, 58, 60)).tolist()
    return Manner(rate, pitch, pitch_range)
