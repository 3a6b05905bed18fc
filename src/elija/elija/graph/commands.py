"""What to run for each node: its program, its ROS 2 arguments and its parameters."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from elija.graph.description import NodeSpec
from elija.settings import merged
from elija_ros.parameter_values import as_parameter

ENVIRONMENT = {
    # glibc would hand each batch's megabytes back to the kernel, and fault them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONUNBUFFERED": "1",
}


def program(name: str, node: NodeSpec) -> list[str]:
    """The start of the node's command line."""
    package, slash, executable = node.executable.partition("/")
    if not slash:
        return [sys.executable, "-P", "-m", node.executable]
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if os.access(path := Path(prefix, "lib", package, executable), os.X_OK):
            return [str(path)]
    raise ValueError(f"{name}: no sourced ROS 2 workspace has the program {node.executable}")


def write_parameters(file: Path, node: NodeSpec, settings: Mapping[str, Any]) -> Path:
    """Write a ROS 2 parameter file of the settings, laid over the node's own parameters."""
    values = merged(node.parameters, settings) | ({"core": node.core} if node.core else {})
    if "/" not in node.executable:
        values = {key: as_parameter(value) for key, value in values.items()}
    document = {"/**": {"ros__parameters": values or {"use_sim_time": False}}}
    # JSON is YAML with every string quoted, so that ROS 2 takes no word for a number or a boolean.
    file.write_text(json.dumps(document, ensure_ascii=False), "utf-8")
    return file


def checked_namespace(namespace: str) -> str:
    """The namespace in its absolute form."""
    absolute = "/" + namespace.strip("/")
    if not re.fullmatch(r"/|(/[A-Za-z_]\w*)+", absolute, re.ASCII):
        raise ValueError(
            f"{namespace!r} is no ROS 2 namespace: each part is a letter, then letters, digits or _"
        )
    return absolute


def ros_arguments(name: str, node: NodeSpec, namespace: str, parameter_file: Path) -> list[str]:
    rules = {"__node": name, "__ns": namespace, **node.remappings}
    remappings = [word for old, new in rules.items() for word in ("-r", f"{old}:={new}")]
    return ["--ros-args", *remappings, "--params-file", str(parameter_file)]
