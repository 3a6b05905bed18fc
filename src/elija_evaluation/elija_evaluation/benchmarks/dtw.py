"""The ear's DTW against dtaidistance's C, on the recursion that they share."""

from collections.abc import Iterator

import numpy as np
from dtaidistance import dtw_ndim

from elija_core.sound import Floats
from elija_evaluation.bench import Job, Row, race
from elija_perception.dtw import Bank, Query

_QUERIES, _TEMPLATES, _WIDTH = 20, 200, 32


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    series = [rng.normal(size=(n, _WIDTH)) for n in rng.integers(30, 71, _QUERIES + _TEMPLATES)]
    singles = [each.astype(np.float32) for each in series]
    queries, templates = [Query.whole(each) for each in singles[:_QUERIES]], singles[_QUERIES:]

    def ours() -> Floats:
        bank = Bank(templates)
        costs = [bank.align(q.features, q.gaps, 1, penalty=0, squared=True) for q in queries]
        distances: Floats = np.sqrt(costs).ravel()
        return distances

    def peer() -> Floats:
        block = ((0, _QUERIES), (_QUERIES, len(series)))
        matrix = dtw_ndim.distance_matrix_fast(series, block=block, compact=True, parallel=False)
        return np.asarray(matrix, np.float32)

    if not np.allclose(ours(), peer(), rtol=1e-4):
        raise RuntimeError("Elija's DTW distances differ from dtaidistance's")
    cells = sum(len(query.features) for query in queries) * sum(map(len, templates)) / 1e6
    yield race("dtw", "million cells/s", Job(ours, cells), "dtaidistance", Job(peer, cells))
