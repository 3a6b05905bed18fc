"""Two hosts, as network namespaces."""

import os
import secrets
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

pytest.importorskip("rclpy")

from test_graph_lessons import remembered

from elija.graph import commands
from elija.runs.folders import Folder
from elija_bringup.launch_plan import plan_launch
from elija_evaluation.contracts.peers import same
from elija_ros.network import OPT_IN, RANGE

HERE = Path(__file__).parent
MICROPHONE = HERE / "open_microphone.py"
SUBNET = os.environ | {RANGE: "SUBNET", "ROS_DOMAIN_ID": "0"}
OPEN_PROFILE = """<dds xmlns="http://www.eprosima.com"><profiles>
<participant profile_name="robot" is_default_profile="true"><rtps/></participant>
</profiles></dds>"""
USE_ROS_FIRST = f"""
import rclpy
from elija_ros.network import setting
with setting({{{RANGE!r}: "OFF"}}):
    rclpy.init(); rclpy.create_node("earlier").destroy_node(); rclpy.shutdown()
"""
"""After this, Fast DDS reads no profile."""
BUSY_NOTEBOOK = """
import socket, rclpy
from elija.graph.supervisor import Graph

kernel, kept, init = socket.create_server(("0.0.0.0", 8888)), [], rclpy.init

def init_while_others_work(**options):
    kept.append(socket.create_server(("0.0.0.0", 0)))
    socket.create_connection(("10.77.0.1", 8888)).detach()  # As native code would hold it.
    init(**options)

socket.create_server(("0.0.0.0", 0)).detach()
rclpy.init = init_while_others_work
with Graph({}, {}):
    assert kept
"""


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


def test_another_host_hears_the_microphone_only_if_that_was_asked_for(hosts, tmp_path):
    (robot := tmp_path / "robot").mkdir()
    (profile := robot / "DEFAULT_FASTDDS_PROFILES.xml").write_text(OPEN_PROFILE)
    (variables := tmp_path / "variables.json").write_text('{"ROS_DISCOVERY_SERVER": "10.77.0.2"}')
    private = {
        "plain": {},
        "robot": {},  # Its working folder holds the profile.
        "localhost": {RANGE: "LOCALHOST"},
        "localhost_only": {"ROS_LOCALHOST_ONLY": "1"},
        "profile": {f"{each}_DEFAULT_PROFILES_FILE": profile for each in ("FASTDDS", "FASTRTPS")},
        "easy": {"ROS2_EASY_MODE": "10.77.0.2"},
        "file": {"FASTDDS_ENVIRONMENT_FILE": variables},
        "peers": {"ROS_STATIC_PEERS": "10.77.0.2", "ROS_DISCOVERY_SERVER": "10.77.0.2"},
        "tcp": {"FASTDDS_BUILTIN_TRANSPORTS": "LARGE_DATA"},
    }
    allowed = {"public": {OPT_IN: "1"}, "allowed_but_localhost": {OPT_IN: "1", RANGE: "LOCALHOST"}}

    def heard(host, awaited, **variables):
        names = [name + "!" * (name in awaited) for name in private | allowed]
        line = [*host, sys.executable, HERE / "hear_microphones.py", *names]
        return subprocess.check_output(line, env=SUBNET | variables, text=True, timeout=300).split()

    with ExitStack() as stack:
        errors, nodes = stack.enter_context((tmp_path / "errors").open("a")), {}
        for name, own in (private | allowed).items():
            nodes[name] = psutil.Popen(
                [*hosts[0], sys.executable, MICROPHONE, "--ros-args", "-r", f"__ns:=/{name}"],
                env=SUBNET | own,
                cwd=robot if name == "robot" else tmp_path,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
            stack.callback(stack.enter_context(nodes[name]).terminate)
        for name, node in nodes.items():
            assert node.stdout.readline() == b"open\n", (name, Path(errors.name).read_text())
        assert heard(hosts[1], ["public"]) == ["public"]
        assert set(heard(hosts[0], private)) >= private.keys()
        sockets = subprocess.check_output([*hosts[0], "ss", "-Hantup"], text=True).splitlines()
        for name in private:
            own = [line.split()[4] for line in sockets if f"pid={nodes[name].pid}," in line]
            assert {address.rpartition(":")[0] for address in own} == {"127.0.0.1"}, name
    assert not Path(errors.name).read_text(), "Fast DDS takes every profile without complaint"


def python(host, program, folder):
    line = [*host, sys.executable, "-c", program]
    return subprocess.run(line, env=SUBNET, cwd=folder, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize(
    "start",
    [
        f"import runpy; runpy.run_path({str(MICROPHONE)!r})",
        "from elija.cli import main; exit(main(['record', 'bag']))",
        "from elija_bringup.launch_plan import Path, plan_launch\n"
        "try: plan_launch('robot', {}, Path())\n"
        "except ValueError as error: exit(str(error))",
    ],
    ids=["node", "command", "launch"],
)
def test_nothing_starts_or_is_sent_if_the_settings_have_no_effect(hosts, tmp_path, start):
    done = python(hosts[0], f"{USE_ROS_FIRST}\n{start}", tmp_path)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    [line] = done.stderr.splitlines()
    assert "listens on" in line and "has not used ROS 2" in line and "--network" in line
    counts = subprocess.check_output([*hosts[0], "nstat", "-asz", "UdpOutDatagrams"], text=True)
    assert counts.split()[1:3] == ["UdpOutDatagrams", "0"]


@pytest.mark.parametrize(
    ("name", "first", "fault"),
    [("rmw_cyclonedds_cpp", USE_ROS_FIRST, "listens on"), ("rmw_zenoh_cpp", "", "sends every")],
    ids=["cyclone", "zenoh"],
)
def test_another_middleware_is_refused_with_the_way_out(hosts, tmp_path, name, first, fault):
    """Neither has a wheel, so Fast DDS goes by their names."""
    pose = f"import rclpy.utilities as u; u.get_rmw_implementation_identifier = lambda: {name!r}"
    done = python(hosts[0], f"{first}\n{pose}\nexec(open({str(MICROPHONE)!r}).read())", tmp_path)
    [line] = done.stderr.splitlines()
    assert line.startswith(f"{name} {fault}") and "RMW_IMPLEMENTATION=rmw_fastrtps_cpp" in line
    assert (done.returncode, done.stdout) == (1, "")


def test_the_callers_own_sockets_are_not_taken_for_the_middlewares(hosts, tmp_path):
    done = python(hosts[0], BUSY_NOTEBOOK, tmp_path)
    assert done.returncode == 0, done.stderr


def test_a_lesson_spread_over_two_hosts_learns_as_in_process(hosts, learnt, tiny, tmp_path):
    """The nodes start as under `ros2 launch`, with the caregiver and the memory far away."""
    (words := tmp_path / "words.txt").write_text("\n".join(Folder(learnt).read_recipe().words))
    shares = "synth,perception,reward,executive", "caregiver,memory"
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
                process = subprocess.Popen(line, env=SUBNET | plan.environment, stderr=output)
                processes.append(stack.enter_context(process))
                stack.callback(process.terminate)
        deadline = time.monotonic() + 600
        while "The course is finished." not in log.read_text():
            assert all(each.poll() is None for each in processes), log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
    assert not (tmp_path / "0" / "run").exists()
    assert same(remembered(tmp_path / "1" / "run"), remembered(learnt))
