"""From a sweep file to the recipe of every run, all checked before any of them starts."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from elija.files.languages import beside
from elija.files.text import read_yaml
from elija.files.word_lists import read_words
from elija.graph.description import read_graph
from elija.runs.folders import NodeSettings, Recipe
from elija.runs.recipes import choices, plan
from elija.runs.repertoires import inheriting, sounds_for
from elija.settings import FIRST_RELEASE, RAISED, merged, nested, preset_names, unknown
from elija.sweeps.caregivers import differing_caregivers

MAX_RUNS = 10_000

_OPTIONS = ("preset", "words", "language", "voice", "graph", "repertoire", "from")
_DESIGN: dict[str, Any] = {"seeds": 3, "caregivers": None, "judge": False, "vary": {}}

Options = dict[str, Any]
"""Options of `elija learn` by name, and settings under their node's name."""


@dataclass(frozen=True)
class Run:
    condition: dict[str, str]
    """The level of each factor."""
    seed: int
    recipe: Recipe

    @property
    def name(self) -> str:
        """Its folder's name. It follows from the recipe, so an edited sweep never mixes runs."""
        recipe = self.recipe.model_dump(exclude={"preset"})
        # What is newer than format 1 counts only when it is used, so older sweeps keep their runs.
        settings = recipe["settings"]
        steps = settings["executive"].get("course", {}).values()
        for holder, key, unused in (
            (recipe, "origin", None),
            (settings["caregiver"], "lifelike", False),
            (settings["synth"], "edition", 1),
            *((step, "slowness", 1) for step in steps if step),
        ):
            if holder.get(key) == unused:
                holder.pop(key, None)
        content = json.dumps(recipe)
        return f"seed{self.seed}-{hashlib.sha256(content.encode()).hexdigest()[:12]}"


@dataclass(frozen=True)
class Grid:
    factors: list[str]
    runs: list[Run]
    judge: bool


def grid_for(path: Path, runs: Path) -> Grid:
    """The file's grid; or the one that it meant in 0.1.0, if only runs of that are in ``runs``."""
    grid = read_grid(path)
    if runs.is_dir() and not any((runs / run.name).exists() for run in grid.runs):
        with suppress(ValueError):  # The file uses what 0.1.0 lacked.
            first = read_grid(path, FIRST_RELEASE)
            if any((runs / run.name).exists() for run in first.runs):
                return first
    return grid


def read_grid(path: Path, release: str = "") -> Grid:
    """Every combination of the file's factors, once for each seed, with that release's presets."""
    document = read_yaml(path)
    try:
        return _grid(document, path.parent, release)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _grid(document: dict[str, Any], folder: Path, release: str) -> Grid:
    design = {key: document.pop(key, usual) for key, usual in _DESIGN.items()}
    if not isinstance(design["judge"], bool):
        raise ValueError(f"judge is {design['judge']!r}, and should be true or false")
    if not isinstance(design["vary"], dict | None):
        raise ValueError("under 'vary:' there should be indented 'name: [values]' lines")
    factors = {str(name): _levels(name, given) for name, given in (design["vary"] or {}).items()}
    if design["caregivers"] is not None:
        if "caregiver" in factors:
            raise ValueError("give either 'caregivers:' or a factor named 'caregiver', not both")
        factors["caregiver"] = differing_caregivers(_count("caregivers", design["caregivers"]))
    seeds = _seeds(design["seeds"])
    if (size := len(seeds) * math.prod(map(len, factors.values()))) > MAX_RUNS:
        raise ValueError(f"the grid has {size:,} runs, and the limit is {MAX_RUNS:,}")
    _check_apart(factors)
    runs = list(_runs(document, factors, seeds, folder, release))
    return Grid(list(factors), runs, design["judge"])


def _unquoted(value: object) -> Any:
    return int(value) if isinstance(value, str) and value.isdecimal() else value


def _count(key: str, given: object) -> int:
    value = _unquoted(given)
    if type(value) is not int or not 1 <= value <= MAX_RUNS:
        raise ValueError(f"{key} is {value!r}, and should be a count from 1 to {MAX_RUNS:,}")
    return value


