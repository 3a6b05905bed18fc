"""Textbook phonetics as formant tracks, for a new speaker every time.

Recorded voices each say a phone in one way, so a network can tell phones apart by accidents. Here
only the classic cues are reliable: formant targets, the loci of transitions, the spectra of bursts
and frication, and the timing of voice. Frequencies are a woman's, in round figures.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from elija_caregiver.languages import Language
from elija_caregiver.phones import FRICATIVES, NASALS, STOPS, VOICELESS, VOWELS, Pronunciation
from tools.ear_training.resonators import STEP_S, Doubles, Tracks

_VOWELS = {
    "i": (350, 2750, 3300), "ɪ": (470, 2300, 3000), "e": (440, 2500, 3050),
    "ɛ": (660, 2150, 2950), "æ": (880, 1950, 2850), "a": (900, 1550, 2800),
    "ɑ": (900, 1330, 2800), "ɔ": (680, 1020, 2800), "o": (460, 880, 2750),
    "ʊ": (510, 1220, 2750), "u": (400, 1000, 2700), "ʌ": (730, 1450, 2800),
    "ə": (550, 1650, 2850), "ɐ": (700, 1450, 2800), "ɝ": (510, 1550, 1930),
    "y": (320, 2050, 2550), "ʏ": (440, 1720, 2600), "ø": (430, 1700, 2600),
    "œ": (600, 1700, 2700), "ɛ̃": (740, 1600, 2850), "ɑ̃": (700, 1080, 2900),
    "ɔ̃": (480, 800, 2900),
}  # fmt: skip
_DIPHTHONGS = {
    "eɪ": ((530, 2350, 3000), (400, 2650, 3150)),
    "oʊ": ((580, 1080, 2750), (440, 900, 2750)),
    "aɪ": ((900, 1450, 2800), (480, 2350, 3000)),
    "aʊ": ((900, 1600, 2800), (540, 1030, 2750)),
    "ɔɪ": ((570, 940, 2800), (460, 2250, 2950)),
}
_BROKEN_ASH = ((640, 2400, 3000), (850, 1850, 2850))
_VOWEL_F2 = (900, 1350, 1950, 2750)
_LOCI = {
    # F1; then F2 and F3 beside vowels with each of the F2s above.
    "p b m f v pf": (280, (800, 1080, 1550, 2150), (2550, 2550, 2550, 2750)),
    "θ ð": (320, (1500, 1600, 1850, 2150), (2950, 2950, 2950, 3000)),
    "t d n s z ts": (280, (1700, 1850, 2100, 2400), (2950, 3000, 3050, 3150)),
    "ʃ ʒ tʃ dʒ": (300, (1950, 2050, 2250, 2500), (2750, 2850, 2950, 3100)),
    "j ç ɲ": (300, (2450, 2500, 2650, 2800), (3150, 3200, 3350, 3500)),
    "k ɡ ŋ": (280, (1050, 1800, 2500, 2900), (2600, 2450, 2900, 3400)),
    "x ʁ": (560, (950, 1250, 1450, 1700), (2900, 2850, 2850, 2850)),
    "k̟": (280, (1600, 2100, 2600, 2900), (2350, 2400, 2900, 3400)),
    "w": (350, (650, 720, 800, 880), (2650, 2650, 2600, 2550)),
    "ɹ": (400, (1050, 1200, 1350, 1450), (1700, 1750, 1800, 1900)),
    "l": (340, (1150, 1350, 1650, 2000), (3000, 3000, 3000, 3100)),
    "ɫ": (500, (880, 980, 1080, 1150), (3100, 3100, 3050, 3000)),
}
_NOISES = {
    # Centre in Hz (0 follows F2), width in octaves, and level in dB against the vowel.
    "p b": (1500, 2.0, -22), "t d": (5000, 0.7, -16), "k ɡ": (0, 0.2, -15),
    "f v pf": (4500, 2.0, -36), "θ ð": (7000, 1.0, -31), "s z ts": (6700, 0.35, -12),
    "ʃ ʒ tʃ dʒ": (3600, 0.42, -9), "ç": (3900, 0.3, -18), "x ʁ": (0, 0.3, -20),
}  # fmt: skip
_MURMUR = (310, 950, 2150)
"""The resonances of throat and nose, which are much the same for every nasal."""
_ANTIRESONANCES = {"m": 1350, "n": 2400, "ɲ": 3000, "ŋ": 3800}
_LAGS = {
    # The time constants in seconds of F1's transition, and of F2's and F3's.
    "p b m f v pf": (0.007, 0.018), "l": (0.007, 0.022), "θ ð t d n s z ts": (0.012, 0.028),
    "ʃ ʒ tʃ dʒ ç ɲ x ʁ": (0.016, 0.036), "k ɡ ŋ k̟": (0.022, 0.034), "w j ɹ ɫ": (0.036, 0.045),
}  # fmt: skip
_MARGIN = 10
"""Steps of silence before a word; twice as many follow it."""
_Value = TypeVar("_Value")


def _by_phone(table: dict[str, _Value]) -> dict[str, _Value]:
    return {phone: value for phones, value in table.items() for phone in phones.split()}


_LOCUS_OF, _NOISE_OF, _LAGS_OF = _by_phone(_LOCI), _by_phone(_NOISES), _by_phone(_LAGS)


def tracks_of(
    word: Pronunciation, seconds: Sequence[float], language: Language, rng: np.random.Generator
) -> tuple[Tracks, Doubles]:
    """The tracks, and when each phone starts and the last one ends."""
    edges = np.cumsum([_MARGIN, *(max(8, round(s / STEP_S)) for s in seconds)])
    tracks = Tracks.silent(edges[-1] + 2 * _MARGIN)
    vowels = _vowel_line(word, edges, len(tracks.voice), rng)
    tracks.formants_hz[:] = vowels
    for i, phone in enumerate(word.phones):
        tracks.voice[edges[i] : edges[i + 1]] = phone not in VOICELESS
    for i, phone in enumerate(word.phones):
        start, end = edges[i : i + 2]
        after = word.phones[i + 1] if i + 1 < len(word.phones) else ""
        if phone in NASALS or phone.endswith("\u0303"):
            spread = _nearness(len(vowels), start, end, rng.lognormal(np.log(0.03), 0.8))
            tracks.nasality[:] = np.maximum(tracks.nasality, spread)
        if phone in VOWELS:
            continue
        if phone == "h":
            swell = np.linspace(rng.uniform(0.3, 1.2), 1, end - start)
            tracks.breath[start:end] = _gain(-24, 7, rng) * swell
            tracks.voice[start:end] = _gain(-14, 4, rng) * (i > 0 and rng.random() < 0.3)
            if rng.random() < 0.3:  # The tongue is not yet in place for the vowel.
                lag = _nearness(len(vowels), start, end, 0.02)[:, None]
                tracks.formants_hz[:] += rng.random() * lag * (_VOWELS["ə"] - tracks.formants_hz)
            continue
        release = _release(phone, start, end, after, language, rng)
        _pull(tracks, vowels, _allophone(phone, after, language, rng), start, release, rng)
        if phone in STOPS:
            _stop(tracks, phone, start, release, end, after, rng)
        elif phone in FRICATIVES:
            _hiss(tracks, phone, start, end, rng)
            tracks.voice[start:end] *= _gain(-10, 5, rng)
            tracks.muffling[start:end] = rng.uniform(0.3, 0.9)
        elif phone in NASALS:
            tracks.notch_hz[start:end] = _ANTIRESONANCES[phone] * rng.lognormal(0, 0.12)
            tracks.voice[start:end] *= _gain(-1, 4, rng)
            tracks.muffling[start:end] = 0.5 * rng.random() ** 3
            if rng.random() < 0.7:
                tracks.formants_hz[start:end] = _MURMUR * rng.lognormal(0, (0.14, 0.12, 0.08))
        else:
            tracks.voice[start:end] *= _gain(-4, 3.5, rng)
            if phone == "l" and rng.random() < 0.6:
                tracks.notch_hz[start:end] = rng.uniform(2200, 4500)
    rise, fall = rng.integers((1, 3), (10, 30))
    corners = [_MARGIN, _MARGIN + rise, max(edges[-1] - fall, _MARGIN + rise), edges[-1] + 2]
    tracks.voice[:] *= np.interp(np.arange(len(vowels)), corners, [0.2, 1, 1, 0])
    return tracks, edges * STEP_S


def _allophone(phone: str, after: str, language: Language, rng: np.random.Generator) -> str:
    if phone == "l" and language.code == "en":
        return "ɫ" if rng.random() < (0.15 if after in VOWELS else 0.75) else "l"
    return "k̟" if phone in "kɡŋ" and rng.random() < 0.35 else phone


def _vowel_line(
    word: Pronunciation, edges: Doubles, steps: int, rng: np.random.Generator
) -> Doubles:
    """The movement from vowel to vowel, on which consonants are laid (Öhman, 1966)."""
    times, targets = [], []
    for i, phone in enumerate(word.phones):
        if phone not in VOWELS:
            continue
        ends = _DIPHTHONGS.get(phone) or [_VOWELS[phone]] * 2
        if phone == "æ" and rng.random() < 0.3:  # Many American accents break it.
            ends = _BROKEN_ASH
        pair = np.array(ends) * rng.lognormal(0, (0.05, 0.04, 0.03))
        pair *= rng.lognormal(0, 0.015, (2, 3))
        if phone == "u" and rng.random() < 0.4:  # Many accents front it.
            pair[:, 1] *= rng.uniform(1, 1.4)
        if phone in ("eɪ", "oʊ") and rng.random() < 0.3:  # And many hold these steady.
            pair[:] = pair[0] * 0.5 + pair[1] * 0.5
        if phone in ("ɪ", "ɛ", "ʊ", "ʌ", "ɑ", "ɔ"):  # These drift to the centre.
            pair[1] += rng.uniform(0, 0.4) * (_VOWELS["ə"] - pair[1])
        shares = rng.uniform((0.2, 0.65), (0.5, 0.9))
        times += list(edges[i] + shares * (edges[i + 1] - edges[i]))
        targets += list(pair)
    line = np.array(targets or [_VOWELS["ə"]], float)
    return np.column_stack([np.interp(np.arange(steps), times or [0], f) for f in line.T])


def _nearness(steps: int, start: int, end: int, lag_s: float | Doubles) -> Doubles:
    """1 from start to end, and dying away on either side."""
    away = np.maximum(0, np.maximum(start - np.arange(steps), np.arange(steps) - end + 1))
    return np.asarray(np.exp(-np.multiply.outer(away * STEP_S, 1 / lag_s)))


def _pull(
    tracks: Tracks, vowels: Doubles, phone: str, start: int, end: int, rng: np.random.Generator
) -> None:
    """Draw the formants to the consonant's loci. The lips move faster than the tongue's body."""
    first, *tables = _LOCUS_OF[phone]
    upper = [np.interp(vowels[:, 1], _VOWEL_F2, table) for table in tables]
    loci = np.column_stack([np.full(len(vowels), first), *upper])
    loci *= rng.lognormal(0, (0.13, 0.05, 0.035))
    lags_s = np.array(_LAGS_OF[phone])[[0, 1, 1]] * rng.lognormal(0, 0.4)
    pull = _nearness(len(vowels), start, end, lags_s)
    if phone in "pbmfv":  # The tongue may stay where the vowel has it.
        pull[:, 1:] *= min(1, rng.uniform(0, 1.6))
    if phone == "l":  # And here its body may.
        pull[:, 1:] *= min(1, rng.uniform(0.3, 1.6))
    if phone == "ɹ":  # And here the jaw may.
        pull[:, 0] *= min(1, rng.uniform(0.2, 1.6))
    tracks.formants_hz[:] += pull * (loci - tracks.formants_hz)


def _release(
    phone: str, start: int, end: int, after: str, language: Language, rng: np.random.Generator
) -> int:
    """The step at which a constriction opens."""
    if phone not in STOPS or len(phone) > 1:
        return end
    aspirated = phone in VOICELESS and (language.code != "fr" or not after)
    share = rng.uniform(0.3, 0.6) if aspirated or not after else rng.uniform(0.06, 0.2)
    return end - max(1, round(share * (end - start) * (1.2 if phone in "kɡ" else 1)))


def _stop(
    tracks: Tracks,
    phone: str,
    start: int,
    release: int,
    end: int,
    after: str,
    rng: np.random.Generator,
) -> None:
    affricate = len(phone) > 1
    if affricate:
        release = start + round(rng.uniform(0.35, 0.55) * (end - start))
    tracks.muffling[start : end if affricate else release] = 1
    tracks.voice[start:release] *= _gain(-15, 7, rng) * (rng.random() < 0.8)
    if affricate:
        _hiss(tracks, phone, release, end, rng)
        tracks.voice[release:end] *= _gain(-9, 4, rng)
        return
    if after not in VOWELS and rng.random() < 0.1:  # Unreleased.
        tracks.voice[release:end] = 0
        return
    _hiss(tracks, phone, release, end, rng)
    lag_s = {"p": 0.005, "b": 0.004, "t": 0.014, "d": 0.008}.get(phone, 0.014)
    decay = np.exp(-np.arange(end - release) * STEP_S / (lag_s * rng.lognormal(0, 0.4)))
    tracks.hiss[release:end] *= decay * _gain(4 if phone in VOICELESS else 0, 4, rng)
    if phone in VOICELESS:
        fading = np.linspace(1, 1 if after else 0.2, end - release)
        tracks.breath[release:end] = _gain(-24, 6, rng) * fading
        if phone == "p":  # The lips' puff rings the whole tract.
            tracks.breath[release:end] += _gain(-20, 7, rng) * decay
    else:
        # With little pressure behind it there is no burst, and only the transitions tell its place.
        tracks.hiss[release:end] *= _gain(-20, 8, rng) if rng.random() < 0.45 else 1
        tracks.voice[release:end] *= _gain(-5, 3, rng) * (rng.random() < 0.6)


def _hiss(tracks: Tracks, phone: str, start: int, end: int, rng: np.random.Generator) -> None:
    centre_hz, width, level_db = _NOISE_OF[phone]
    tracks.hiss_hz[start:] = (centre_hz or tracks.formants_hz[start, 1]) * rng.lognormal(0, 0.09)
    tracks.hiss_octaves[start:] = width * rng.lognormal(0, 0.2)
    tracks.hiss[start:end] = _gain(level_db - 5 * (phone not in VOICELESS), 6, rng)
    if phone not in STOPS:
        swell = np.sin(np.pi * (np.arange(end - start) + 0.5) / (end - start))
        tracks.hiss[start:end] *= swell ** rng.uniform(0.1, 1)


def _gain(mean_db: float, spread_db: float, rng: np.random.Generator) -> float:
    return float(10 ** (rng.normal(mean_db, spread_db) / 20))
