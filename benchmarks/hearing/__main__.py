"""Prints the tables of benchmarks/README.md."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.hearing import rooms, trials
from benchmarks.hearing.mfcc import MfccRecogniser
from elija_core.audio_files import read_sound
from elija_memory.shipped import raised_model
from elija_perception.core import Ear
from elija_perception.settings import EarSettings


def table(speech: Path, speakers: Sequence[str], ear: Ear, seed: int) -> Iterator[list[str]]:
    """Rows of a case, the baseline's score, the ear's, and the ear's for each speaker."""
    rng = np.random.default_rng(seed)
    kitchen = rooms.recorded(read_sound(speech / "noise/doing_the_dishes.wav", max_seconds=600))
    noises = {"pink": rooms.pink, "kitchen": kitchen}
    digits = [trials.digits(speech, speaker) for speaker in speakers]
    vowels = trials.vowels(speech, "m") + trials.vowels(speech, "w")
    yield ["case", "MFCC + DTW", "Elija", *speakers]

    for words, clean in (("digits", digits), ("vowels", vowels)):
        cases = {"clean": clean}
        for name, noise in noises.items():
            room = partial(rooms.degraded, noise=noise, rng=rng)
            cases[f"room and {name} noise"] = [quiz.through(room) for quiz in clean]
        for case, quizzes in cases.items():
            baseline = _percent(chain(*(quiz.recognised(MfccRecogniser()) for quiz in quizzes)))
            scores = _scores([list(quiz.recognised(ear)) for quiz in quizzes])
            yield [f"{words}, {case}", baseline, *(scores if clean is digits else scores[:1])]

    joined = [list(trials.strings(quiz, rng).parsed(ear)) for quiz in digits]
    yield ["three digits joined", "", *_scores(joined)]

    for name, noise in noises.items():
        found, false, minutes = zip(*(trials.segmented(q, noise, rng) for q in digits), strict=True)
        yield [f"one segment, {name} noise", "", *_scores(found)]
        rates = [sum(false) / sum(minutes), *np.divide(false, minutes)]
        yield [f"false segments a minute, {name} noise", "", *(f"{rate:.1f}" for rate in rates)]


def _scores(by_speaker: Sequence[list[bool]]) -> list[str]:
    return [_percent(chain(*by_speaker)), *map(_percent, by_speaker)]


def _percent(outcomes: Iterable[bool]) -> str:
    return f"{np.mean(list(outcomes)):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hearing")
    parser.add_argument("speech", type=Path, help="a folder with digits/, vowels/ and noise/")
    parser.add_argument("--speakers", nargs="+", help="of the digits (default: all)")
    parser.add_argument("--front-end", default="default", help="as the perception setting")
    parser.add_argument("--newborn", action="store_true", help="without the raised network")
    parser.add_argument("--seed", type=int, default=0, help="of the rooms and the noise")
    args = parser.parse_args()
    try:
        ear = Ear(EarSettings(front_end=args.front_end))
        if not args.newborn and (model := raised_model(args.front_end)):
            ear.adopt(model)
        speakers = args.speakers or trials.speakers(args.speech)
        for case, *scores in table(args.speech, speakers, ear, args.seed):
            print(f"{case:<40}", *(f"{score:>10}" for score in scores), flush=True)
    except (ValueError, OSError) as error:
        parser.exit(1, f"{' '.join(str(error).split())}\n")


if __name__ == "__main__":
    main()
