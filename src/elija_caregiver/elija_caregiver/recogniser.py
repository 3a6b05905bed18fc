"""The caregiver's phone recogniser: from audio to the phones of a language, with no lexicon."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from elija_caregiver.decoder import AlignedPhone, forced_aligner, syllable_loop
from elija_caregiver.languages import ENGLISH, Language
from elija_caregiver.network import FRAME_S, Network, SmallNetwork, log_softmax
from elija_caregiver.phones import LONG, VOWELS, Pronunciation
from elija_caregiver.pitch import median_hz, pitch_track, rises
from elija_caregiver.wav2vec2 import MODEL, Wav2Vec2Network
from elija_core.sound import Floats, Sound

_PADDING_FRAMES = 3
PADDING_S = _PADDING_FRAMES * FRAME_S
"""The background that must come before and after an utterance: silence, or a room's noise."""
_BIAS_SD = 0.3
"""The standard deviation of each phone's bias from one utterance to the next, in nats a frame."""
_LEAST_CLARITY = 0.35
_MOST_PHONES = 14
_LONG_VOWEL_S, _LONG_CONSONANT_S = 0.2, 0.16


@dataclass(frozen=True)
class Transcription:
    """What the recogniser made of one utterance."""

    pronunciation: Pronunciation
    """It has no phones if there was no speech."""
    clarity: float
    """From 0 to 1: (p_1 p_2 ... p_n)^(1/n), for p_i the mean posterior of phone i in its frames."""

    @property
    def is_speechlike(self) -> bool:
        """Whether it is clear and short enough for the caregiver to reformulate."""
        return self.clarity >= _LEAST_CLARITY and len(self.pronunciation.phones) <= _MOST_PHONES


class PhoneRecogniser:
    """A hybrid recogniser: a network gives each frame's posteriors, and an HMM decodes them.

    Every sound that it is given has ``PADDING_S`` of background at each end; see `with_silence`.
    """

    def __init__(self, language: Language, network: Network) -> None:
        self._language = language
        self._network = network
        self._decoder = syllable_loop(language)

    def transcribe(self, padded: Sound, rng: np.random.Generator | None = None) -> Transcription:
        """The likeliest phones, their stress, and whether the pitch rises at the end.

        With ``rng``, a bias b_p ~ N(0, 0.3^2) nats is added to the log posterior of each phone p in
        every frame. So a sound on the border of two phones is heard now as one, now as the other.
        """
        track = pitch_track(padded, FRAME_S)
        scores = self._network.log_probabilities(padded, median_hz(track))
        if rng is not None:
            scores[:, 1:] += rng.normal(0, _BIAS_SD, len(self._language.inventory)).repeat(2)
            scores = log_softmax(scores)
        aligned = self._decoder.decode(scores)
        if not aligned:
            return Transcription(Pronunciation(()), 0.0)
        phones = tuple(self._with_length(aligned))
        clarity = float(np.exp(np.log([each.probability + 1e-6 for each in aligned]).mean()))
        stressed = self._stress(phones, aligned, padded, track)
        return Transcription(Pronunciation(phones, stressed, rises(track)), clarity)

    def align(self, padded: Sound, phones: Sequence[str]) -> list[float]:
        """When each of these phones starts, and the last one ends, in seconds after the padding."""
        scores = self._network.log_probabilities(padded)
        aligned = forced_aligner(self._language, phones).decode(scores)
        frames = [*(each.start for each in aligned), aligned[-1].end]
        return [max(0, frame - _PADDING_FRAMES - 0.5) * FRAME_S for frame in frames]

    def _with_length(self, aligned: Sequence[AlignedPhone]) -> Iterator[str]:
        """A phone with a long twin is that, if it lasts: a vowel 0.2 s, and a consonant 0.16 s.

        A consonant is long only after a vowel, and before the last phone.
        """
        for i, each in enumerate(aligned):
            seconds = round((each.end - each.start) * FRAME_S, 3)
            if each.phone in VOWELS:
                long = seconds >= _LONG_VOWEL_S
            else:
                within = 0 < i < len(aligned) - 1 and aligned[i - 1].phone in VOWELS
                long = within and seconds >= _LONG_CONSONANT_S
            yield each.phone + LONG * (long and each.phone + LONG in self._language.phones)

    def _stress(
        self, phones: tuple[str, ...], aligned: Sequence[AlignedPhone], sound: Sound, track: Floats
    ) -> frozenset[int]:
        """The position of the stressed vowel: the one that always is, or else the most prominent.

        A vowel's prominence is d P^0.3 F^2, for its duration d, mean power P and pitch F: loudness
        grows as the 0.3 power of intensity (Stevens's law). That of the vowel which the language
        usually stresses is multiplied by 1.2. That, and the power of F, are our own choices.
        """
        nuclei, usual = self._language.stressable(phones)
        if self._language.stress.startswith("always") or len(nuclei) < 2:
            return frozenset(nuclei[usual : usual + 1])
        frame = round(FRAME_S * sound.rate_hz)
        vowels = [sound.samples[frame * aligned[i].start : frame * aligned[i].end] for i in nuclei]
        prominences = np.array([len(vowel) * np.square(vowel).mean() ** 0.3 for vowel in vowels])
        pitches = np.array([median_hz(track[aligned[i].start : aligned[i].end]) for i in nuclei])
        prominences *= np.nan_to_num(pitches / median_hz(track), nan=1) ** 2
        prominences[usual] *= 1.2
        return frozenset([nuclei[int(np.argmax(prominences))]])


def with_silence(sound: Sound) -> Sound:
    """The sound with ``PADDING_S`` of digital silence at each end."""
    return Sound(np.pad(sound.samples, round(PADDING_S * sound.rate_hz)), sound.rate_hz)


def transcribe(sound: Sound, language: Language = ENGLISH, ear: str = "small") -> Transcription:
    """What the caregiver hears in a clean, unpadded sound. Such labels are model-labelled.

    ``ear`` is as in the caregiver's settings.
    """
    return _recogniser(language, ear).transcribe(with_silence(sound))


@cache
def _recogniser(language: Language, ear: str) -> PhoneRecogniser:
    return PhoneRecogniser(language, network_named(ear, language))


def network_named(ear: str, language: Language) -> Network:
    """The network that the setting ``ear`` names."""
    kind, _, source = ear.partition(":")
    if ear == "small":
        return SmallNetwork(language)
    if kind == "wav2vec2":
        return Wav2Vec2Network(language, os.path.expanduser(source) or MODEL)  # noqa: PTH111
    raise ValueError(f"unknown ear {ear!r}; choose small, wav2vec2 or wav2vec2:FOLDER")
