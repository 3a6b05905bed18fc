"""Running a graph: one process for each node, all stopped together."""

from __future__ import annotations

import os
import secrets
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from rclpy.context import Context

from elija.graph import commands
from elija.graph.description import NodeSpec
from elija.graph.domains import private_domain, shared_domain
from elija.graph.processes import Child, stop_all
from elija.runs.folders import NodeSettings
from elija_core.lesson import State
from elija_ros.base import ElijaNode
from elija_ros.lessons import LessonClient
from elija_ros.network import ros_environment, setting

READY_WITHIN_S = 300.0
"""Long enough for a node to download its model."""


class Graph(ExitStack):
    """Entering starts the nodes, and leaving stops them. Use it from one thread.

    Every wait raises ``RuntimeError`` with a node's name and error if that node has died. The
    graph has a domain to itself, unless ``ROS_DOMAIN_ID`` or ``domain`` names one; then, unless it
    is given a ``namespace``, it takes one that no other has.
    """

    def __init__(
        self,
        nodes: Mapping[str, NodeSpec],
        settings: NodeSettings,
        *,
        namespace: str | None = None,
        domain: int | None = None,
        network: bool = False,
        log: Callable[[str, str], None] = lambda node, line: None,
        prepare: Callable[[ElijaNode], object] = lambda node: None,
    ) -> None:
        """``log`` gets what nodes print. ``prepare`` adds topics to `node` before it joins."""
        super().__init__()
        self.nodes, self._settings = dict(nodes), settings
        self._log, self._prepare = log, prepare
        self._ros_environment = ros_environment(network)
        self.domain = shared_domain() if domain is None else domain
        unique = "elija" if self.domain is None else f"elija_{secrets.token_hex(4)}"
        self.namespace = commands.checked_namespace(unique if namespace is None else namespace)
        self._claims: list[int] = []
        self.children: dict[str, Child] = {}
        self.node: ElijaNode
        """This process's own node in the graph."""

    def __enter__(self) -> Graph:
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def start_node(self, name: str) -> None:
        """Start a node, or start afresh one that has ended."""
        spec = self.nodes[name]
        settings = self._settings.get(name, {})
        file = commands.write_parameters(self._folder / f"{name}.yaml", spec, settings)
        self.children[name] = Child(
            [
                *commands.program(name, spec),
                *commands.ros_arguments(name, spec, self.namespace, file),
            ],
            self.environment | ({} if "/" in spec.executable else _import_path()),
            lambda line: self._log(name, line),
            self.node.loop.wake,
            self._claims,
        )

    def wait_until_ready(self) -> None:
        """Wait until what any of Elija's own nodes sends will reach the others."""
        presence, deadline = self.node.presence, time.monotonic() + READY_WITHIN_S
        ours = [name for name, spec in self.nodes.items() if "/" not in spec.executable]

        def ready() -> bool:
            late = [name for name in ours if not presence.has_heard(name)] or presence.strangers()
            if late and time.monotonic() > deadline:
                names = ", ".join(late)
                raise TimeoutError(f"{names} did not join the graph in {READY_WITHIN_S:g} s")
            return not late

        self.wait(ready, 0.05)

    def learn(self, report: Callable[[State], None]) -> None:
        """Run or resume the course."""
        self.wait_until_ready()
        self.lessons.learn(report)
        if "recorder" in self.nodes:  # A last message that was dropped is sent again in 0.1 s.
            time.sleep(0.4)

    def wait(self, done: Callable[[], object] = bool, every_s: float | None = None) -> None:
        """Run `node`'s callbacks until ``done()``, or else until Ctrl-C."""
        self.node.loop.wait(done, every_s)

    def _start(self) -> None:
        if self.domain is None:
            self.domain, claim = self.enter_context(private_domain())
            self._claims.append(claim)
        self._folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="elija-")))
        ros = self._ros_environment | {
            "ROS_DOMAIN_ID": str(self.domain),
            "ROS_LOG_DIR": str(self._folder),
        }
        self.environment = {**os.environ, **commands.ENVIRONMENT, **ros}
        """What a process needs in order to join the graph."""
        self.environment["RCUTILS_CONSOLE_OUTPUT_FORMAT"] = "{message}"
        context = Context()
        self.callback(context.try_shutdown)
        with setting(ros):
            name = f"supervisor_{secrets.token_hex(4)}"
            self.node = ElijaNode(name, essential=False, context=context, namespace=self.namespace)
        self.lessons = LessonClient(self.node)
        self._prepare(self.node)
        self.node.loop.interrupters.append(self._check_children)
        self.node.every(0.25, bool)  # Python notices Ctrl-C only when ROS 2's wait returns.
        self.enter_context(self.node.running())
        self.callback(lambda: stop_all(self.children.values()))
        for name in sorted(self.nodes, key=lambda name: name != "recorder"):
            self.start_node(name)
            if name == "recorder":  # So that it has the microphone's first block.
                self.wait(lambda: self.node.presence.has_heard("recorder"))

    def _check_children(self) -> None:
        for name, child in self.children.items():
            if child.has_ended:
                raise RuntimeError(f"the {name} node {child.fate}")


def _import_path() -> dict[str, str]:
    """A core that this process can import, say from a notebook's folder, its node can too."""
    return {"PYTHONPATH": os.pathsep.join(str(Path(each).resolve()) for each in sys.path)}
