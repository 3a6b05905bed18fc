"""From a preset and the user's choices to every node's settings, checked before any work."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from elija.files.languages import beside
from elija.files.text import read_yaml
from elija.runs.folders import NodeSettings
from elija_core.errors import first_invalid
from elija_core.plugins import load_class
from elija_core.reward import Attention
from elija_core.settings import Settings

RAISED = "raised"
"""The Elija that ships, and the preset that starts from it."""
FIRST_RELEASE = "0.1.0"
"""Names the folder of the presets as they were then, for the runs and sweeps that used them."""


def config_dir() -> Path:
    """The folder of presets: inside an installed package, or in the checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "config"
    return installed if installed.is_dir() else package.parents[2] / "config"


def preset_names() -> list[str]:
    return sorted(path.stem for path in (config_dir() / "presets").glob("*.yaml"))


def read_preset(
    name: str, nodes: Collection[str], within: Sequence[Path] = (), release: str = ""
) -> dict[str, Any]:
    """A preset, or a YAML file, laid over the one that it extends.

    Its keys are nodes, and perhaps ``first_words``, how many of the default list to teach, and
    ``from``, the Elija to start from. With a ``release``, presets are as that one had them.
    """
    path = config_dir() / "presets" / release / f"{name}.yaml"
    if not path.is_file():
        path = config_dir() / "presets" / path.name
    if name not in preset_names():
        path = (within[-1].parent if within else Path()) / name
        if not path.suffix and not path.is_file():
            raise ValueError(unknown("preset", name, preset_names()))
    if path.resolve() in map(Path.resolve, within):
        raise ValueError(f"{path} extends itself")
    own = read_yaml(path)
    parent = own.pop("extends", None)
    for node, values in own.items():
        if node == "first_words":
            if not str(values).isdecimal() or int(values) < 1:
                raise ValueError(f"{path}: first_words is {values!r}, and should be 1 or more")
            own[node] = int(values)
        elif node == "from":
            if not isinstance(values, str):
                raise ValueError(f"{path}: from is {values!r}, and should be raised or a folder")
            own[node] = values if values == RAISED else str((path.parent / values).resolve())
        elif node not in nodes:
            keys = [*nodes, "extends", "first_words", "from"]
            raise ValueError(f"{path}: {unknown('key', node, keys)}")
        elif not isinstance(values, dict | None):
            raise ValueError(f"{path}: under '{node}:' there should be indented 'key: value' lines")
    base = read_preset(str(parent), nodes, [*within, path], release) if parent else {}
    return merged(base, beside(path.parent, {node: values or {} for node, values in own.items()}))


def parse_assignments(assignments: Iterable[str]) -> NodeSettings:
    """``["synth.scale=0.7"]`` becomes ``{"synth": {"scale": 0.7}}``. Values are YAML."""
    settings: NodeSettings = {}
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        if not equals or "." not in path:
            raise ValueError(f"--set takes node.key=value, not {assignment!r}")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError as error:
            raise ValueError(f"--set {path}: {text!r} is not a YAML value") from error
        settings = merged(settings, nested(path, value))
    return settings


def nested(path: str, value: Any) -> dict[str, Any]:
    """``nested("a.b", 1)`` is ``{"a": {"b": 1}}``."""
    key, dot, rest = path.partition(".")
    return {key.strip(): nested(rest, value) if dot else value}


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key; any other value replaces the one below."""
    result = dict(base)
    for key, value in over.items():
        both = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        result[key] = merged(base[key], value) if both else value
    return result


def validated(node: str, core: str, values: Mapping[str, Any]) -> Any:
    """The core's ``Settings``, or a ``ValueError`` that names the first bad key."""
    model = load_class(core).Settings
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] not in {"extra_forbidden", "unexpected_keyword_argument"}:
            raise ValueError(first_invalid(error, node)) from error
        where = ".".join(map(str, (node, *fault["loc"])))
        *above, key = fault["loc"]
        given: Any = values
        for name in above:
            given = given[name]
        known = _keys_beside(given) if above else model.model_fields
        raise ValueError(f"{where}: {unknown('setting', key, known)}") from error


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is unknown, and give the nearest right one or else a few."""
    known = list(dict.fromkeys(known))
    if near := difflib.get_close_matches(str(name).lower(), known, n=1):
        return f"unknown {kind} {name!r}; did you mean {near[0]!r}?"
    more = ", ..." if len(known) > 20 else ""
    return f"unknown {kind} {name!r}; choose from {', '.join(known[:20])}{more}"


def _keys_beside(given: Mapping[str, Any]) -> list[str]:
    """The keys of the settings class that these are most like. A step's class is chosen late."""
    classes: list[type[Settings]] = [Settings]
    for each in classes:
        classes += each.__subclasses__()
    options = [list(each.model_fields) for each in classes] + [list(vars(Attention()))]

    def likeness(keys: list[str]) -> float:
        near = (difflib.get_close_matches(str(key), keys, n=1) for key in given)
        return len(given.keys() & keys) + sum(map(len, near))

    return max((keys for keys in options if given.keys() - keys), key=likeness)
