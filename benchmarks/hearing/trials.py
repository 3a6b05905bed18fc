"""The trials. Examples are always clean, and there is one of each word."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.hearing import rooms
from benchmarks.hearing.mfcc import MfccRecogniser
from elija_core.audio_files import read_sound, resample
from elija_core.hearing import Template
from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_perception.core import Ear
from elija_perception.segmenter import segments_in
from elija_perception.settings import EarSettings

_EXAMPLE_TAKES, _TEST_TAKES = range(3), range(10, 20)


@dataclass(frozen=True)
class Quiz:
    """Sets of examples, and tests to try on each set. A test names the examples that it holds."""

    examples: list[list[Sound]]
    tests: Sequence[tuple[tuple[int, ...], Sound]]

    def through(self, change: Callable[[Sound], Sound]) -> Quiz:
        return Quiz(self.examples, [(truth, change(sound)) for truth, sound in self.tests])

    def recognised(self, ear: Ear | MfccRecogniser) -> Iterator[bool]:
        for examples in self.examples:
            ear.remember(_templates(examples), replace=True)
            yield from ((ear.recognise(sound, 1)[0].id,) == truth for truth, sound in self.tests)

    def parsed(self, ear: Ear) -> Iterator[bool]:
        for examples in self.examples:
            ear.remember(_templates(examples), replace=True)
            for truth, sound in self.tests:
                yield tuple(match.id for match in ear.parse(sound, 1)[0].matches) == truth


def speakers(speech: Path) -> list[str]:
    """Those with files ``digits/DIGIT_SPEAKER_TAKE.wav``."""
    names = sorted(path.stem.split("_")[1] for path in speech.glob("digits/0_*_0.wav"))
    if not names:
        raise ValueError(f"{speech} has no recordings such as digits/0_jackson_0.wav")
    return names


def digits(speech: Path, speaker: str) -> Quiz:
    """Takes 0, 1 and 2 are the examples in turn, and takes 10 to 19 the tests."""

    def take(number: int) -> list[Sound]:
        return [read_sound(speech / f"digits/{d}_{speaker}_{number}.wav") for d in range(10)]

    tests = [((d,), sound) for number in _TEST_TAKES for d, sound in enumerate(take(number))]
    return Quiz([take(number) for number in _EXAMPLE_TAKES], tests)


def strings(quiz: Quiz, rng: np.random.Generator) -> Quiz:
    """As many tests, each of three of the quiz's own joined with no pause."""
    rows = [[quiz.tests[i] for i in rng.choice(len(quiz.tests), 3, False)] for _ in quiz.tests]
    tests = [
        (tuple(truth[0] for truth, _ in row), rooms.joined([sound for _, sound in row]))
        for row in rows
    ]
    return Quiz(quiz.examples, tests)


def vowels(speech: Path, sex: str) -> list[Quiz]:
    """Each speaker's h-vowel-d words, with the next three speakers of that sex as the examples."""
    names = sorted({path.name[:3] for path in speech.glob(f"vowels/{sex}*.wav")})
    words = [list(map(read_sound, sorted(speech.glob(f"vowels/{name}*.wav")))) for name in names]
    return [
        Quiz((words * 2)[i + 1 : i + 4], [((vowel,), sound) for vowel, sound in enumerate(own)])
        for i, own in enumerate(words)
    ]


def segmented(
    quiz: Quiz, noise: rooms.Noise, rng: np.random.Generator
) -> tuple[list[bool], int, float]:
    """Whether each test had one segment to itself; the false segments; the minutes of audio."""
    stream, spans = rooms.spaced([sound for _, sound in quiz.tests], noise, rng)
    found = list(segments_in([resample(stream, MICROPHONE_RATE_HZ)], EarSettings()))
    overlaps = np.array([[s.start_s < b and a < s.end_s for s in found] for a, b in spans], bool)
    words_in = overlaps.sum(axis=0)
    alone = [words_in[row].tolist() == [1] for row in overlaps]
    return alone, int((words_in == 0).sum()), stream.seconds / 60


def _templates(sounds: Sequence[Sound]) -> list[Template]:
    return [Template(index, sound, index) for index, sound in enumerate(sounds)]
