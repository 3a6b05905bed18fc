"""The launch description of a set-up, which each file in launch/ returns."""

from __future__ import annotations

import atexit
import shutil
import tempfile
from pathlib import Path
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from elija.graph.commands import program
from elija_bringup.launch_plan import ARGUMENTS, plan_launch
from launch import LaunchDescription


def describe(setup: str) -> Any:
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_nodes, args=[setup])])


def _nodes(context: Any, setup: str) -> list[Any]:
    scratch = Path(tempfile.mkdtemp(prefix="elija-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    launch = plan_launch(setup, context.launch_configurations, scratch)
    actions = []
    for name, node in launch.nodes.items():
        executable, *arguments = program(name, node)
        actions.append(
            Node(
                executable=executable,
                arguments=arguments,
                name=name,
                exec_name=name,
                namespace=launch.namespace,
                parameters=[launch.parameter_files[name]],
                remappings=list(node.remappings.items()),
                additional_env=launch.environment,
                output="screen",
                respawn=launch.respawn and name != "recorder",  # Its bag would be in the way.
                respawn_delay=1.0,
            )
        )
    return actions
