"""How much of what the tract can do each preset finds, for the same amount of synthesis."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

import numpy as np

from elija_core.motor import MotorPattern
from elija_evaluation.replication.cells import Cell, Consonant, Vowel, cells_of
from elija_evaluation.replication.solitude import Preset, Solitude, discovery, resized, solitude

_SLICES = 50
"""The paper preset is run in this many slices, each with its steps in their usual proportion."""
_RANDOM_POSTURES = 6000


def coverage(default: Preset, paper: Preset, seeds: int) -> Iterator[dict[str, object]]:
    """Rows for each seed and preset, and for all that each tract has been seen to reach.

    ``paper`` goes on until it has made at least as much sound as ``default`` did.
    """
    reach = {"default": _at_random(default), "paper": _at_random(paper)}
    for seed in range(seeds):
        with solitude(default, seed) as ours, solitude(paper, seed) as theirs:
            ours.play(discovery(default))
            _play_until(theirs, paper, ours.synth.seconds)
            for name, elija in (("default", ours), ("paper", theirs)):
                seconds = round(elija.synth.seconds)
                postures = MotorPattern.join([each.pattern for each in elija.postures()]).targets
                cells = set(cells_of(elija.synth, postures))
                reach[name] |= cells
                yield _row(name, seed, seconds, cells)
    for name, cells in reach.items():
        yield _row(f"{name}'s tract can reach", "", "", cells)


def _row(name: str, seed: object, seconds: object, cells: set[Cell]) -> dict[str, object]:
    return {
        "preset": name,
        "seed": seed,
        "seconds synthesised": seconds,
        "consonant cells": sum(isinstance(cell, Consonant) for cell in cells),
        "vowel cells": sum(isinstance(cell, Vowel) for cell in cells),
    }


def _play_until(elija: Solitude, paper: Preset, seconds: float) -> None:
    for at in count():
        if elija.synth.seconds >= seconds:
            return
        for name, step in discovery(paper).items():
            starts = max(step["rounds"] * step["options"]["starts"] // (2 * _SLICES), 1)
            elija.play({f"{name} {at}": resized(step, 2, starts)})


def _at_random(preset: Preset) -> set[Cell]:
    with solitude(preset, 0) as elija:
        rest, random = elija.synth.motor_space().rest, np.random.default_rng(0)
        shape = (_RANDOM_POSTURES, len(rest))
        anywhere = random.uniform(-1.2, 1.2, shape).clip(-1, 1)
        postures = np.where(random.random(shape) < 0.3, rest, anywhere).astype(np.float32)
        return set(cells_of(elija.synth, postures))
