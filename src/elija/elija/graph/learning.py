"""The course on the ROS 2 graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from elija.graph.description import NodeSpec
from elija.runs.folders import NodeSettings
from elija_core.lesson import State

try:
    from elija.graph.supervisor import Graph
except ImportError as error:
    raise ImportError(f"ROS 2 is not installed here ({error}); use --in-process") from error

__all__ = ["Graph", "learn"]


def learn(
    nodes: Mapping[str, NodeSpec], settings: NodeSettings, report: Callable[[State], None]
) -> None:
    """Run or resume the course, with each node in a process of its own."""
    with Graph(nodes, settings) as graph:
        graph.learn(report)
