"""A simulated lesson's turns over the graph: with Elija's own loop, and with rclpy's executors."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from elija.graph.description import read_graph
from elija.runs.folders import Folder
from elija.runs.recipes import node_settings, plan
from elija_core.lesson import Stage
from elija_evaluation.bench import Row

_PRESET = Path(__file__).parents[2] / "examples" / "small.yaml"
_EXECUTORS = {
    "single": "rclpy.executors:SingleThreadedExecutor",
    "events": "rclpy.experimental:EventsExecutor",
}


def rows(rounds: int = 3) -> Iterator[Row]:
    """The three take turns, and each figure is a median over the rounds."""
    kinds = ["", *_EXECUTORS.values()]
    runs = [[_turn_ms(kind) for kind in kinds] for _ in range(rounds)]
    for column, clock in enumerate(("wall", "cpu")):
        ours, *peers = (statistics.median(run[at][column] for run in runs) for at in range(3))
        for (name, kind), peer in zip(_EXECUTORS.items(), peers, strict=True):
            unit, peer_name = f"{clock} ms a turn", kind.partition(":")[2]
            yield Row(f"loop_{name}_{clock}", ours, peer, peer_name, unit, peer / ours)


def _turn_ms(executor: str) -> tuple[float, float]:
    """Wall time, and the CPU time of all the nodes, for a babble and its answer."""
    from benchmarks.executor_node import EXECUTOR
    from elija.graph.supervisor import Graph
    from elija_ros.network import setting
    from elija_ros.topics import STATE

    nodes = read_graph()
    recipe = plan(nodes, str(_PRESET), {}, ["bee"], None)
    if executor:
        swap = {"executable": "benchmarks.executor_node"}
        nodes = {name: node.model_copy(update=swap) for name, node in nodes.items()}
    marks: list[tuple[int, float, float]] = []
    babbled: list[bool] = []

    def mark(state: Any) -> None:
        if state.stage == Stage.BABBLE and 0 < state.done < state.total:
            cpu_s = sum(sum(each.cpu_times()[:2]) for each in processes)
            marks.append((state.done, time.monotonic(), cpu_s))
        elif marks:
            babbled.append(True)

    with tempfile.TemporaryDirectory() as folder, setting({EXECUTOR: executor}):
        settings = node_settings(recipe, Folder(Path(folder)))
        settings["executive"]["autostart"] = True  # Under EventsExecutor, a goal gets no answer.
        with Graph(nodes, settings, prepare=lambda node: node.subscribe(STATE, mark)) as graph:
            processes = psutil.Process().children()
            graph.node.loop.patience_s = 600
            graph.wait(lambda: babbled)
    turns, wall_s, cpu_s = (last - first for first, last in zip(marks[0], marks[-1], strict=True))
    return 1000 * wall_s / turns, 1000 * cpu_s / turns
