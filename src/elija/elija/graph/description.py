"""Reading config/graph.yaml: which nodes there are, and which of them each set-up starts."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from elija.files.text import read_yaml
from elija.settings import config_dir, merged, unknown
from elija_core.errors import first_invalid


class NodeSpec(BaseModel):
    """One node of the graph. config/graph.yaml describes the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    executable: str
    core: str = ""
    parameters: dict[str, Any] = {}
    remappings: dict[str, str] = {}
    setups: tuple[str, ...] = ()


def read_graph(path: Path | None = None, setup: str = "simulated") -> dict[str, NodeSpec]:
    """The nodes of a set-up, by name. The file at ``path`` is laid over config/graph.yaml."""
    standard = config_dir() / "graph.yaml"
    usual = read_yaml(standard)
    document = merged(usual, read_yaml(path) if path else {})
    setups = [each for node in usual["nodes"].values() for each in node["setups"]]
    try:
        nodes = _nodes(document)
        for name, node in nodes.items():
            for odd in set(node.setups).difference(setups):
                raise ValueError(f"{name}: {unknown('set-up', odd, setups)}")
    except ValueError as error:
        raise ValueError(f"{path or standard}: {error}") from error
    chosen = {name: node for name, node in nodes.items() if setup in node.setups}
    if not chosen:
        raise ValueError(unknown("set-up", setup, setups))
    return chosen


def with_cores(nodes: Mapping[str, NodeSpec], cores: Mapping[str, str]) -> dict[str, NodeSpec]:
    """The same nodes, each with the core that ``cores`` has under its name, if any."""
    return {
        name: node.model_copy(update={"core": cores.get(name, node.core)})
        for name, node in nodes.items()
    }


def _nodes(document: dict[str, Any]) -> dict[str, NodeSpec]:
    for key in document.keys() - {"nodes"}:
        raise ValueError(unknown("key", key, ["nodes"]))
    if not isinstance(document["nodes"], dict):
        raise ValueError("under 'nodes:' there should be an indented entry for each node")
    known = [name for name, node in document["nodes"].items() if _has_program(node)]
    return {name: _node(name, fields, known) for name, fields in document["nodes"].items()}


def _node(name: str, fields: object, known: list[str]) -> NodeSpec:
    if not re.fullmatch(r"[A-Za-z]\w*", str(name), re.ASCII):
        raise ValueError(f"{name!r} is no ROS 2 node name: use letters, digits and underscores")
    if not isinstance(fields, dict):
        raise ValueError(f"under '{name}:' there should be indented 'key: value' lines")
    for key in fields.keys() - NodeSpec.model_fields.keys():
        raise ValueError(f"{name}: {unknown('key', key, NodeSpec.model_fields)}")
    if name not in known:
        raise ValueError(unknown("node", name, known))
    try:
        node = NodeSpec.model_validate(fields)
    except ValidationError as error:
        raise ValueError(first_invalid(error, name)) from error
    if "setups" not in fields:
        raise ValueError(f"{name} has no 'setups', so nothing would start it")
    return node


def _has_program(fields: object) -> bool:
    return isinstance(fields, dict) and "executable" in fields
