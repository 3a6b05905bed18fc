"""Choosing among scored patterns: which are fit to keep, and which few stand for the rest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field

from elija_core.hearing import Clusters
from elija_core.reward import Attention, Impression, Scores
from elija_core.sound import Floats

TERMS = [field.name for field in fields(Attention)]
IMPRESSIONS = [impression.name.lower() for impression in Impression]
MEASURES = [*TERMS, *IMPRESSIONS, "tilt"]
"""``tilt`` is above 0 if more of the power is at low frequencies than at high ones."""

T = TypeVar("T")


def _of_measures(values: dict[str, T]) -> dict[str, T]:
    if unknown := sorted(set(values) - set(MEASURES)):
        raise ValueError(f"unknown measure {unknown[0]!r}; use {', '.join(MEASURES)}")
    return values


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("the range runs backwards")
    return ends


Ranges = Annotated[
    dict[str, Annotated[tuple[float, float], AfterValidator(_rising)]], AfterValidator(_of_measures)
]
"""The least and the most of each named measure."""

Weights = Annotated[dict[str, float], Field(min_length=1), AfterValidator(_of_measures)]


def measure(scores: Scores, name: str) -> Floats:
    """The values (patterns,) of one of ``MEASURES``: a reward term or a behaviour descriptor."""
    if name == "tilt":
        return measure(scores, "low_balance") - measure(scores, "high_balance")
    if name in TERMS:
        return scores.terms[:, TERMS.index(name)]
    return scores.impressions[:, IMPRESSIONS.index(name)]


def inside(scores: Scores, ranges: Mapping[str, tuple[float, float]]) -> NDArray[np.intp]:
    """The rows whose measures are all in range."""
    fits = np.ones(len(scores.rewards), bool)
    for name, (least, most) in ranges.items():
        fits &= (least <= measure(scores, name)) & (measure(scores, name) <= most)
    return np.flatnonzero(fits)


def spread(points: Floats, values: Floats, count: int) -> Clusters:
    """Cover points (n, dimensions) with at most ``count`` exemplars, by non-maximum suppression.

    In falling order of ``values`` (n,), a point is chosen unless a chosen one lies within a
    Euclidean radius r. Bisection finds the least r that ``count`` allows (our own). That reaches
    the corners of a cloud, where K-means stays inside it.

    >>> spread(np.float32([[0], [0.1], [5]]), np.float32([1, 2, 0]), 2).exemplars.tolist()
    [1, 2]
    """
    order = np.argsort(-values, kind="stable")

    def chosen_at(radius: float) -> list[int]:
        chosen, left = list[int](), order
        while len(left) and len(chosen) <= count:
            chosen.append(left[0])
            left = left[np.linalg.norm(points[left] - points[left[0]], axis=1) > radius]
        return chosen

    too_small, enough = 0.0, 2 * float(np.linalg.norm(np.ptp(points, axis=0)))
    for _ in range(20):
        radius = (too_small + enough) / 2
        if len(chosen_at(radius)) > count:
            too_small = radius
        else:
            enough = radius
    return _around(points, chosen_at(enough))


def k_means(points: Floats, count: int, seed: int) -> Clusters:
    """K-means on points (n, dimensions), by scikit-learn: the least sum of |point - mean|^2.

    The exemplar of a cluster is the member nearest to its mean.
    """
    from sklearn.cluster import KMeans  # Slow to import, and checking a preset must not wait.

    count = min(count, len(np.unique(points, axis=0)))
    model = KMeans(count, n_init=3, random_state=seed).fit(points)
    found, labels = np.unique(model.labels_, return_inverse=True)
    distances = np.where(model.labels_[:, None] == found, model.transform(points)[:, found], np.inf)
    return Clusters(labels.astype(np.int32), distances.argmin(axis=0).astype(np.int32))


def _around(points: Floats, exemplars: list[int]) -> Clusters:
    distances = [np.linalg.norm(points - points[exemplar], axis=1) for exemplar in exemplars]
    return Clusters(np.argmin(distances, axis=0).astype(np.int32), np.array(exemplars, np.int32))
