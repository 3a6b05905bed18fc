"""Whole lessons over real processes: what they learn, and how they stop."""

import math
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

pytest.importorskip("rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from elija_msgs import msg

from elija import Infant
from elija.graph.description import read_graph
from elija.graph.supervisor import Graph
from elija.runs.folders import Folder
from elija.runs.recipes import node_settings
from elija_core.lesson import Stage
from elija_evaluation.contracts.peers import same
from elija_memory.core import MemorySettings, SqliteMemory
from elija_ros import topics
from elija_ros.lessons import LessonClient


def remembered(folder):
    """All that a memory holds, but for the wall times and the recipe, which no node writes."""
    memory = SqliteMemory(MemorySettings(path=str(Folder(folder).memory), read_only=True))
    record = memory.recall()
    sounds = memory.sounds(tuple(turn.index for turn in record.turns))
    memory.close()
    notes = sorted(
        (note for note in record.notes if note.key not in ("seconds", "recipe")), key=str
    )
    return replace(record, notes=notes), sounds


def alive(processes, within_s=20):
    """Those still running once all have had time to end. An orphan may linger as a zombie."""
    deadline = time.monotonic() + within_s
    while True:
        running = []
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                running += [process] * (process.status() != psutil.STATUS_ZOMBIE)
        if not running or time.monotonic() > deadline:
            return running
        time.sleep(0.05)


def in_step(node, on_turn):
    """Pose as a recorder, so that no turn begins until the one before has been handled."""
    receipts = node.publisher(topics.RECORDED)

    def handle(start):
        if start.stamp_ns:
            on_turn(start)
            receipts.publish(start)

    node.subscribe(topics.TURN, handle)


@pytest.fixture
def command(learnt, tiny, tmp_path):
    """Starts `elija learn` on the graph, with the settings of the run that was made in process."""
    words = tmp_path / "words.txt"
    words.write_text("\n".join(Folder(learnt).read_recipe().words))
    options = ["--out", tmp_path / "run", "--preset", tiny, "--words", words]
    started = []

    def start():
        line = [sys.executable, "-m", "elija", "learn", *options]
        started.append(subprocess.Popen(line, stderr=subprocess.PIPE))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def under_way(process):
    """Wait for a progress bar, and give every process that the command has started."""
    while (byte := process.stderr.read(1)) != b"%":
        assert byte, "the command ended early"
    return psutil.Process(process.pid).children(recursive=True)


def last_line(process):
    process.wait(60)
    error = process.stderr.read().decode()
    assert "Traceback" not in error
    return error.splitlines()[-1]


def test_however_it_is_stopped_no_process_is_left_and_it_learns_as_in_process(
    command, learnt, tmp_path
):
    children = under_way(process := command())
    assert len(children) >= 6
    process.send_signal(signal.SIGINT)
    assert (last_line(process), process.returncode) == ("elija: interrupted", 130)
    assert not alive(children)

    children = under_way(process := command())
    next(child for child in children if "elija_reward.node" in child.cmdline()).kill()
    assert last_line(process) == "elija: the reward node was killed by SIGKILL"
    assert process.returncode == 1 and not alive(children)

    children = under_way(process := command())
    process.kill()
    assert not alive(children)

    process = command()
    error = process.communicate(timeout=600)[1]
    assert process.returncode == 0, error
    assert same(remembered(tmp_path / "run"), remembered(learnt))
    with Infant(tmp_path / "run") as infant, Infant(learnt) as twin:
        assert infant.words and same(infant.say("bee"), twin.say("bee"))


def test_restarted_nodes_rejoin_and_nothing_changes(learnt, tmp_path):
    settings = node_settings(Folder(learnt).read_recipe(), Folder(tmp_path))
    seen = {each: [] for each in (topics.REWARDS, topics.TURN, topics.VOICE, topics.HEARD)}
    victims = {3: "synth", 20: "perception", 40: "memory", 60: "caregiver"}

    def restart(name):
        graph.children[name].send(signal.SIGKILL)
        graph.children[name].wait()
        graph.start_node(name)

    def on_turn(start):
        if name := victims.pop(start.cue.turn, None):
            restart(name)

    def on_rewards(_):
        if len(seen[topics.REWARDS]) == 3:
            restart("reward")

    def prepare(node):
        for topic, messages in seen.items():
            node.subscribe(topic, messages.append)
        in_step(node, on_turn)
        node.subscribe(topics.REWARDS, on_rewards)

    states, lines = [], []
    with Graph(
        read_graph(), settings, prepare=prepare, log=lambda *line: lines.append(line)
    ) as graph:
        graph.node.loop.patience_s = 600
        graph.learn(states.append)
    assert not victims and all(seen.values())
    assert ("executive", "memory has restarted; going on from the last finished turn") in lines
    assert {state.stage for state in states} >= {Stage.DISCOVER, Stage.BABBLE, Stage.LEARN_WORDS}
    assert same(remembered(tmp_path), remembered(learnt))


def test_the_executive_may_start_first_and_a_lesson_may_be_cancelled(learnt, tmp_path):
    settings = node_settings(Folder(learnt).read_recipe(), Folder(tmp_path))
    others = read_graph()
    executive = {"executive": others.pop("executive")}
    statuses, states = [], []

    def prepare(node):
        node.loop.patience_s = 60
        node.rival = LessonClient(node)
        node.loop.subscribe(DiagnosticArray, "/diagnostics", on_diagnostics, 10)

    def on_diagnostics(array):
        statuses.append(array.status[0].message)
        if statuses[-1].startswith("waiting for synth") and others:
            graph.nodes |= others
            while others:
                graph.start_node(others.popitem()[0])

    def on_state(state):
        if state.stage != Stage.IDLE and not states:
            states.append(state)
            with pytest.raises(RuntimeError, match="already in a lesson"):
                graph.node.rival.learn(print)
            graph.lessons.cancel()

    with Graph(executive, settings, prepare=prepare) as graph:
        for _ in range(2):
            with pytest.raises(RuntimeError, match="the lesson was cancelled"):
                graph.learn(on_state)
            assert states.pop().stage == Stage.DISCOVER
    assert "waiting for synth, perception, reward, memory, a microphone" in statuses


def test_malformed_messages_in_a_lesson_are_named_and_change_nothing(learnt, tmp_path):
    odd_audio = topics.VOICE.type(audio=topics.VOICE_DATA.type(data=b"odd"))
    malformed = [
        (topics.MICROPHONE, odd_audio, "perception", "3 bytes"),
        (topics.VOICE, odd_audio, "caregiver", "3 bytes"),
        (topics.VOICE_INFO, topics.audio_info(0), "caregiver", "at 0 Hz"),
        (topics.TURN, msg.TurnStart(cue=msg.Cue(kind=99)), "caregiver", "99"),
        (topics.LISTENING, msg.Listening(until_s=math.nan), "caregiver", "600 s"),
        (topics.HEARD, msg.Heard(until_s=math.nan), "executive", "out of order"),
        (topics.GESTURE, msg.Gesture(signal=99), "executive", "99"),
        (topics.HOLD, msg.Hold(reason="from no one"), "executive", "its source"),
        (topics.PRESENCE, msg.Presence(node="synth", essential=True), "memory", "presence"),
    ]
    publishers, faults = {}, []

    def prepare(node):
        node.loop.patience_s = 600
        publishers.update({topic: node.publisher(topic) for topic, *_ in malformed})
        node.subscribe(topics.FAULTS, faults.append)
        in_step(node, on_turn)

    def on_turn(start):
        if start.cue.turn % 10 == 0:
            for topic, message, *_ in malformed:
                publishers[topic].publish(message)

    settings = node_settings(Folder(learnt).read_recipe(), Folder(tmp_path))
    with Graph(read_graph(), settings, prepare=prepare) as graph:
        graph.learn(lambda state: None)
    for *_, node, cause in malformed:
        assert any(each.node == node and cause in each.outcome.detail for each in faults), cause
    assert same(remembered(tmp_path), remembered(learnt))
