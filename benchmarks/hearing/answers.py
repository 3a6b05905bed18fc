"""How well unit HMMs, fitted to a real caregiver's answers, tell which pattern drew another.

`python -m benchmarks.hearing.answers CAREGIVERS` prints a table of ten-fold cross-validation. The
answers are those that people gave the original Elija (Howard and Messum, 2014). Each of its
patterns is two movements, and each distinct movement is taken for a unit.
"""

from __future__ import annotations

import argparse
import csv
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from elija_core.acoustics import STATES, AcousticModel
from elija_core.audio_files import read_sound
from elija_core.sound import Floats, Sound
from elija_core.trimming import utterances
from elija_memory.shipped import raised_model
from elija_perception.cepstra import AdaptiveCepstra
from elija_perception.core import Ear
from elija_perception.settings import EarSettings
from elija_perception.units.alignment import align
from elija_perception.units.network import features
from elija_perception.units.training import Observed, viterbi_train

FOLDS = 10
_SHAPE = "VV"
_OFFSETS = AdaptiveCepstra().context_frames


def patterns_in(table: Path) -> dict[str, tuple[int, int]]:
    """Each sound's two units, by the sound's number."""
    units: dict[tuple[str, ...], int] = {}
    patterns = {}
    for row in csv.DictReader(table.read_text("utf-8-sig").splitlines()):
        movements = (tuple(row[f"p{at}"] for at in range(n, n + 20)) for n in (1, 21))
        first, second = (units.setdefault(each, len(units)) for each in movements)
        patterns[next(iter(row.values()))] = first, second
    return patterns


def ranks(answers: Sequence[Observed], fold: int) -> Iterator[int]:
    """For each answer of this tenth, where its own pattern ranks among the tenth's, from 1."""
    tests = answers[fold::FOLDS]
    others = [answer for at, answer in enumerate(answers) if at % FOLDS != fold]
    model = viterbi_train(others, _OFFSETS, "")[0].model
    sequences = [_sequence(model, test.units) for test in tests]
    for own, test in enumerate(tests):
        heard = features(model.layers, test.observations)
        paths = zip(align([heard] * len(tests), sequences), sequences, strict=True)
        costs = np.array([np.square(heard - means[path]).sum() for path, means in paths])
        yield int((costs <= costs[own]).sum())


def _sequence(model: AcousticModel, units: Sequence[int]) -> Floats:
    """A unit that was never answered in its position sounds like the mean of those that were."""
    means, rows = model.means.reshape(len(model.units), STATES, -1), []
    for unit, position in zip(units, np.unique(model.positions), strict=True):
        there = model.positions == position
        own = there & (model.units == unit)
        rows.append(means[own if own.any() else there].mean(axis=0))
    return np.vstack([model.silence, *rows, model.silence])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hearing.answers")
    parser.add_argument("caregivers", type=Path, help="a folder with sounds.csv and answers/")
    args = parser.parse_args()
    network = raised_model("default")
    assert network
    ear, patterns = Ear(EarSettings()), patterns_in(args.caregivers / "sounds.csv")
    ears: dict[str, Callable[[Sound], Floats]] = {
        "cepstra": lambda sound: ear.observations(sound, False),
        "network": lambda sound: features(network.layers, ear.observations(sound, True)),
    }
    print("caregiver", "features", "answers", "first", "in the first five", sep="\t")
    for folder in sorted((args.caregivers / "answers").iterdir()):
        said = {path.stem: utterances(read_sound(path))[0] for path in sorted(folder.iterdir())}
        for name, hear in ears.items():
            answers = [Observed(hear(sound), patterns[n], _SHAPE) for n, sound in said.items()]
            found = np.array([rank for fold in range(FOLDS) for rank in ranks(answers, fold)])
            shares = (f"{np.mean(found <= most):.1%}" for most in (1, 5))
            print(folder.name, name, len(found), *shares, sep="\t", flush=True)


if __name__ == "__main__":
    main()
