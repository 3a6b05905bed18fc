"""Two hosts, as network namespaces."""

import os
import secrets
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

pytest.importorskip("rclpy")

from test_graph_lessons import remembered

from elija_bringup.folders import Folder
from elija_bringup.graph import commands
from elija_bringup.graph.launch_plan import plan_launch
from elija_evaluation.contracts.peers import same


@pytest.fixture
def hosts():
    """Two network namespaces, joined by a cable and to nothing else."""
    names = [f"elija-{secrets.token_hex(3)}-{side}" for side in "ab"]
    if subprocess.run(["ip", "netns", "add", names[0]], capture_output=True).returncode:
        pytest.skip("needs the right to make network namespaces")
    try:
        lines = [f"netns add {names[1]}"]
        lines += [f"-n {names[0]} link add cable type veth peer name cable netns {names[1]}"]
        for number, name in enumerate(names, 1):
            lines += [f"-n {name} address add 10.77.0.{number}/24 dev cable"]
            lines += [f"-n {name} link set {link} up" for link in ("lo", "cable")]
            lines += [f"-n {name} route add default dev cable"]
        for line in lines:
            subprocess.run(["ip", *line.split()], check=True)
        yield [["ip", "netns", "exec", name] for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], capture_output=True)


def test_another_host_reaches_a_node_only_if_that_was_asked_for(hosts, tmp_path):
    def node(namespace, network):
        line = [
            sys.executable,
            "-m",
            "elija_memory.node",
            "--ros-args",
            "-r",
            f"__ns:=/{namespace}",
        ]
        line += ["-p", f"path:={tmp_path / namespace}"]
        return subprocess.Popen([*hosts[0], *line], env=environment | {"ELIJA_NETWORK": network})

    environment = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "ROS_DOMAIN_ID": "0"}
    nodes = [node("private", ""), node("public", "1")]
    try:
        visitor = [*hosts[1], sys.executable, Path(__file__).with_name("visit_memory.py")]
        seen = subprocess.check_output(visitor, env=environment, text=True, timeout=120)
        assert (tmp_path / "private").exists() and nodes[0].poll() is None
    finally:
        for each in nodes:
            each.terminate()
            each.wait()
    assert seen.split() == ["/public", "True"]


def test_a_lesson_spread_over_two_hosts_learns_as_in_process(hosts, learnt, tiny, tmp_path):
    """The nodes start as under `ros2 launch`, with the caregiver and the memory far away."""
    (words := tmp_path / "words.txt").write_text("\n".join(Folder(learnt).read_recipe().words))
    shares = "synth,perception,reward,executive", "caregiver,memory"
    environment = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "ROS_DOMAIN_ID": "0"}
    log, processes = tmp_path / "log", []
    with ExitStack() as stack:
        output = stack.enter_context(log.open("a"))
        for number, (host, only) in enumerate(zip(hosts, shares, strict=True)):
            (disk := tmp_path / str(number)).mkdir()
            given = {"memory": f"{disk}/run", "preset": tiny, "words": str(words)}
            plan = plan_launch("simulated", given | {"only": only, "network": "true"}, disk)
            for name, node in plan.nodes.items():
                file = plan.parameter_files[name]
                line = [*host, *commands.program(name, node)]
                line += commands.ros_arguments(name, node, plan.namespace, file)
                process = subprocess.Popen(line, env=environment | plan.environment, stderr=output)
                processes.append(stack.enter_context(process))
                stack.callback(process.terminate)
        deadline = time.monotonic() + 600
        while "The course is finished." not in log.read_text():
            assert all(each.poll() is None for each in processes), log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
    assert not (tmp_path / "0" / "run").exists()
    assert same(remembered(tmp_path / "1" / "run"), remembered(learnt))
