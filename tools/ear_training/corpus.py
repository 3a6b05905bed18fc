"""Nonsense words from every voice, as adults and as children, labelled frame by frame."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyworld
import soxr
from numpy.typing import NDArray

from elija_caregiver.languages import Cluster, Language
from elija_caregiver.output_layers import SILENCE, label
from elija_caregiver.phones import FRICATIVES, NASALS, STOPS, VOICELESS, VOWELS, Pronunciation
from elija_caregiver.spectrum import HOP, RATE_HZ, band_powers
from elija_core.sound import Sound
from tools.ear_training.resonators import Doubles
from tools.ear_training.voices import Order, Take, Voice

UNLABELLED = -100
"""For a phone that the language lacks. PyTorch's loss passes over it."""
_STEP_S = 0.005
_PADDING_S = 0.04


@dataclass(frozen=True)
class Clip:
    """`edges_s` has each phone's start, and then the end of the last."""

    sound: Sound
    phones: tuple[str, ...]
    edges_s: Doubles


@dataclass(frozen=True)
class Example:
    """Band levels in dB, and the frames at which each phone starts and the last one ends."""

    levels_db: NDArray[np.float16]
    phones: tuple[str, ...]
    edges: Doubles


def examples_of(voice: Voice, folder: Path) -> list[Example]:
    """Made once, and kept in the folder."""
    path = folder / f"{voice.language.code}-{voice.name}.pickle"
    if not path.exists():
        rng = np.random.default_rng(zlib.crc32(path.name.encode()))
        path.write_bytes(pickle.dumps([_example(clip) for clip in clips_of(voice, rng)]))
    return list(pickle.loads(path.read_bytes()))


def frame_labels(
    language: Language, phones: Sequence[str], edges: Doubles, times: Doubles
) -> NDArray[np.int64]:
    """Which half of which phone sounds at each time. Edges and times are in one unit."""
    halves = np.interp(np.arange(2 * len(edges) - 1) / 2, np.arange(len(edges)), edges)
    labels = (
        label(language.inventory.index(phone), half) if phone in language.inventory else UNLABELLED
        for phone in phones
        for half in (0, 1)
    )
    return np.array([SILENCE, *labels, SILENCE])[np.searchsorted(halves, times)]


def nonsense(voice: Voice, rng: np.random.Generator) -> Pronunciation:
    def pick(clusters: Sequence[Cluster]) -> Cluster:
        known = [c for c in clusters if voice.phones.issuperset(c)]
        weights = np.array([1 if len(c) == 1 else 0.2 for c in known])
        return known[rng.choice(len(known), p=weights / weights.sum())]

    if not voice.phones:
        return Pronunciation(())
    language = voice.language
    vowels = [(p,) for p in language.inventory if p in VOWELS]
    if rng.random() < 0.05:
        return Pronunciation(pick(vowels), frozenset([0]))
    count = rng.choice([1, 2, 3], p=[0.45, 0.42, 0.13])
    phones: list[str] = []
    nuclei = []
    for syllable in range(count):
        if rng.random() < (0.95 if syllable else 0.85):
            phones += pick(language.onsets)
        nuclei.append(len(phones))
        phones += pick(vowels)
        if rng.random() < (0.6 if syllable == count - 1 else 0.1):
            phones += pick(language.codas)
    strong = [i for i in nuclei if phones[i] not in language.never_stressed]
    return Pronunciation(tuple(phones), frozenset(rng.permutation(strong)[:1].tolist()))


def clips_of(voice: Voice, rng: np.random.Generator) -> Iterator[Clip]:
    # A voice that can set its pitch becomes a child by being played faster. The others, and some
    # takes of every voice, go through the WORLD vocoder, which also brings a new voice source.
    orders, speeds = [], []
    for _ in range(voice.words):
        child = voice.sets_pitch and rng.random() < (0.85 if voice.varied else 0.6)
        speed = _child_formants(rng) / voice.formants if child else float(voice.varied)
        pitch_hz = _child_pitch(rng) / speed if child else 200 * voice.formants**3.5
        slowness = rng.uniform(0.9, 1.4) * (speed or 1)
        orders.append(Order(nonsense(voice, rng), pitch_hz * rng.uniform(0.9, 1.1), slowness))
        speeds.append(speed)
    for order, speed, take in zip(orders, speeds, voice.speak(orders, rng), strict=True):
        if take is None:
            continue
        phones = take.phones or order.word.phones
        samples, edges_s = _trimmed(take)
        if speed:
            yield _clip(samples, phones, edges_s, speed)
            continue
        yield _clip(samples, phones, edges_s, rng.uniform(0.94, 1.3 / voice.formants**0.5))
        vocoder = _Vocoder(samples, phones, edges_s, voice.formants)
        yield vocoder.word(rng)
        yield vocoder.word(rng)
        steady = [i for i, p in enumerate(phones) if p in VOWELS | FRICATIVES | NASALS]
        held = rng.choice(steady or [0])
        if steady and rng.random() < 0.6 and edges_s[held + 1] - edges_s[held] > 0.09:
            yield vocoder.held(held, rng)


def _child_formants(rng: np.random.Generator) -> float:
    return rng.uniform(1.1, 1.38)


def _child_pitch(rng: np.random.Generator) -> float:
    return rng.uniform(250, 440)


