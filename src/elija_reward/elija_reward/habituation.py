"""How far a pattern is from those already discovered."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from elija_core.sound import Floats


class Habituation:
    """Points in one space, in k-d trees, so that a query does not visit them all.

    Each tree is over twice the size of the next (Bentley and Saxe, 1980), so there are few of
    them, and no point is built into a tree more than about log n times.
    """

    def __init__(self) -> None:
        self._trees: list[KDTree] = []

    def add(self, points: Floats) -> None:
        """Count these (points, dimensions) as known."""
        while self._trees and self._trees[-1].n <= 2 * len(points):
            points = np.concatenate([self._trees.pop().data, points], dtype=np.float32)
        # Many postures touch nothing at all, and a tree cannot split equal points.
        self._trees.append(KDTree(np.unique(points, axis=0)))

    def novelty(self, points: Floats) -> Floats:
        """min over known y of |x - y|, for each row x of (points, dimensions); 0 if none is known.

        This is the diversity of Howard and Messum (2011), in the units of the points.
        """
        if not self._trees:
            return np.zeros(len(points), np.float32)
        return np.asarray(np.min([tree.query(points)[0] for tree in self._trees], 0), np.float32)