def _seeds(given: object) -> list[int]:
    if not isinstance(given, list):
        return list(range(_count("seeds", given)))
    given = list(map(_unquoted, given))
    if not given or any(type(seed) is not int for seed in given) or len(set(given)) < len(given):
        raise ValueError(f"seeds is {given!r}, and should list different whole numbers")
    return given


def _levels(factor: str, given: object) -> dict[str, Options]:
    """A list of values for one option or setting, or named levels that each set several."""
    if given and isinstance(given, list):
        levels = {_label(value): {factor: value} for value in given}
        if len(levels) < len(given):
            raise ValueError(f"vary: {factor} lists a value twice")
        return levels
    if given and isinstance(given, dict):
        if all(isinstance(level, dict | None) for level in given.values()):
            return {_label(label): level or {} for label, level in given.items()}
        raise ValueError(
            f"vary: under '{factor}:' each name should have its own 'key: value' lines;"
            f" to vary one setting, write '{factor}.{next(iter(given))}: [a, b]'"
        )
    raise ValueError(f"vary: {factor} is {given!r}, and should be a list such as [a, b]")


def _label(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _check_apart(factors: Mapping[str, Mapping[str, Options]]) -> None:
    """If two factors set one thing, the table would show levels that had no effect."""
    owners: dict[str, str] = {}
    for factor, levels in factors.items():
        for key in (key for level in levels.values() for key in _leaves(_nested(level))):
            if owners.setdefault(key, factor) != factor:
                raise ValueError(f"both {owners[key]!r} and {factor!r} vary {key}")


def _leaves(tree: Mapping[str, Any]) -> Iterator[str]:
    for key, value in tree.items():
        yield from (f"{key}.{k}" for k in _leaves(value)) if isinstance(value, dict) else [key]


def _nested(options: Options) -> Options:
    """Spell dotted keys, the language and the voice as settings under their nodes."""
    tree: Options = {}
    for key, value in options.items():
        path = f"caregiver.{key}" if key in {"language", "voice"} else str(key)
        if path in {"seed", "caregiver.seed", "executive.seed"}:
            raise ValueError(f"{path} is set for each run; use 'seeds:' at the top of the file")
        tree = merged(tree, nested(path, value))
    return tree


def _runs(
    common: Options,
    factors: Mapping[str, Mapping[str, Options]],
    seeds: list[int],
    folder: Path,
    release: str,
) -> Iterator[Run]:
    graph, word_list = cache(read_graph), cache(read_words)
    for labels in itertools.product(*factors.values()):
        condition = dict(zip(factors, labels, strict=True))
        options = _nested(common)
        for factor, label in condition.items():
            options = merged(options, _nested(factors[factor][label]))
        preset, words, graph_file = (_name(options, key) for key in ("preset", "words", "graph"))
        repertoire, origin = _name(options, "repertoire"), _name(options, "from")
        if origin and origin != RAISED:
            origin = str((folder / origin).resolve())
        if preset and preset not in preset_names() and Path(preset).suffix:
            preset = str(folder / preset)
        nodes = graph(folder / graph_file if graph_file else None)
        settings = _settings(options, list(nodes))
        settings = beside(folder, settings)
        entries = word_list(folder / words) if words else None
        first = plan(nodes, preset, settings, entries, None, origin, release)
        if release and "edition" in first.settings["synth"]:
            first.settings["synth"]["edition"] = 1
        if first.origin:
            sounds_for(first)
        if repertoire:
            first = inheriting(first, folder / repertoire)
        if "threads" in first.settings["synth"]:
            first.settings["synth"]["threads"] = 1  # Each worker has one core.
        for seed in seeds:
            yield Run(condition, seed, plan(nodes, None, choices(None, None, seed), None, first))


def _name(options: Options, key: str) -> str | None:
    value = options.pop(key, None)
    if isinstance(value, str | None):
        return value
    raise ValueError(f"{key} is {value!r}, and should be one name; list several under 'vary:'")


def _settings(options: Options, nodes: list[str]) -> NodeSettings:
    for key, value in options.items():
        if key not in nodes:
            raise ValueError(unknown("key", key, [*_DESIGN, *_OPTIONS, *nodes]))
        if not isinstance(value, dict | None):
            raise ValueError(f"under '{key}:' there should be indented 'key: value' lines")
    return {node: values or {} for node, values in options.items()}
