"""Choosing among scored patterns: which are fit to keep, and which few stand for the rest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field

from elija_core.reward import Attention, Impression, Scores
from elija_core.sound import Floats

TERMS = [field.name for field in fields(Attention)]
IMPRESSIONS = [impression.name.lower() for impression in Impression]


def _checked(ranges: dict[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
    for name, (least, most) in ranges.items():
        if name not in TERMS + IMPRESSIONS:
            raise ValueError(f"unknown measure {name!r}; use {', '.join(TERMS + IMPRESSIONS)}")
        if least > most:
            raise ValueError(f"the range of {name} runs backwards, from {least} to {most}")
    return ranges


Ranges = Annotated[dict[str, tuple[float, float]], AfterValidator(_checked)]
"""The least and the most of each named term or impression."""

Level = Annotated[float, Field(ge=-1, le=1)] | Literal["rest"]
"""A value for the parameters of one role."""


def measure(scores: Scores, name: str) -> Floats:
    if name in TERMS:
        return scores.terms[:, TERMS.index(name)]
    return scores.impressions[:, IMPRESSIONS.index(name)]


def inside(scores: Scores, ranges: Mapping[str, tuple[float, float]]) -> NDArray[np.intp]:
    """The rows whose measures are all in range."""
    fits = np.ones(len(scores.rewards), bool)
    for name, (least, most) in ranges.items():
        fits &= (least <= measure(scores, name)) & (measure(scores, name) <= most)
    return np.flatnonzero(fits)


def spread(points: Floats, values: Floats, count: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Cover the points with at most ``count`` of them; gives each point's label, and the chosen.

    Farthest-point sampling reaches the corners of a cloud, where K-means stays inside it. The best
    point comes first. Then each time, of those nearly the farthest from the chosen, the best.
    """
    labels, nearest = np.zeros(len(points), np.intp), np.full(len(points), np.inf)
    chosen: list[int] = []
    while len(chosen) < count and nearest.any():
        far = np.flatnonzero(nearest >= 0.8 * nearest.max())
        best = int(far[values[far].argmax()])
        distances = np.linalg.norm(points - points[best], axis=1)
        labels[distances < nearest] = len(chosen)
        nearest = np.minimum(nearest, distances)
        chosen.append(best)
    return labels, np.array(chosen, np.intp)
