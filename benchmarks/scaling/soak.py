"""Each node's resident memory over a long simulated lesson on the graph."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.scaling.inputs import WORDS, made_up_words
from elija.graph.description import read_graph
from elija.graph.supervisor import Graph
from elija.runs.folders import Folder
from elija.runs.recipes import node_settings, plan
from elija_core.lesson import State
from elija_ros import topics


class _Enough(Exception):
    pass


def soak(hours: int, show: Callable[[dict[str, Any]], None]) -> None:
    """Run the default course with many words, and show sizes in MB after each simulated hour."""
    nodes = read_graph()
    recipe = plan(nodes, "default", {}, made_up_words(WORDS), None)
    now_s, hour = 0.0, 0

    def on_listening(message: Any) -> None:
        nonlocal now_s
        now_s = message.from_s

    def on_state(state: State) -> None:
        nonlocal hour
        if now_s > 3600 * hour:
            sizes = {n: psutil.Process(c.pid).memory_info().rss for n, c in graph.children.items()}
            sizes["file"] = folder.memory.stat().st_size
            show({"hour": hour, "step": state.step} | {n: b // 10**6 for n, b in sizes.items()})
            hour += 1
        if hour > hours:
            raise _Enough

    with tempfile.TemporaryDirectory(prefix="elija-") as scratch, suppress(_Enough):
        folder = Folder(Path(scratch))
        with Graph(
            nodes,
            node_settings(recipe, folder),
            prepare=lambda node: node.subscribe(topics.LISTENING, on_listening),
        ) as graph:
            graph.learn(on_state)
