"""Who teaches: the simulated caregiver, or a person in the room."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from elija.files.word_lists import tidy
from elija.graph.description import NodeSpec, read_graph
from elija.runs import in_process as local
from elija.runs.caregiver_names import LIVE, SIMULATED
from elija.runs.folders import Folder, NodeSettings
from elija.settings import merged, validated
from elija_body.audio import devices
from elija_body.eyes.detector import pictures_in
from elija_core.lesson import State

Nodes = Mapping[str, NodeSpec]
Report = Callable[[State], None]


class Teacher:
    """The simulated caregiver. A run's recipe is planned as for this one, whoever teaches it."""

    name = SIMULATED
    preset: str | None = None
    """For a new run that names none."""
    starts_raised = False
    """Whether such a run starts from the raised Elija instead, if its settings allow."""

    def __init__(self, in_process: bool = False) -> None:
        self._run: Callable[[Nodes, NodeSettings, Report], None] = local.learn
        if not in_process:
            from elija.graph.learning import learn

            self._run = learn

    def prepare(
        self, words: Sequence[str] | None, overrides: NodeSettings, run: Folder
    ) -> tuple[Sequence[str] | None, NodeSettings]:
        """Check what is the caregiver's own, and give back the recipe's words and overrides."""
        return words, overrides

    def teach(self, nodes: Nodes, settings: NodeSettings, report: Report, folder: Folder) -> None:
        self._run(nodes, settings, report)


class Person(Teacher):
    """The body's settings belong to the machine and the room, so no recipe keeps them."""

    name, preset = LIVE, "live"
    starts_raised = True

    def __init__(
        self,
        graph: Path | None = None,
        setup: str = "live",
        extras: Collection[str] = (),
        **network: Any,
    ) -> None:
        """``extras`` are more set-ups to start. ``network`` is passed on to `Graph`."""
        super().__init__()
        mind = read_graph(graph)
        everyone = read_graph(graph, setup)
        for extra in extras:
            everyone |= read_graph(graph, extra)
        self._mind = everyone.keys() & mind.keys()
        self._body = {name: node for name, node in everyone.items() if name not in mind}
        self._settings: NodeSettings = {}
        self._endless = setup == "robot"
        self._network = network

    def prepare(
        self, words: Sequence[str] | None, overrides: NodeSettings, run: Folder
    ) -> tuple[Sequence[str] | None, NodeSettings]:
        self._settings = {name: overrides.get(name, {}) for name in self._body}
        for name, node in self._body.items():
            if node.core and "/" not in node.executable:
                own = validated(name, node.core, merged(node.parameters, self._settings[name]))
                if getattr(own, "pictures", ""):
                    pictures_in(Path(own.pictures))
                if node.executable == "elija_body.audio.node":
                    devices.find("input", own.microphone, own.channels)
                    devices.find("output", own.loudspeaker)
        return words, {name: own for name, own in overrides.items() if name not in self._body}

    def graph(
        self, nodes: Nodes, settings: NodeSettings, folder: Folder
    ) -> tuple[Nodes, NodeSettings]:
        """The nodes to start and their settings, given those for the simulated caregiver."""
        objects = folder.objects.resolve()
        words = [*settings["caregiver"]["words"], *_objects_named(folder)]
        console = {"console": {"words": words, "objects": str(objects)}}
        mind = {name: node for name, node in nodes.items() if name in {*self._mind, "recorder"}}
        own = merged(settings | self._settings, console)
        if "recorder" in mind and "intake" in self._body:
            own = merged(own, {"intake": {"recorded": True}})
        return mind | self._body, own

    def teach(self, nodes: Nodes, settings: NodeSettings, report: Report, folder: Folder) -> None:
        from elija.graph.supervisor import Graph

        def log(node: str, line: str) -> None:
            tqdm.write(f"{node}: {line}", sys.stderr)

        with (
            suppress(*[KeyboardInterrupt] * self._endless),
            Graph(*self.graph(nodes, settings, folder), log=log, **self._network) as graph,
        ):
            graph.learn(report)
        recipe = folder.read_recipe()
        recipe.words = tidy([*recipe.words, *_objects_named(folder)])
        folder.write_recipe(recipe)


def _objects_named(folder: Folder) -> list[str]:
    """The detected objects that the caregiver has named. They join the run's word list."""
    return folder.objects.read_text("utf-8").splitlines() if folder.objects.exists() else []
