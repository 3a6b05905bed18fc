"""From a launch file's arguments to the nodes that it starts. This needs no `launch`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elija.files.text import read_yaml
from elija.files.word_lists import read_words
from elija.graph import commands
from elija.graph.description import NodeSpec, read_graph
from elija.graph.recording import recorder
from elija.learning import begun, planned
from elija.runs.folders import Folder, NodeSettings
from elija.runs.recipes import node_settings
from elija.runs.teachers import Person, Teacher
from elija.settings import merged, unknown
from elija_ros.network import ros_environment, setting

ARGUMENTS = {
    "memory": ("elija_memory", "The run's folder, as for `elija learn --out`. It resumes."),
    "namespace": ("elija", "The namespace of every node."),
    "preset": ("", "For a new folder: a preset's name, or its file."),
    "from": ("", "For a new folder: `raised` or a run's folder, whose sounds to start from."),
    "words": ("", "A word list."),
    "params_file": ("", "A ROS 2 parameter file, laid over the preset."),
    "graph": ("", "A file laid over config/graph.yaml."),
    "cores": ("", "Cores to swap in, as `synth=module:Class`, with commas between."),
    "remappings": ("", "Names to change in every node, as `from:=to`, with commas between."),
    "bag": ("", "A new folder to record the lesson in, as for `elija learn --bag`."),
    "autostart": ("true", "Run the course at once, and not on a goal to `executive/learn`."),
    "respawn": ("true", "Restart a node that dies."),
    "network": ("false", "Let other machines join, and so hear the microphone."),
    "only": ("", "Start just these nodes, with commas between, to spread a graph over machines."),
}
"""Each launch argument's default and description."""


@dataclass(frozen=True)
class Launch:
    nodes: dict[str, NodeSpec]
    parameter_files: dict[str, Path]
    namespace: str
    environment: dict[str, str]
    respawn: bool


def plan_launch(setup: str, given: Mapping[str, str], scratch: Path) -> Launch:
    """Check the arguments, begin the run in its folder, and write parameter files in scratch."""
    arguments = {name: given.get(name, default) for name, (default, _) in ARGUMENTS.items()}
    namespace = commands.checked_namespace(arguments["namespace"])
    autostart, respawn, network = (_flag(arguments, n) for n in ("autostart", "respawn", "network"))
    remappings = _pairs(arguments, "remappings", ":=")
    graph = _graph_file(arguments, scratch)
    names = read_graph(graph, setup).keys()
    only = _items(arguments["only"]) or list(names)
    for name in set(only) - names:
        raise ValueError(f"only: {unknown('node', name, names)}")
    overrides = _read_parameters(arguments["params_file"], list(names))
    ros_own = {name: _take_ros_own(own) for name, own in overrides.items()}
    ros_own["executive"].setdefault("autostart", autostart)

    environment = ros_environment(network)
    _check_middleware(environment | {"ROS_LOG_DIR": str(scratch)})
    folder = Folder(Path(arguments["memory"]).expanduser())
    earlier = folder.earlier_recipe()
    teacher = Teacher() if setup == "simulated" else Person(graph, setup)
    words = read_words(Path(arguments["words"])) if arguments["words"] else None
    overrides = {name: own for name, own in overrides.items() if own}
    preset, origin = arguments["preset"] or None, arguments["from"] or None
    nodes, recipe = planned(folder, earlier, teacher, words, preset, overrides, None, graph, origin)
    if bag := arguments["bag"]:
        nodes["recorder"] = recorder(Path(bag), graph, folder.path)
        only, ros_own["recorder"], ros_own["executive"]["recorded"] = [*only, "recorder"], {}, True
    if "memory" in only:
        with begun(folder, recipe, earlier):
            pass
    settings = node_settings(recipe, folder)
    started, settings = (
        teacher.graph(nodes, settings, folder) if isinstance(teacher, Person) else (nodes, settings)
    )
    settings = merged(settings, ros_own)
    return Launch(
        nodes={
            name: started[name].model_copy(
                update={"remappings": started[name].remappings | remappings}
            )
            for name in only
        },
        parameter_files={
            name: commands.write_parameters(scratch / f"{name}.yaml", started[name], settings[name])
            for name in only
        },
        namespace=namespace,
        environment=commands.ENVIRONMENT | environment,
        respawn=respawn,
    )


def _check_middleware(environment: Mapping[str, str]) -> None:
    """Refuse here, once: launch would respawn our nodes, and start other packages' unchecked."""
    from elija_ros.confinement import rehearse  # `ARGUMENTS` is read where there is no ROS 2.

    with setting(environment):
        rehearse()


def _graph_file(arguments: Mapping[str, str], scratch: Path) -> Path | None:
    """The user's graph file, with the cores of the command line laid over it."""
    path = Path(arguments["graph"]) if arguments["graph"] else None
    if cores := _pairs(arguments, "cores", "="):
        swaps = {"nodes": {name: {"core": core} for name, core in cores.items()}}
        document = merged(read_yaml(path) if path else {}, swaps)
        path = scratch / "cores.graph"
        path.write_text(json.dumps(document))
    return path


def _read_parameters(file: str, names: list[str]) -> NodeSettings:
    """A ROS 2 parameter file, by node. As in ROS 2, a later entry overrides an earlier one."""
    settings: NodeSettings = {name: {} for name in names}

    def read(pattern: str, entry: Any) -> None:
        if not isinstance(entry, dict):
            raise ValueError(f"{file}: under '{pattern}:' there should be 'ros__parameters:'")
        for key, values in entry.items():
            if key != "ros__parameters":
                read(str(key), values)
                continue
            node = pattern.rpartition("/")[2]
            if node not in (*names, "*", "**"):
                raise ValueError(f"{file}: {unknown('node', node, names)}")
            if not isinstance(values, dict):
                raise ValueError(f"{file}: {node} has no 'key: value' lines")
            for name in [node] if node in names else names:
                settings[name] = merged(settings[name], values)

    if file:
        read("", read_yaml(Path(file)))
    return settings


def _take_ros_own(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: settings.pop(key) for key in ("use_sim_time", "autostart") if key in settings}


def _flag(arguments: Mapping[str, str], name: str) -> bool:
    if (text := arguments[name].lower()) not in ("true", "false", "1", "0"):
        raise ValueError(f"{name} is {arguments[name]!r}; expected true or false")
    return text in ("true", "1")


def _pairs(arguments: Mapping[str, str], name: str, sign: str) -> dict[str, str]:
    pairs = [item.partition(sign) for item in _items(arguments[name])]
    if not all(map(all, pairs)):
        raise ValueError(f"{name} is {arguments[name]!r}; expected a{sign}b, with commas between")
    return {left.strip(): right.strip() for left, _, right in pairs}


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]
