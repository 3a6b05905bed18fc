"""What the ROS graph costs: the wait until it is ready, and each turn against one process."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from elija.graph.description import read_graph
from elija.runs import in_process
from elija.runs.folders import Folder, NodeSettings
from elija.runs.recipes import node_settings, plan
from elija_core.lesson import Stage, State
from elija_evaluation.bench import Row

_LIMIT_S = 5.0
_STARTS = 3


def rows(preset: str = "quick") -> Iterator[Row]:
    from elija.graph import learning

    nodes = read_graph()
    recipe = plan(nodes, preset, {}, None, None)

    def in_new_folder(measure: Callable[[NodeSettings], float]) -> float:
        with tempfile.TemporaryDirectory() as folder:
            return measure(node_settings(recipe, Folder(Path(folder))))

    def ready_s(settings: NodeSettings) -> float:
        began = time.monotonic()
        with learning.Graph(nodes, settings) as graph:
            graph.wait_until_ready()
            return time.monotonic() - began

    def turn_ms(learn: Callable[..., None], settings: NodeSettings) -> float:
        times: list[float] = []

        def report(state: State) -> None:
            if times or state.stage == Stage.BABBLE:
                times.append(time.monotonic())

        learn(nodes, settings, report)
        with in_process.Cores(recipe.cores, settings) as cores:
            return 1000 * (times[-1] - times[0]) / len(cores.build("memory").recall().turns)

    ready = statistics.median(in_new_folder(ready_s) for _ in range(_STARTS))
    yield Row("graph_ready", ready, _LIMIT_S, "the limit", "s", _LIMIT_S / ready)
    ours = in_new_folder(lambda settings: turn_ms(learning.learn, settings))
    local = in_new_folder(lambda settings: turn_ms(in_process.learn, settings))
    yield Row("graph_turn", ours, local, "one process", "ms a turn", local / ours)
