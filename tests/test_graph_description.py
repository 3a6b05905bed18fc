"""The graph file, and what the launch files make of it."""

import json
import re
import shlex
from pathlib import Path

import pytest
import yaml

from elija.graph.commands import program
from elija.graph.description import NodeSpec, read_graph
from elija.runs.folders import Folder
from elija_bringup.launch_plan import ARGUMENTS, plan_launch
from elija_core.plugins import load_class

ROOT = Path(__file__).parents[1]


@pytest.fixture
def launch(tmp_path, monkeypatch):
    pytest.importorskip("rclpy")
    monkeypatch.chdir(tmp_path)
    return lambda setup="simulated", **given: plan_launch(setup, given, tmp_path)


def parameters(plan, node):
    return json.loads(plan.parameter_files[node].read_text())["/**"]["ros__parameters"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_one_line_swaps_a_core(tmp_path, encoding):
    (file := tmp_path / "g.yaml").write_text("nodes:\r\n  synth: {core: 'a:B'}\r\n", encoding)
    standard = read_graph()
    assert read_graph(file) == standard | {
        "synth": standard["synth"].model_copy(update={"core": "a:B"})
    }


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("node: {}", "unknown key 'node'; did you mean 'nodes'"),
        ("nodes:", "an indented entry for each node"),
        ("nodes: {synt: {core: a}}", "unknown node 'synt'; did you mean 'synth'"),
        ("nodes: {synth: {cor: a}}", "unknown key 'cor'; did you mean 'core'"),
        ("nodes: {synth: a}", "under 'synth:'"),
        ("nodes: {synth: {remappings: [a]}}", "synth.remappings"),
        ("nodes: {face: {setups: [robt]}}", "face: unknown set-up 'robt'; did you mean 'robot'"),
        ("nodes: {a-b: {executable: a}}", "no ROS 2 node name"),
        ("nodes: {player: {executable: a/b}}", "player has no 'setups'"),
    ],
)
def test_a_mistake_in_a_graph_file_is_named(tmp_path, text, error):
    (file := tmp_path / "g.yaml").write_text(text)
    with pytest.raises(ValueError, match=f"g.yaml: .*{error}"):
        read_graph(file)


def test_a_program_is_found_in_a_sourced_workspace(tmp_path, monkeypatch):
    node = NodeSpec(executable="audio_play/player")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    with pytest.raises(ValueError, match="audio_play/player"):
        program("player", node)
    (file := tmp_path / "lib" / "audio_play" / "player").parent.mkdir(parents=True)
    file.touch(0o755)
    assert program("player", node) == [str(file)]


@pytest.mark.parametrize("setup", ["simulated", "live", "robot"])
def test_a_launch_starts_the_set_up_of_the_graph_file(launch, setup, tmp_path, monkeypatch):
    monkeypatch.setattr("elija_body.audio.devices.find", lambda *wanted: None)
    assert f'describe("{setup}")' in (ROOT / "launch" / f"{setup}.launch.py").read_text()
    plan = launch(setup)
    assert plan.nodes == read_graph(setup=setup) and plan.namespace == "/elija"
    assert plan.environment["FASTDDS_DEFAULT_PROFILES_FILE"].endswith("loopback.xml")
    assert parameters(plan, "memory")["path"] == str(tmp_path / "elija_memory" / "memory.sqlite")
    executive, recipe = parameters(plan, "executive"), Folder(Path("elija_memory")).read_recipe()
    assert executive["autostart"] is True
    course = yaml.safe_load(executive["course"])
    assert list(course.items()) == list(recipe.settings["executive"]["course"].items())


def test_launch_arguments(launch, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    Path("p.yaml").write_text(
        "/**: {ros__parameters: {use_sim_time: true}}\n"
        "/left: {synth: {ros__parameters: {scale: 0.7}}}\n"
    )
    plan = launch(
        namespace="/left/",
        params_file="p.yaml",
        cores="reward=lip_reward:LipReward",
        remappings="voice/audio:=/speaker, heard:=ear",
        only="synth,reward,memory",
        network="True",
    )
    assert list(plan.nodes) == ["synth", "reward", "memory"] and plan.namespace == "/left"
    assert plan.nodes["synth"].remappings == {"voice/audio": "/speaker", "heard": "ear"}
    assert parameters(plan, "synth").items() >= {"scale": 0.7, "use_sim_time": True}.items()
    assert parameters(plan, "reward")["core"] == "lip_reward:LipReward"
    assert plan.environment["FASTDDS_DEFAULT_PROFILES_FILE"].endswith("network.xml")
    assert "ROS_AUTOMATIC_DISCOVERY_RANGE" not in plan.environment
    assert Folder(Path("elija_memory")).read_recipe().settings["synth"]["scale"] == 0.7


def test_a_users_own_profile_applies_only_on_the_network(launch, monkeypatch):
    monkeypatch.setenv(variable := "FASTDDS_DEFAULT_PROFILES_FILE", "mine.xml")
    assert launch().environment[variable].endswith("loopback.xml")
    assert variable not in launch(network="true").environment


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({"namespace": "my robot"}, "no ROS 2 namespace"),
        ({"remappings": "a=b"}, "expected a:=b"),
        ({"network": "maybe"}, "expected true or false"),
        ({"only": "synt"}, "did you mean 'synth'"),
        ({"params_file": "p.yaml"}, "did you mean 'scale'"),
    ],
)
def test_a_bad_launch_argument_is_named_and_nothing_is_written(launch, given, error):
    Path("p.yaml").write_text("synth: {ros__parameters: {scal: 0.7}}")
    with pytest.raises(ValueError, match=error):
        launch(**given)
    assert not Path("elija_memory").exists()


def test_the_launch_commands_and_files_in_the_docs_are_valid(launch, monkeypatch):
    monkeypatch.setattr("elija_body.audio.devices.find", lambda *wanted: None)
    pages = "".join(page.read_text() for page in ROOT.glob("docs/*.md")).replace("\\\n", "")
    lines = re.findall(r"^ros2 launch elija_bringup (\w+)\.launch\.py(.*)", pages, re.MULTILINE)
    assert len(lines) >= 5
    for setup, rest in lines:
        given = dict(word.split(":=", 1) for word in shlex.split(rest, comments=True))
        assert given.keys() <= ARGUMENTS.keys() and launch(setup, **given).nodes

    text = (ROOT / "docs" / "robot.md").read_text()
    graph, given = re.findall(r"^```yaml\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    Path("given.yaml").write_text(given)
    assert parameters(launch(memory="new", params_file="given.yaml"), "synth")["scale"] == 0.7
    Path("graph.yaml").write_text(graph)
    assert read_graph(Path("graph.yaml"), "robot")["player"].remappings == {"audio": "voice/audio"}


def test_every_parameter_has_a_description_and_every_number_a_range():
    nodes = read_graph() | read_graph(setup="live") | read_graph(setup="eyes")
    for node in nodes.values():
        for name, field in load_class(node.core).Settings.model_json_schema()["properties"].items():
            assert field.get("description"), (node.core, name)
            if field.get("type") in ("integer", "number"):
                assert field.keys() & {"minimum", "exclusiveMinimum"}, (node.core, name)
