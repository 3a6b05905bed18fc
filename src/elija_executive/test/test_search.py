"""Every search keeps one contract, and the ways of choosing among their finds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from elija_core.reward import Impression
from elija_executive.search import SEARCHES, Box, search_class
from elija_executive.search.choosing import k_means, spread

BOX = Box(np.float32([-1, -1, 0]), np.float32([1, 1, 0.5]), np.float32([0, 0, 0]))
PEAK = np.array([0.3, -0.6, 2.0])
OPTIONS = {
    "ascent": {"starts": 5, "iterations": 10, "step": 0.001},
    "quality_diversity": {"cells": {"place": 10}, "generations": 30, "population": 64},
}


def hill(points):
    return -(np.square(points - PEAK) * [1, 3, 1]).sum(axis=-1)


def searched(name, seed=0, **options):
    """The finds, and every batch asked for. A point's place is its first coordinate."""
    kind, batches = search_class(name), []
    search = kind(kind.Settings(**OPTIONS[name] | options), BOX, seed)
    while search.progress < 1:
        batches.append(points := search.ask())
        search.tell(hill(points), np.tile((points[:, :1] + 1) / 2, len(Impression)))
    return search.finds(), batches


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_stays_in_its_box_and_reaches_the_best_of_it(name):
    finds, batches = searched(name)
    points = np.concatenate([finds, *batches])
    assert (points >= BOX.lower).all() and (points <= BOX.upper).all()
    assert finds[hill(finds).argmax()] == pytest.approx([0.3, -0.6, 0.5], abs=0.06)


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_depends_on_its_seed_alone(name):
    first, again, other = (np.concatenate(searched(name, seed)[1]).tobytes() for seed in (1, 1, 2))
    assert first == again != other


def test_ascent_is_scipys_from_every_start_in_one_batch():
    finds, batches = searched("ascent", iterations=2, line_searches=20)
    assert batches[0].shape == (5 * (1 + 3), 3)
    bounds = list(zip(BOX.lower, BOX.upper, strict=True))
    for start, find in zip(batches[0][::4], finds, strict=True):
        alone = minimize(lambda x: -hill(x), start, bounds=bounds, options={"maxiter": 2})
        assert find == pytest.approx(alone.x, abs=0.02)


def test_quality_diversity_keeps_the_best_of_every_cell():
    finds, _ = searched("quality_diversity")
    assert sorted(((finds[:, 0] + 1) * 5 + 1e-4).astype(int).clip(0, 9)) == list(range(10))
    assert finds[:, 1] == pytest.approx(-0.6, abs=0.25)


@pytest.mark.parametrize(
    ("name", "message"), [("climb", "unknown search"), ("pathlib:Path", "is not a search")]
)
def test_what_is_no_search_is_refused(name, message):
    with pytest.raises(ValueError, match=message):
        search_class(name)


@given(st.integers(1, 40), st.integers(1, 12), st.integers(0, 99))
def test_every_exemplar_is_in_its_own_cluster_even_among_equal_points(size, count, seed):
    random = np.random.default_rng(seed)
    points = random.integers(0, 3, (size, 2)).astype(np.float32)
    for clusters in (k_means(points, count, seed), spread(points, random.random(size), count)):
        assert 1 <= len(clusters.exemplars) <= count
        assert clusters.labels[clusters.exemplars].tolist() == list(range(len(clusters.exemplars)))


def test_k_means_keeps_the_most_central_and_spread_the_best():
    points = np.float32([[0], [0.1], [0.2], [5], [5.1], [5.2]])
    assert sorted(k_means(points, 2, 0).exemplars) == [1, 4]
    assert sorted(spread(points, np.float32([3, 2, 1, 1, 1, 2]), 2).exemplars) == [0, 5]


def test_spread_reaches_a_rare_corner():
    points = np.r_[np.random.default_rng(0).normal(0, 0.1, (500, 2)), [[1, 1]]]
    chosen = spread(points, -np.abs(points).sum(axis=1), 5).exemplars
    assert 500 in chosen and cdist(points, points[chosen]).min(axis=1).max() < 0.4
