"""With ``use_sim_time``, the body's stamps follow /clock, and the console's page the wall clock."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import pytest

from benchmarks.live.sound_server import SoundServer
from elija.graph.description import read_graph
from elija_core.motor import MotorPattern
from elija_synth.core import MaedaSynthesiser, SynthSettings

pytest.importorskip("rclpy")
NOW_S = 1000


def first_motion(url):
    with build_opener(ProxyHandler({})).open(f"{url}events", timeout=60) as lines:
        assert b"event: motion\n" in lines
        return json.loads(next(lines).removeprefix(b"data: "))


def test_every_stamp_is_on_the_nodes_clock(monkeypatch, tmp_path):
    from rosgraph_msgs.msg import Clock

    from elija.graph.supervisor import Graph
    from elija_body import topics as body
    from elija_ros import topics
    from elija_ros.proxies import proxy
    from elija_ros.services import Performer

    every = read_graph(setup="live") | read_graph(setup="robot")
    nodes = {
        name: every[name] for name in ("synth", "audio", "intake", "face", "console", "memory")
    }
    settings = {name: {"use_sim_time": True} for name in nodes}
    settings["console"]["open_browser"] = False
    settings["memory"]["path"] = str(tmp_path / "memory.sqlite")
    stamped = {each.name: each for each in (body.AUDIO_STAMPED, topics.MICROPHONE, body.JOINTS)}
    stamps, played, log = {}, [], []

    def simulator(node):
        tick, clock = Clock(), node.create_publisher(Clock, "/clock", 10)
        tick.clock.sec = NOW_S
        node.every(0.05, lambda: clock.publish(tick))
        node.subscribe(topics.PLAYBACK, played.append)
        for name, topic in stamped.items():
            node.subscribe(
                topic, lambda got, name=name: stamps.update({name: got.header.stamp.sec})
            )
        node.loop.patience_s = 60

    def on_time(*names):
        return all(stamps.get(name) in (NOW_S - 1, NOW_S) for name in names)

    pattern = MotorPattern.of(MaedaSynthesiser(SynthSettings()).motor_space().rest, 0.3)
    with SoundServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        graph = Graph(nodes, settings, prepare=simulator, log=lambda _, line: log.append(line))
        with ThreadPoolExecutor() as pool, graph:
            graph.wait_until_ready()
            graph.wait(lambda: on_time(body.AUDIO_STAMPED.name, topics.MICROPHONE.name))
            motion = pool.submit(first_motion, re.search(r"http://[\d.:]+/", "\n".join(log))[0])
            before_s = time.time()
            proxy(graph.node, Performer).speak(pattern, NOW_S * 10**9)
            graph.wait(lambda: played and motion.done() and on_time(*stamped), 0.05)
    assert played[0].start_ns / 1e9 == pytest.approx(NOW_S, abs=10)
    assert motion.result()["start_ms"] / 1e3 == pytest.approx(before_s, abs=60)
