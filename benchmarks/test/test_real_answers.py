"""Telling which pattern drew an answer, on made-up answers whose truth is known."""

import numpy as np
import pytest

from benchmarks.hearing.answers import patterns_in, ranks
from elija_perception.units.training import Observed


@pytest.mark.parametrize(("telling", "least", "most"), [(True, 0.9, 1), (False, 0, 0.4)])
def test_a_pattern_ranks_first_only_if_the_answers_tell_of_it(telling, least, most):
    random = np.random.default_rng(0)
    spectra, answers = 4 + random.normal(size=(12, 8)), []
    for units in random.permutation([(a, b) for a in range(12) for b in range(12) if a != b]):
        said = spectra[units if telling else random.permutation(12)[:2]].repeat(12, axis=0)
        frames = np.pad(said, ((7, 7), (0, 0))) + random.normal(0, 0.2, (38, 8))
        answers.append(Observed(frames.astype(np.float32), tuple(units), "VV"))
    assert least <= np.mean(np.array(list(ranks(answers, 3))) == 1) <= most


def test_the_original_made_its_patterns_of_few_movements(shared):
    patterns = patterns_in(shared / "caregivers" / "sounds.csv")
    assert len(patterns) == 927
    assert len({unit for units in patterns.values() for unit in units}) == 130
