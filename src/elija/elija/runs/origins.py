"""Naming the Elija that a run starts from, and what is then left of its course."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from elija.settings import RAISED
from elija_memory import shipped

_FINDING_SOUNDS = {"discover", "cluster", "split", "recombine", "babble", "explore", "attune"}


def folder_of(origin: str) -> Path:
    return shipped.FOLDER if origin == RAISED else Path(origin)


def origin_named(name: Path | str) -> str:
    """As a recipe keeps it. A folder that is called raised is given as ./raised, or as a Path."""
    return RAISED if name == RAISED else str(Path(name).resolve())


def without_finding_sounds(course: dict[str, Any]) -> dict[str, Any]:
    """The steps that are left for an Elija that starts with its units."""
    for name, step in course.items():
        if step and step["stage"] == "imitate":
            raise ValueError(
                f"the step {name!r} needs the answers themselves, which --from doesn't carry over;"
                " use --repertoire"
            )
    return {n: None if s and s["stage"] in _FINDING_SOUNDS else s for n, s in course.items()}
