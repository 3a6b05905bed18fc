"""The voice through the command line and the ROS service, against a call in Python."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator

from elija.graph.description import read_graph
from elija_core.motor import MotorPattern, Synthesiser
from elija_evaluation.bench import Job, Row, race
from elija_evaluation.benchmarks.synth import UNIT, babble, rendering
from elija_synth.core import MaedaSynthesiser
from elija_synth.settings import SynthSettings


def rows() -> Iterator[Row]:
    synth = MaedaSynthesiser(SynthSettings(threads=1))
    yield _command(synth)

    from elija.graph.supervisor import Graph
    from elija_ros.proxies import proxy

    with Graph({"synth": read_graph()["synth"]}, {"synth": {"threads": 1}}) as graph:
        service = proxy(graph.node, Synthesiser)
        graph.wait_until_ready()
        graph.wait(service.is_ready, 0.05)
        for name, patterns in (("synth_ros", babble(256)), ("synth_ros_one", babble(1))):
            direct = rendering(synth, patterns)
            yield race(name, UNIT, rendering(service, patterns), "a call in Python", direct)


def _command(synth: Synthesiser) -> Row:
    rest = synth.motor_space().rest
    direct = Job(lambda: synth.render([MotorPattern.of(rest, 0.5)]))
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "elija", "synth", "-o", f"{folder}/rest.wav"]
        command += ["--params", ",".join(map(str, rest))]
        ours = Job(lambda: subprocess.run(command, check=True, capture_output=True))
        return race("synth_cli", "sounds/s", ours, "a call in Python", direct)
