"""How far apart different caregivers lead one discovered repertoire."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from elija_core.memory import NO_ACTION, Change
from elija_core.motor import MotorPattern
from elija_evaluation.replication.cells import Cell, cells_of
from elija_executive.repertoire import found_alone
from elija_synth.core import MaedaSynthesiser

_SHUFFLES = 999


def languages(
    records: Mapping[str, Change], synth: MaedaSynthesiser
) -> Iterator[dict[str, object]]:
    """For each pair of runs, how differently their words use the phonetic cells.

    The distance is total variation: the share of one run's postures that would have to change cell
    to match the other's. Chance is the distance when words are dealt to the two runs at random.
    """
    if len({_discovered(record) for record in records.values()}) != 1:
        raise ValueError("these runs discovered different postures; share one with --repertoire")
    words = {name: _words(name, record, synth) for name, record in records.items()}
    for first, second in combinations(words, 2):
        both = words[first] + words[second]
        cells = list(dict.fromkeys(cell for word in both for cell in word))
        table, split = (
            np.array([[word[cell] for cell in cells] for word in both]),
            len(words[first]),
        )
        random = np.random.default_rng(0)
        distance = _distance(table, split)
        chance = np.array([_distance(random.permutation(table), split) for _ in range(_SHUFFLES)])
        yield {
            "runs": f"{first}, {second}",
            "distance": round(distance, 2),
            "by chance": round(float(chance.mean()), 2),
            "p": (1 + int((chance >= distance).sum())) / (1 + _SHUFFLES),
        }


def _discovered(record: Change) -> bytes:
    return MotorPattern.join([a.pattern for a in found_alone(record)[1].actions]).targets.tobytes()


def _words(name: str, record: Change, synth: MaedaSynthesiser) -> list[Counter[Cell]]:
    patterns = {action.id: action.pattern for action in record.actions}
    words = [patterns[word.action] for word in record.words if word.action != NO_ACTION]
    if not words:
        raise ValueError(f"{name} has no words yet")
    postures, rows = np.unique(MotorPattern.join(words).targets, axis=0, return_inverse=True)
    cells, ends = cells_of(synth, postures), np.cumsum([len(word.targets) for word in words])
    return [Counter(cells[row] for row in word) for word in np.split(rows.ravel(), ends[:-1])]


def _distance(table: np.ndarray, split: int) -> float:
    first, second = table[:split].sum(axis=0), table[split:].sum(axis=0)
    return float(np.abs(first / first.sum() - second / second.sum()).sum() / 2)
