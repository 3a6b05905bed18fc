"""The reward's features and distances, on inputs whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from elija_core.hearing import Spectrogram
from elija_reward.habituation import Habituation
from elija_reward.senses import auditory_features, tactile_features


def test_salience_of_a_known_spectrum_and_of_silence():
    centres = np.geomspace(200, 9000, 16).astype(np.float32)
    levels = np.full((2, 5, 16), -200, np.float32)
    levels[0, :, 0], levels[0, :, -1] = -20, -60
    found = auditory_features([Spectrogram(each, centres, 0.01) for each in levels], 6000)
    assert found.power == pytest.approx([0.75, 0], abs=1e-3)
    assert found.low_balance == pytest.approx([1, 0], abs=1e-3)
    assert found.high_balance == pytest.approx([0.5, 0], abs=1e-3)
    assert np.isfinite(found.timbre).all() and np.isfinite(found.brightness).all()


def test_the_main_contact_is_the_foremost_and_the_rest_is_stray():
    found = tactile_features([np.float32([[1, 0, 1]]), np.zeros((4, 3), np.float32)])
    assert [found.contact.tolist(), found.place.tolist()] == [[1, 0], [1, 0]]
    assert found.stray == pytest.approx([0.5, 0])


@given(st.lists(st.integers(1, 40), min_size=1, max_size=12), st.integers(0, 99))
def test_the_trees_give_the_true_nearest_however_the_points_arrive(sizes, seed):
    random, habituation = np.random.default_rng(seed), Habituation()
    batches = [random.integers(0, 5, (size, 3)).astype(np.float32) for size in sizes]
    for batch in batches:
        habituation.add(batch)
    queries = random.uniform(0, 4, (10, 3)).astype(np.float32)
    nearest = cdist(queries, np.concatenate(batches)).min(axis=1)
    assert habituation.novelty(queries) == pytest.approx(nearest)
