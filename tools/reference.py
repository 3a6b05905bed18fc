"""Writes the manual's reference pages from the code: `python -m tools.reference`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from elija.graph.description import read_graph
from elija_body import topics as body_topics
from elija_bringup.launch_plan import ARGUMENTS
from elija_core.plugins import load_class
from elija_executive.course import STAGES, stage_class
from elija_executive.search import SEARCHES, search_class
from elija_ros import services, topics
from elija_ros.lessons import ACTION

ROOT = Path(__file__).parents[1]
_DEFINITIONS = "src/elija_msgs"
_SECOND_NAME = "The same, for the reward alone, since all clients get each reply. It is optional."
_SET_BY_LEARN = {("caregiver", "words"), ("memory", "path"), ("memory", "read_only")}
_SET_BY_LEARN |= {("caregiver", "pronunciations"), ("caregiver", "definition")}
_SET_BY_LEARN |= {("console", "words"), ("console", "objects"), ("intake", "recorded")}

Row = Sequence[str]


def pages() -> dict[Path, str]:
    """Each page's text, by its path."""
    made = {"interfaces": _interfaces(), "settings": _settings()}
    return {ROOT / "docs" / f"{name}.md": "\n\n".join(parts) + "\n" for name, parts in made.items()}


def _interfaces() -> list[str]:
    arguments = [(f"`{n}`", usual and f"`{usual}`", text) for n, (usual, text) in ARGUMENTS.items()]
    return [
        "# ROS 2 interfaces",
        "This page is generated. Names are relative to the graph's namespace, and each type links"
        " to its\ndefinition, which describes every field.",
        "## Topics",
        "Elija publishes reliably. A latched topic gives a late subscriber its last message.",
        _table(["topic", "type", "latched", "carries"], _topic_rows()),
        "## Services and the action",
        _table(["name", "type", "does"], _service_rows()),
        "## Launch arguments",
        _table(["argument", "default", "meaning"], arguments),
    ]


def _settings() -> list[str]:
    nodes = read_graph() | read_graph(setup="live") | read_graph(setup="eyes")
    groups = {
        "node": {name: load_class(node.core).Settings for name, node in nodes.items()},
        "stage": {name: stage_class(name).Settings for name in STAGES},
        "search": {name: search_class(name).Settings for name in SEARCHES},
    }
    node, stage, search = (
        _table([kind, "setting", "default", "range", "meaning"], _setting_rows(models))
        for kind, models in groups.items()
    )
    return [
        "# Settings",
        "This page is generated. Give a setting in [a preset](teach.md#presets-and-settings), or as"
        "\n`--set NODE.KEY=VALUE`. A preset may differ from these defaults.",
        "## Nodes",
        node,
        "## Stages",
        "A course is a mapping of named steps. Each has a `stage` and that stage's settings, as in"
        "\n`--set executive.course.sounds.rounds=6`. A shape has a letter for each target.",
        stage,
        "## Searches",
        "These go under a `discover` step's `options`.",
        search,
    ]


def _setting_rows(models: dict[str, type[BaseModel]]) -> Iterator[Row]:
    for owner, model in models.items():
        label = f"`{owner}`"
        for name, field in model.model_fields.items():
            if name != "stage" and (owner, name) not in _SET_BY_LEARN:
                meaning = " ".join((field.description or "").replace("``", "`").split())
                yield label, f"`{name}`", _default(field), _range(field), meaning
                label = ""


def _default(field: FieldInfo) -> str:
    value = None if field.is_required() else field.get_default(call_default_factory=True)
    text = json.dumps(to_jsonable_python(value)).replace('"', "")
    return f"`{text}`" if text not in ("", "null", "[]", "{}") and len(text) < 60 else ""


def _range(field: FieldInfo) -> str:
    signs = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
    bounds = (
        (sign, getattr(each, key, None)) for each in field.metadata for key, sign in signs.items()
    )
    return " ".join(f"{sign}{value:g}" for sign, value in bounds if value is not None)


def _topic_rows() -> Iterator[Row]:
    for each in (*vars(topics).values(), *vars(body_topics).values()):
        if isinstance(each, topics.Topic):
            package, name = each.type.__module__.split(".")[0], each.type.__name__
            kind = _link("msg", name) if package == "elija_msgs" else f"`{package}/{name}`"
            yield f"`{each.name}`", kind, "yes" if each.latched else "", each.about


def _service_rows() -> Iterator[Row]:
    yield f"`{ACTION}`", _link("action", "Learn"), _summary("action", "Learn")
    for protocol in services.OWNERS:
        for method in services.methods(protocol):
            name = method.type.__name__
            yield f"`{method.service}`", _link("srv", name), _summary("srv", name)
            if second := services.TRIALS.get(method.service):
                yield f"`{second}`", _link("srv", name), _SECOND_NAME


def _summary(kind: str, name: str) -> str:
    definition = (ROOT / _DEFINITIONS / kind / f"{name}.{kind}").read_text()
    return definition.splitlines()[0].removeprefix("# ")


def _link(kind: str, name: str) -> str:
    return f"[{name}](../{_DEFINITIONS}/{kind}/{name}.{kind})"


def _table(heads: Row, rows: Iterable[Row]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
