"""Searches for rewarding points in a box. They know nothing of how a point is sounded or scored.

A search is a class with a ``Settings`` attribute and the constructor ``(settings, box, seed)``.
A preset names one of ``SEARCHES``, or a user's own as ``package.module:Class``.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol

from elija_core.plugins import load_class
from elija_core.sound import Floats

SEARCHES = {
    "ascent": "elija_executive.search.ascent:Ascent",
    "quality_diversity": "elija_executive.search.quality_diversity:QualityDiversity",
}


@dataclass(frozen=True, eq=False)
class Box:
    """The bounds of each dimension, and the point inside them that costs no effort."""

    lower: Floats
    upper: Floats
    rest: Floats


class Search(Protocol):
    """The caller alternates ``ask`` and ``tell`` until ``progress`` is 1, then takes ``finds``."""

    @property
    def progress(self) -> float:
        """The share of the work that is done, from 0 to 1."""
        ...

    def ask(self) -> Floats:
        """The next (points, dimensions) to try, all inside the box."""
        ...

    def tell(self, rewards: Floats, descriptors: Floats) -> None:
        """Take the rewards (points,) and behaviour descriptors (points, measures) of that batch."""
        ...

    def finds(self) -> Floats:
        """The (points, dimensions) worth remembering."""
        ...


def search_class(name: str) -> Any:
    """The search that is named by a key of ``SEARCHES`` or as ``module:Class``, or a ValueError."""
    if name not in SEARCHES and ":" not in name:
        raise ValueError(f"unknown search {name!r}; use {', '.join(SEARCHES)} or module:Class")
    found = load_class(SEARCHES.get(name, name))
    for needed in ("Settings", "ask", "tell", "finds"):
        if not hasattr(found, needed):
            raise ValueError(f"{name!r} is not a search: it has no {needed!r}")
    return found