def _trimmed(take: Take) -> tuple[Doubles, Doubles]:
    samples = soxr.resample(take.sound.samples.astype(float), take.sound.rate_hz, RATE_HZ)
    padding = int(_PADDING_S * RATE_HZ)
    start, end = (int(take.edges_s[i] * RATE_HZ) for i in (0, -1))
    samples = np.pad(samples, (padding, 3 * padding))[start : end + 3 * padding]
    fade = np.linspace(0, 1, padding // 2)
    samples[: len(fade)] *= fade
    samples[-len(fade) :] *= fade[::-1]
    return samples, np.array(take.edges_s) - take.edges_s[0] + _PADDING_S


def _clip(samples: Doubles, phones: tuple[str, ...], edges_s: Doubles, speed: float) -> Clip:
    sound = Sound(samples.astype(np.float32), round(RATE_HZ * speed / 50) * 50)
    return Clip(sound, phones, edges_s / speed)


def _example(clip: Clip) -> Example:
    powers = band_powers(clip.sound)
    levels_db = 10 * np.log10(powers / powers.sum(axis=1).max() + 1e-10)
    return Example(levels_db.astype(np.float16), clip.phones, clip.edges_s * RATE_HZ / HOP)


class _Vocoder:
    """One take, to be said again with other formants, pitch, timing and breathiness."""

    def __init__(
        self, samples: Doubles, phones: tuple[str, ...], edges_s: Doubles, formants: float
    ) -> None:
        self._phones, self._formants = phones, formants
        self._pitch, times = pyworld.dio(samples, RATE_HZ, frame_period=1000 * _STEP_S, speed=2)
        self._edges = np.array([0, *edges_s / _STEP_S, len(times) - 1])
        phone_at = np.array(["", *phones, ""])[np.searchsorted(edges_s, times)]
        self._hissing = np.isin(phone_at, list(FRICATIVES | STOPS))
        voiced = self._pitch > 0
        if voiced.any():
            # The tracker drops out within vowels and sonorants; it must not leave them whispered.
            inside = ~self._hissing & (phone_at != "")
            inside &= np.roll(inside, 4) & np.roll(inside, -2)
            self._pitch[inside] = np.interp(times, times[voiced], self._pitch[voiced])[inside]
        self._envelope = pyworld.cheaptrick(samples, self._pitch, times, RATE_HZ, fft_size=512)

    def word(self, rng: np.random.Generator) -> Clip:
        stretches = [
            rng.uniform(0.8, 1.25) if p in STOPS else rng.lognormal(0.05, 0.3) for p in self._phones
        ]
        edges = np.cumsum([0, *np.diff(self._edges) * [1, *stretches, 1]])
        frames = np.interp(np.arange(edges[-1]), edges, self._edges)
        samples = self._sound(frames.round().astype(int), rng)
        return _clip(samples, self._phones, edges[1:-1] * _STEP_S, 1)

    def held(self, index: int, rng: np.random.Generator) -> Clip:
        """The middle of one phone, drawn out, as when a posture is held."""
        phone = self._phones[index]
        start, end = self._edges[index + 1 : index + 3]
        reach = 0.32 if phone in VOWELS and len(phone) > 1 else 0.12
        positions = np.linspace(0.5 - reach, 0.5 + reach, rng.integers(30, 90))
        frames = (start + (end - start) * positions).round().astype(int)
        samples = self._sound(frames, rng, voiced=phone not in VOICELESS)
        ramps = rng.integers(150, 1000, 2)
        samples *= np.interp(
            np.arange(len(samples)),
            [0, ramps[0], len(samples) - ramps[1], len(samples)],
            [0, 1, 1, 0],
        )
        return _clip(samples, (phone,), np.array([0.005, len(samples) / RATE_HZ - 0.01]), 1)

    def _sound(
        self, frames: NDArray[np.int_], rng: np.random.Generator, voiced: bool = True
    ) -> Doubles:
        child = rng.random() < 0.8
        formants = _child_formants(rng) if child else rng.uniform(0.88, 1.1)
        pitch_hz = _child_pitch(rng) if child else 210 * formants**3 * rng.uniform(0.8, 1.3)
        glide = np.exp(np.linspace(-0.5, 0.5, len(frames)) * rng.normal(-0.08, 0.15))
        pitch = (self._pitch[frames] > 0) * voiced * pitch_hz * glide
        bins = np.arange(self._envelope.shape[1])
        # Tracts differ in shape too, so low and high formants don't move by quite the same ratio.
        ratios = np.interp(bins, [20, 70, 160], rng.lognormal(0, 0.03, 3)) * formants
        source = np.minimum(bins / ratios * self._formants, bins[-1] - 1)
        low, envelope = source.astype(int), self._envelope[frames]
        envelope = envelope[:, low] * (1 - source % 1) + envelope[:, low + 1] * (source % 1)
        breath = np.interp(
            bins, [0, 64, 256], [0.001, rng.uniform(0.01, 0.2), rng.uniform(0.1, 0.9)]
        )
        hiss = np.interp(bins, [0, 32, 96], [0.001, 0.1, 0.95])
        noise = np.where(self._hissing[frames, None], hiss, breath)
        envelope = np.ascontiguousarray(envelope)
        return np.asarray(pyworld.synthesize(pitch, envelope, noise, RATE_HZ, 1000 * _STEP_S))
