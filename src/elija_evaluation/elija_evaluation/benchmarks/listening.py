"""The ear against its own budgets: a large lexicon, and a long stream."""

import tracemalloc
from collections.abc import Iterator

import numpy as np

from elija_core.hearing import Template
from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_evaluation.bench import Job, Row, race
from elija_perception.core import Ear
from elija_perception.settings import EarSettings

_BUDGET_S = 0.1
_FEW, _MANY = 2_000, 20_000
_READINGS = 5


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    syllables = [_syllable(rng) for _ in range(200)]
    word = Sound(np.concatenate([each.samples for each in syllables[:2]]), MICROPHONE_RATE_HZ)

    def search(count: int) -> Job:
        ear = Ear(EarSettings())
        templates = [Template(i, syllables[i % len(syllables)], 0) for i in range(count)]
        ear.remember(templates, replace=True)
        return Job(lambda: (ear.recognise(word, _READINGS), ear.parse(word, _READINGS)), count)

    scaling = race(f"search_{_MANY}", "templates/s", search(_MANY), f"at {_FEW}", search(_FEW))
    words = scaling.peer / _FEW
    yield Row(f"search_{_FEW}", words, 1 / _BUDGET_S, "100 ms a word", "words/s", words * _BUDGET_S)
    yield scaling
    first, whole = _peak_megabytes(word, rng)
    yield Row("stream_hour", whole, first, "its first minute", "peak MB", first / whole)


def _syllable(rng: np.random.Generator) -> Sound:
    """Three gliding tones, for 0.25 to 0.5 s."""
    count = round(rng.uniform(0.25, 0.5) * MICROPHONE_RATE_HZ)
    start_hz, end_hz = rng.uniform((300, 900, 2400), (900, 2400, 3500), (2, 3))
    phases = 2 * np.pi * np.linspace(start_hz, end_hz, count).cumsum(axis=0) / MICROPHONE_RATE_HZ
    samples = 0.05 * np.sin(phases).sum(axis=1) * np.hamming(count)
    return Sound(samples.astype(np.float32), MICROPHONE_RATE_HZ)


def _peak_megabytes(word: Sound, rng: np.random.Generator) -> tuple[float, float]:
    """What the ear allocates in a minute and in an hour, with a word every three seconds."""
    seconds = rng.normal(0, 1e-3, (3, MICROPHONE_RATE_HZ)).astype(np.float32)
    seconds[-1, : len(word.samples)] += word.samples
    ear, peaks = Ear(EarSettings()), []
    tracemalloc.start()
    try:
        for count in (60, 3600 - 60):
            for second in range(count):
                ear.feed(Sound(seconds[second % len(seconds)], MICROPHONE_RATE_HZ))
            peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
    finally:
        tracemalloc.stop()
    return peaks[0], peaks[1]
