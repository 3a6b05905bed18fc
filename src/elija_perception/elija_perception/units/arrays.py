"""Array operations that training, adaptation and contrast share."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from elija_core.sound import Floats, Ints


def squared_distances(these: Floats, those: Floats) -> Floats:
    """D[i, j] = |these[i] - those[j]|^2, as (n, m), from (n, width) and (m, width).

    >>> squared_distances(np.float32([[0, 0]]), np.float32([[3, 4], [1, 0]])).tolist()
    [[25.0, 1.0]]
    """
    squares = np.square(these).sum(axis=1)[:, None] + np.square(those).sum(axis=1)
    return np.asarray(squares - 2 * these @ those.T)


def sums_by(rows: Floats, groups: Ints, count: int) -> Floats:
    """The sum (count, width) of the ``rows`` (n, width) in each of the ``groups`` (n,)."""
    ones, columns = np.ones(len(rows), np.float32), np.arange(len(rows))
    return np.asarray(csr_array((ones, (groups, columns)), (count, len(rows))) @ rows)
