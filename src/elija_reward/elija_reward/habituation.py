"""How far a pattern is from those already discovered."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from elija_core.sound import Floats


class Habituation:
    """Points in one space, in a k-d tree, so that a query does not visit them all."""

    def __init__(self) -> None:
        self._tree: KDTree | None = None

    def add(self, points: Floats) -> None:
        known = points if self._tree is None else np.concatenate([self._tree.data, points])
        # Many postures touch nothing at all, and a tree cannot split equal points.
        self._tree = KDTree(np.unique(known, axis=0))

    def novelty(self, points: Floats) -> Floats:
        """Each point's distance from the nearest known one; 0 while none is known."""
        if self._tree is None:
            return np.zeros(len(points), np.float32)
        return np.asarray(self._tree.query(points)[0], np.float32)
