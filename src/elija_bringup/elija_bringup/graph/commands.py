"""What to run for each node: its program, its ROS 2 arguments and its parameters."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from elija_bringup.graph.description import NodeSpec
from elija_bringup.settings import merged
from elija_ros.parameter_values import as_parameter


def program(name: str, node: NodeSpec) -> list[str]:
    """The start of the node's command line."""
    package, slash, executable = node.executable.partition("/")
    if not slash:
        return [sys.executable, "-P", "-m", node.executable]
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if os.access(path := Path(prefix, "lib", package, executable), os.X_OK):
            return [str(path)]
    raise ValueError(f"{name}: no sourced ROS 2 workspace has the program {node.executable}")


def parameters(node: NodeSpec, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, laid over the node's own parameters, as values that ROS 2 can hold."""
    values = merged(node.parameters, settings) | ({"core": node.core} if node.core else {})
    return {key: as_parameter(value) for key, value in values.items()}


def ros_arguments(name: str, node: NodeSpec, namespace: str, parameter_file: Path) -> list[str]:
    rules = {"__node": name, "__ns": f"/{namespace.strip('/')}", **node.remappings}
    remappings = [word for old, new in rules.items() for word in ("-r", f"{old}:={new}")]
    return ["--ros-args", *remappings, "--params-file", str(parameter_file)]
