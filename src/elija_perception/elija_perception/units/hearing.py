"""The part of `Perception` that has to do with the acoustic model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from elija_core.acoustics import (
    STATES,
    AcousticModel,
    Answer,
    Decoding,
    Fit,
    Search,
    Speaker,
)
from elija_core.audio_files import resample
from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Sound
from elija_perception.front_ends import FrontEnd
from elija_perception.segmenter import outer_speech_bounds
from elija_perception.units import network
from elija_perception.units.adaptation import Adaptation
from elija_perception.units.contrast import differences
from elija_perception.units.decoding import cheapest, emission_costs
from elija_perception.units.speakers import likeliest, voiceprint
from elija_perception.units.training import Observed, trained

MAX_SECONDS = 60
"""The longest sound that is heard."""
MARGIN = 3
"""Frames that are put before and after every sound, so that it can begin and end in silence."""
_RECENT = 16
"""The sounds whose observations are kept: a word is decoded many times as it is practised."""


class UnitHearing:
    """`Perception` documents the methods. ``identity`` names the front end in what is stored."""

    def __init__(self, front_end: FrontEnd, identity: str) -> None:
        self._front_end = front_end
        self._identity = identity
        self._answers: dict[int, Observed] = {}
        self._adopted: AcousticModel | None = None
        self._recent = lru_cache(_RECENT)(self._observed_afresh)

    def front_end(self) -> str:
        return self._identity

    def observe(self, answers: Sequence[Answer]) -> None:
        for answer in answers:
            if not 0 < len(answer.units) == len(answer.shape):
                raise ValueError(f"the answer in turn {answer.turn} needs units, each with a shape")
        self._answers |= {
            each.turn: Observed(self.observations(each.sound, False), each.units, each.shape)
            for each in answers
        }

    def fit(self, turns: tuple[int, ...]) -> Fit:
        if not turns or not self._answers.keys() >= set(turns):
            raise ValueError("a model is fitted to one or more answers that have been observed")
        self._answers = {turn: self._answers[turn] for turn in turns}
        hop_s = self._front_end.analysis.hop_s
        offsets = np.rint(np.divide(self._front_end.context_s, hop_s)).astype(np.int32)
        return trained(list(self._answers.values()), offsets, self._identity)[0]

    def adopt(self, model: AcousticModel) -> None:
        if model.front_end != self._identity:
            raise ValueError(
                f"the acoustic model is of the front end {model.front_end!r}, and this one is"
                f" {self._identity!r}"
            )
        shape = STATES * len(model.units), len(model.silence)
        if not (model.layers and model.means.size and model.means.shape == shape):
            raise ValueError(f"an acoustic model needs layers, and {STATES} means for each HMM")
        self._adopted = model

    def identify(self, sound: Sound, speakers: Sequence[Speaker]) -> Speaker:
        stranger = Speaker(max((each.id for each in speakers), default=-1) + 1, self._identity)
        if not (speakers and self._model.voiceprints.size):
            return stranger
        return likeliest(self._voiceprint(sound), speakers, self._model) or stranger

    def adapt(self, speaker: Speaker, answers: Sequence[Answer]) -> Speaker:
        for answer in answers if self._model.voiceprints.size else ():
            adaptation = Adaptation(self._model, speaker)
            speaker = replace(
                adaptation.after(self._observed(answer.sound), answer.units),
                turn=answer.turn,
                voiceprint=self._voiceprint(answer.sound)
                + (speaker.voiceprint if speaker.utterances else 0),
            )
        return speaker

    def decode(self, sound: Sound, speaker: Speaker, searches: Sequence[Search]) -> list[Decoding]:
        model, hop_s = self._model, self._front_end.analysis.hop_s
        adaptation = Adaptation(model, speaker)
        features = adaptation.features(self._observed(sound))
        emissions = emission_costs(features, adaptation.means(), model.silence)
        return [
            Decoding(*cheapest(emissions, model.positions, search), len(features), hop_s)
            for search in searches
        ]

    def contrast(self, first: Sound, second: Sound, speaker: Speaker) -> Floats:
        adaptation = Adaptation(self._model, speaker)
        return differences(*(adaptation.features(self._observed(s)) for s in (first, second)))

    def observations(self, sound: Sound, fine: bool) -> Floats:
        """(frames, width), with `MARGIN` frames more at each end."""
        heard = self._front_end.fine if fine else self._front_end.coarse
        frames = np.asarray(heard(resample(checked(sound), MICROPHONE_RATE_HZ)), np.float32)
        if frames.ndim != 2 or not frames.size or not np.isfinite(frames).all():
            raise ValueError(f"the front end {self._identity!r} gave no finite (frames, width)")
        return np.pad(frames, ((MARGIN, MARGIN), (0, 0)), mode="edge")

    @property
    def has_network(self) -> bool:
        return bool(self._adopted and self._adopted.is_network)

    def network_features(self, sound: Sound) -> Floats:
        """(frames, features) of the speech in a recording at 16 kHz, with no adaptation."""
        start, end = (round(seconds * sound.rate_hz) for seconds in outer_speech_bounds(sound))
        speech = Sound(sound.samples[start:end], sound.rate_hz)
        return network.features(self._model.layers, self.observations(speech, True))

    @property
    def _model(self) -> AcousticModel:
        if self._adopted is None:
            raise ValueError("no acoustic model has been adopted")
        return self._adopted

    def _voiceprint(self, sound: Sound) -> Floats:
        observations = self._observed(sound)
        features = network.features(self._model.layers, observations)
        return voiceprint(observations, features, self._model)

    def _observed(self, sound: Sound) -> Floats:
        samples = sound.samples.astype(np.float32, copy=False).tobytes()
        return self._recent(samples, sound.rate_hz, self._model.is_network)

    def _observed_afresh(self, samples: bytes, rate_hz: int, fine: bool) -> Floats:
        return self.observations(Sound(np.frombuffer(samples, np.float32), rate_hz), fine)


def checked(sound: Sound) -> Sound:
    if sound.seconds > MAX_SECONDS:
        raise ValueError(f"a sound lasts {sound.seconds:.1f} s; the limit is {MAX_SECONDS} s")
    if not np.isfinite(sound.samples).all():
        raise ValueError("a sound holds NaN or infinite samples")
    return sound
