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
from elija_perception.units.contrast import frame_errors
from elija_perception.units.decoding import emission_costs, viterbi_decode
from elija_perception.units.prosody import Contours, contours
from elija_perception.units.speakers import most_likely_speaker, voiceprint
from elija_perception.units.training import Observed, viterbi_train

MAX_SECONDS = 60
"""The longest sound that is heard."""
PADDING_FRAMES = 3
"""Put before and after every sound, so that it can begin and end in silence."""
_CACHED = 16
"""How many sounds' observations and features are kept, since a word is decoded many times."""


class UnitHearing:
    """`Perception` documents the methods. ``identity`` names the front end in what is stored."""

    def __init__(self, front_end: FrontEnd, identity: str) -> None:
        self._front_end = front_end
        self._identity = identity
        self._answers: dict[int, Observed] = {}
        self._adopted: AcousticModel | None = None
        self._cached_observations = lru_cache(_CACHED)(self._compute_observations)
        self._cached_features = lru_cache(_CACHED)(self._compute_features)
        self._cached_contours = lru_cache(_CACHED)(self._compute_contours)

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
        offsets = self._front_end.context_frames
        return viterbi_train(list(self._answers.values()), offsets, self._identity)[0]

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
        self._cached_observations.cache_clear()
        self._cached_features.cache_clear()

    def identify(self, sound: Sound, speakers: Sequence[Speaker]) -> Speaker:
        stranger = Speaker(max((each.id for each in speakers), default=-1) + 1, self._identity)
        if not (speakers and self._model.can_adapt):
            return stranger
        return most_likely_speaker(self._voiceprint(sound), speakers, self._model) or stranger

    def adapt(self, speaker: Speaker, answers: Sequence[Answer]) -> Speaker:
        for answer in answers if self._model.can_adapt else ():
            adaptation = Adaptation(self._model, speaker)
            observations = self._cached_observations(*_key(answer.sound))
            features = self._features_of(answer.sound, adaptation)
            speaker = replace(
                adaptation.updated(observations, features, answer.units),
                turn=answer.turn,
                voiceprint=self._voiceprint(answer.sound)
                + (speaker.voiceprint if speaker.utterances else 0),
            )
        return speaker

    def decode(self, sound: Sound, speaker: Speaker, searches: Sequence[Search]) -> list[Decoding]:
        model, hop_s = self._model, self._front_end.analysis.hop_s
        adaptation = Adaptation(model, speaker)
        features = self._features_of(sound, adaptation)
        emissions = emission_costs(features, adaptation.means(), model.silence)
        tune = self._cached_contours(*_key(sound), len(features))
        paths = (viterbi_decode(emissions, model.positions, search) for search in searches)
        rise = tune.rise
        return [Decoding(tune.measured(s), cost, len(features), hop_s, rise) for s, cost in paths]

    def contrast(self, first: Sound, second: Sound, speaker: Speaker) -> Floats:
        adaptation = Adaptation(self._model, speaker)
        return frame_errors(*(self._features_of(s, adaptation) for s in (first, second)))

    def observations(self, sound: Sound, fine: bool) -> Floats:
        """The front end's fine or coarse (frames, width), with `PADDING_FRAMES` at each end."""
        heard = self._front_end.fine if fine else self._front_end.coarse
        frames = np.asarray(heard(resample(checked(sound), MICROPHONE_RATE_HZ)), np.float32)
        if frames.ndim != 2 or not frames.size or not np.isfinite(frames).all():
            raise ValueError(f"the front end {self._identity!r} gave no finite (frames, width)")
        return np.pad(frames, ((PADDING_FRAMES, PADDING_FRAMES), (0, 0)), mode="edge")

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
        observations = self._cached_observations(*_key(sound))
        return voiceprint(observations, self._cached_features(*_key(sound), b""), self._model)

    def _features_of(self, sound: Sound, adaptation: Adaptation) -> Floats:
        return self._cached_features(*_key(sound), adaptation.offset().tobytes())

    def _compute_features(self, samples: bytes, rate_hz: int, offset: bytes) -> Floats:
        observations = self._cached_observations(samples, rate_hz)
        if offset:
            observations = observations - np.frombuffer(offset, np.float32)
        return network.features(self._model.layers, observations)

    def _compute_contours(self, samples: bytes, rate_hz: int, frames: int) -> Contours:
        centres = np.arange(frames, dtype=np.float32) - PADDING_FRAMES + 0.5
        sound = Sound(np.frombuffer(samples, np.float32), rate_hz)
        return contours(sound, centres * self._front_end.analysis.hop_s)

    def _compute_observations(self, samples: bytes, rate_hz: int) -> Floats:
        sound = Sound(np.frombuffer(samples, np.float32), rate_hz)
        return self.observations(sound, self._model.is_network)


def _key(sound: Sound) -> tuple[bytes, int]:
    """A sound by its value, since each request brings a new copy of it."""
    return sound.samples.astype(np.float32, copy=False).tobytes(), sound.rate_hz


def checked(sound: Sound) -> Sound:
    """The sound itself, or a ValueError if it is too long or not finite."""
    if sound.seconds > MAX_SECONDS:
        raise ValueError(f"a sound lasts {sound.seconds:.1f} s; the limit is {MAX_SECONDS} s")
    if not np.isfinite(sound.samples).all():
        raise ValueError("a sound holds NaN or infinite samples")
    return sound
