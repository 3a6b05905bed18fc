"""Which classes a stored run may have imported. To import a module is to run it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from elija import user_state
from elija.graph.description import read_graph
from elija.runs.folders import Recipe
from elija_core.plugins import CLASS_NAME

_approved_here: set[str] = set()


def approve(*names: str) -> None:
    """Let this user's Elija import these classes, when a run or a bag names them.

    Each name is ``module:Class``. Raises ``ValueError`` for any other, or ``OSError`` if the
    approval can't be saved.

    >>> approve("lip_reward:LipReward")  # doctest: +SKIP
    """
    for name in names:
        if not CLASS_NAME.fullmatch(name):
            raise ValueError(f"{name!r} is not the name of a class, as module:Class")
    _approved_here.update(names)
    for name in names:
        user_state.keep("approved", name)


def approve_own(recipe: Recipe) -> None:
    """The user has chosen to run this recipe. With no home to write in, that holds for now only."""
    with suppress(OSError):
        approve(*_foreign_classes(recipe))


def check_approved(recipe: Recipe, source: Path | str, given: object = None) -> None:
    """Refuse a recipe from ``source`` that has a class which is neither approved nor given.

    ``given`` holds the user's own settings and cores, in lists and mappings of any depth.
    """
    allowed = {*_approved_here, *_classes_in(given)}
    names = [name for name in _foreign_classes(recipe) if name not in allowed]
    if names := [name for name in names if user_state.kept("approved", name) is None]:
        raise ValueError(
            f"{source} needs code that is not Elija's own, and was not run. If you trust it:"
            f" elija approve {' '.join(names)}"
        )


def _classes_in(settings: object) -> Iterator[str]:
    """Every value that names a class, at any depth."""
    if isinstance(settings, str) and CLASS_NAME.fullmatch(settings):
        yield settings
    elif isinstance(settings, dict | list):
        for value in settings.values() if isinstance(settings, dict) else settings:
            yield from _classes_in(value)


def _foreign_classes(recipe: Recipe) -> list[str]:
    """The caregiver's settings name no class, though a voice such as kokoro:af_bella looks it."""
    settings = {node: own for node, own in recipe.settings.items() if node != "caregiver"}
    return sorted(set(_classes_in([recipe.cores, settings])) - _own_cores())


@cache
def _own_cores() -> set[str]:
    return {node.core for node in read_graph().values()}
