import os
import subprocess
import sys
from itertools import islice, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_perception.clustering import dtw_k_means, medoid
from elija_perception.dtw import Bank, Query, Warping

seeds = st.integers(0, 2**16)


def sequences(rng, count, longest=12):
    return [rng.standard_normal((n, 3), np.float32) for n in rng.integers(1, longest + 1, count)]


def plain_cost(query, template, squared, penalty, diagonal=2, hurry=1):
    local = np.linalg.norm(query[:, None] - template, axis=2) ** (1 + squared)
    cost = np.full((len(query) + 1, len(template) + 1), np.inf)
    cost[0, 0] = 0
    for (i, j), d in np.ndenumerate(local):
        stay, skip = cost[i, j + 1] + d, cost[i + 1, j] + hurry * d
        cost[i + 1, j + 1] = min(cost[i, j] + diagonal * d, min(stay, skip) + penalty)
    return cost[-1, -1]


@given(seeds, st.booleans(), st.sampled_from([0, 0.7]))
def test_distances_are_the_plain_recursions(seed, squared, penalty):
    query, *templates = sequences(np.random.default_rng(seed), 20)
    distances = Warping(squared, penalty).distances(Query.whole(query), Bank(templates))
    expected = [plain_cost(query, t, squared, penalty) / (len(query) + len(t)) for t in templates]
    np.testing.assert_allclose(distances, expected, rtol=1e-4, atol=1e-5)


@given(seeds)
def test_frames_at_the_ends_may_be_left_to_the_background(seed):
    rng = np.random.default_rng(seed)
    query, template = sequences(rng, 2, longest=7)
    gaps = rng.uniform(0, 3, len(query)).astype(np.float32)
    best = min(
        gaps[:a].sum() + plain_cost(query[a:b], template, False, 0) + gaps[b:].sum()
        for b in range(len(query) + 1)
        for a in range(b)
    )
    (distance,) = Warping().distances(Query(query, gaps), Bank([template]))
    assert distance * (len(query) + len(template)) == pytest.approx(best, rel=1e-4)


@given(seeds)
def test_the_first_reading_is_the_best_of_all_splits_and_the_rest_follow_in_order(seed):
    rng = np.random.default_rng(seed)
    query, templates = rng.standard_normal((6, 3), np.float32), sequences(rng, 3, longest=4)
    warping = Warping(parse_penalty=0.3, hurry=0.5, entry=0.4)
    costs = {
        (a, b): [plain_cost(query[a:b], t, False, 0.3, 1, 0.5) + 0.4 for t in templates]
        for b in range(7)
        for a in range(b)
    }
    best = min(
        sum(min(costs[span]) for span in pairwise(np.flatnonzero([1, *cuts, 1])))
        for cuts in product([0, 1], repeat=5)
    )
    hypotheses = list(islice(warping.hypotheses(Query.whole(query), Bank(templates), 3), 8))
    assert hypotheses[0].distance * 6 == pytest.approx(best, rel=1e-4)
    assert all(a.distance <= b.distance + 1e-6 for a, b in pairwise(hypotheses))
    assert len({tuple(p.template for p in r.spans) for r in hypotheses}) == len(hypotheses) >= 3
    for distance, spans in hypotheses:
        own = sum(costs[span.start, span.end][span.template] for span in spans)
        assert distance * 6 == pytest.approx(own, rel=1e-4)


def test_frames_of_another_width_are_refused():
    with pytest.raises(ValueError, match="width"):
        Warping().distances(Query.whole(np.ones((2, 4), np.float32)), Bank([np.ones((2, 3))]))


@given(seeds)
def test_k_means_finds_groups_of_any_lengths_and_their_medoids(seed):
    rng = np.random.default_rng(seed)
    items = [each + 30 * (i % 3) for i, each in enumerate(sequences(rng, 15))]
    clusters = dtw_k_means(items, 3, seed, Warping(squared=True))
    assert clusters.labels.tolist() == clusters.labels[:3].tolist() * 5
    for group, label in enumerate(clusters.labels[:3]):
        central = medoid(items[group::3], Warping(squared=True))
        assert clusters.exemplars[label] == group + 3 * central


def test_k_means_makes_no_more_clusters_than_there_are_different_items():
    items = sequences(np.random.default_rng(0), 2) * 3
    assert len(dtw_k_means(items, 5, 0, Warping()).exemplars) == 2
    assert len(dtw_k_means([], 5, 0, Warping()).exemplars) == 0


def test_every_vector_width_gives_the_same_distances():
    script = """
import numpy as np
from elija_core.hearing import Template
from elija_core.sound import Sound
from elija_perception.core import Ear
noise = np.random.default_rng(0).standard_normal(9000, np.float32)
sounds = [Sound((noise * np.sin(np.arange(9000) / n))[:n * 9], 16000) for n in range(100, 999, 40)]
ear = Ear(Ear.Settings())
ear.remember([Template(i, sound, 0) for i, sound in enumerate(sounds[:-1])], True)
print(*(each.distance for each in ear.recognise(sounds[-1], 30) + ear.parse(sounds[-1], 3)))
"""
    outputs = [
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | cap).split()
        for cap in ({"ELIJA_MAX_LANES": lanes} for lanes in ("4", "8", "16"))
    ]
    narrowest, *wider = np.array(outputs, float)
    assert len(narrowest) == 25
    np.testing.assert_allclose(wider, [narrowest] * 2, rtol=1e-3)


def test_the_medoid_of_very_many_is_all_but_the_most_central():
    items, warping = sequences(np.random.default_rng(0), 600), Warping(squared=True)
    bank = Bank(items)
    totals = np.array([warping.distances(Query.whole(item), bank).sum() for item in items])
    assert totals[medoid(items, warping)] <= 1.01 * totals.min()
