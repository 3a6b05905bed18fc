"""Recording lessons over real processes, replaying them and exporting them."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import parselmouth
import psutil
import pytest
from mcap.reader import make_reader
from mcap.writer import Writer
from mcap_ros2.decoder import DecoderFactory
from parselmouth.praat import call
from rosbags.rosbag2 import Reader

pytest.importorskip("rclpy")

import rclpy
from rclpy.serialization import deserialize_message, serialize_message
from test_graph_lessons import alive, remembered

from elija import Infant, learn
from elija.cli import main
from elija.commands.export import table_bytes
from elija.graph.description import read_graph
from elija.graph.recording import recorder
from elija.graph.supervisor import Graph
from elija.replay.changes import segment_changes
from elija.runs.folders import Folder
from elija.runs.recipes import node_settings
from elija_bags import export
from elija_bags.lesson import MICROPHONE, Lesson
from elija_body import topics as body
from elija_bringup.launch_plan import plan_launch
from elija_core.lesson import Signal, Stage, TurnKind
from elija_core.pcm import quantised, to_pcm
from elija_core.sound import Sound
from elija_evaluation.contracts.peers import same
from elija_ros import topics


@contextmanager
def elija(*arguments, environment=None):
    line = [sys.executable, "-m", "elija", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def nodes_of(process, bag, size=0):
    """Wait until the lesson is under way, and give its processes, the recorder first."""
    while not ((bag / "start").exists() and next(bag.glob("*.mcap")).stat().st_size > size):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    children = psutil.Process(process.pid).children()
    return sorted(children, key=lambda child: "elija_bags.node" not in child.cmdline())


def messages_in(bag):
    """By topic, as the independent reader decodes them."""
    found = defaultdict(list)
    with next(bag.glob("*.mcap")).open("rb") as file:
        reader = make_reader(file, decoder_factories=[DecoderFactory()])
        for _, channel, _, message in reader.iter_decoded_messages():
            found[channel.topic.split("/", 2)[2]].append(message)
    return found


def printed(capsys, *arguments):
    assert main(list(map(str, arguments))) == 0, capsys.readouterr().err
    return capsys.readouterr().out


def stopping_at(done):
    def watch(state):
        if state.stage == Stage.BABBLE and done(state):
            raise InterruptedError

    return watch


@pytest.fixture(scope="module")
def options(learnt, tiny, tmp_path_factory):
    """Those of the run that was made in process, with no recorder."""
    words = tmp_path_factory.mktemp("words") / "words.txt"
    words.write_text("\n".join(Folder(learnt).read_recipe().words))
    return "--preset", tiny, "--words", words


@pytest.fixture(scope="module")
def bag(options, tmp_path_factory):
    """A whole simulated lesson, whose recorder was frozen for a while."""
    bag = tmp_path_factory.mktemp("recorded") / "a lesson"
    with elija("learn", "--out", bag.with_name("run"), "--bag", bag, *options) as process:
        recorder = nodes_of(process, bag)[0]
        recorder.suspend()
        time.sleep(3)
        recorder.resume()
        out, error = process.communicate(timeout=600)
    assert process.returncode == 0 and f"Bag: {bag}" in out and "lacks" not in error, error
    return bag


def test_another_reader_finds_the_whole_lesson(bag, learnt):
    record, sounds = remembered(bag.with_name("run"))
    assert same((record, sounds), remembered(learnt))
    found = messages_in(bag)
    turns = [start for start in found["turn"] if start.cue.kind != TurnKind.QUIET]
    assert found["turn"][0].cue.kind == TurnKind.QUIET
    assert {start.cue.turn for start in turns} >= {turn.index for turn in record.turns}
    voiced = [start.stamp_ns for start in turns if start.voiced]
    assert list(map(topics.stamp_of, found["voice/audio_stamped"])) == voiced
    assert [motion.stamp_ns for motion in found["articulation"]] == voiced
    sizes = [len(block.audio.data) // 2 for block in found["microphone/audio_stamped"]]
    assert np.array_equal(np.cumsum(sizes) / 16_000, [heard.until_s for heard in found["heard"]])
    segments = {np.float32(s.sound.samples).tobytes() for h in found["heard"] for s in h.segments}
    assert segments >= {sound.samples.tobytes() for sound in sounds if sound.seconds} != set()
    gestures = [(g.turn, g.signal) for g in found["gesture"] if g.signal != Signal.FINISH]
    assert gestures == [(turn.index, turn.signal) for turn in record.turns if turn.signal]
    assert {g.object_id for g in found["gesture"]} >= {word.object_id for word in record.words}
    stages = [state.stage for state in found["state"]]
    assert stages[:2] == [Stage.IDLE, Stage.DISCOVER] and stages[-1] == Stage.IDLE
    assert len(found["rewards"][0].rewards) and found["voice/audio_info"]
    assert found["microphone/audio_info"][0].sample_rate == 16_000


def test_a_bag_is_its_owner_s_alone_and_names_none_of_their_folders(bag, tiny):
    for path in (bag, *bag.rglob("*")):
        assert not path.stat().st_mode & 0o077
        data = path.read_bytes() if path.is_file() else b""
        assert bytes(bag.parent) not in data and tiny.encode() not in data


def test_a_bag_imports_nothing_that_has_not_been_approved(bag, tmp_path, monkeypatch, refusal):
    (tmp_path / "unasked.py").write_text("raise SystemExit('it ran')")
    monkeypatch.syspath_prepend(tmp_path)
    start = Folder(shutil.copytree(bag, tmp_path / bag.name) / "start")
    start.recipe.write_text(start.recipe.read_text().replace("elija_reward.core:", "unasked:"))
    assert "elija approve unasked:Rewarder" in refusal("replay", start.path.parent)
    assert main(["export", str(start.path.parent), "--out", str(tmp_path / "export")]) == 0


def test_types_and_latching_are_as_ros_2_has_them(bag):
    prefixes = [*os.environ.get("AMENT_PREFIX_PATH", "").split(":"), sys.prefix]
    with Reader(bag) as reader:
        for each in reader.connections:
            files = (Path(prefix, "share", f"{each.msgtype}.json") for prefix in prefixes)
            assert each.digest in next(filter(Path.exists, files)).read_text()
            if each.topic.endswith("audio_info"):
                assert each.ext.offered_qos_profiles[0].durability.name == "TRANSIENT_LOCAL"


def test_the_same_nodes_rebuild_the_same_memory(bag, learnt, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert not remembered(bag / "start")[0].turns
    assert "did as in the recording" in printed(capsys, "replay", bag)
    assert same(remembered(tmp_path / "a lesson-replay"), remembered(learnt))
    for private in (tmp_path / "a lesson-replay", Folder(tmp_path / "a lesson-replay").memory):
        assert not private.stat().st_mode & 0o077
    assert Folder(tmp_path / "a lesson-replay").fingerprint() == Folder(learnt).fingerprint()


def test_another_ear_shows_what_would_have_changed(bag, learnt, tmp_path, capsys):
    ear = ["--set", "perception.front_end=vocoder"]
    out = printed(capsys, "replay", bag, "--out", tmp_path, "--in-process", *ear)
    assert "front_end was 'default', not 'vocoder'" in out
    assert same(remembered(tmp_path / "as-recorded"), remembered(learnt))
    with (tmp_path / "changes.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    changed = [row for row in rows if row["recorded_units"] != row["replayed_units"]]
    assert len(rows) == 7 and f"read {len(changed)} of 7 words" in out and changed

    # Every answer and verdict is one that she gave to that very sound.
    def exchanges(folder):
        with Infant(folder) as infant:
            turns = [turn for turn in infant.record.turns if turn.action >= 0]
            patterns = {action.id: action.pattern for action in infant.record.actions}
            voices = infant.perform([patterns[turn.action] for turn in turns])
            answers = infant.memory.sounds(tuple(turn.index for turn in turns))
        return {
            (voice.samples.tobytes(), turn.signal)
            for turn, voice, answer in zip(turns, voices, answers, strict=True)
            if answer.seconds or turn.signal
        }

    assert set() != exchanges(tmp_path) <= exchanges(learnt)
    assert Folder(tmp_path).read_recipe().settings["perception"]["front_end"] == "vocoder"
    learn(tmp_path, in_process=True, progress=lambda state: None)


def test_a_change_of_no_consequence_changes_nothing(bag, learnt, tmp_path, capsys):
    unused = "--set", "perception.search=two-stage"
    out = printed(capsys, "replay", bag, "--out", tmp_path, "--in-process", *unused)
    assert "read 0 of 7 words" in out and "never saw" not in out
    assert Folder(tmp_path).fingerprint() == Folder(learnt).fingerprint()


def test_changed_segments_are_counted():
    old = [(0, 900), (2000, 3000), (5000, 6000)]
    assert not segment_changes(old, [(10, 900), *old[1:]])
    assert segment_changes(old, [(0, 900), (2000, 2400), (2500, 3000), (6000, 7000)]) == (
        "Of the 3 recorded segments, 1 were missed and 1 cut otherwise; 1 more were found."
    )


@pytest.fixture
def discovered(bag, tmp_path):
    """The same run, just before its first turn."""
    return shutil.copytree(bag / "start", tmp_path / "run")


def test_a_run_that_is_killed_with_its_recorder_leaves_a_bag(discovered, learnt, tmp_path, capsys):
    bag = tmp_path / "bag"
    with elija("learn", "--out", discovered, "--bag", bag) as process:
        children = nodes_of(process, bag, size=1_000_000)
        children[0].suspend()  # It stops between system calls, so no write is torn.
        while children[0].status() != psutil.STATUS_STOPPED:
            time.sleep(0.01)
        for each in (*children, process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    assert not alive(children)
    with Reader(bag) as reader:
        assert len([*reader.messages()]) == sum(map(len, messages_in(bag).values()))
    printed(capsys, "replay", bag, "--out", tmp_path / "again", "--in-process")
    (part, sounds), (whole, every) = remembered(tmp_path / "again"), remembered(learnt)
    assert 0 < len(sounds) < len(every)
    assert same((part.turns, sounds), (whole.turns[: len(sounds)], every[: len(sounds)]))


def test_record_joins_a_lesson_that_is_under_way(discovered, tmp_path, capsys):
    bag, holds = tmp_path / "bag", []

    def on_turn(start):
        if start.cue.turn >= 5 and holds:
            (hold := holds.pop())("wait for the recorder")
            command = "record", bag, "--namespace", graph.namespace
            started.append(graph.enter_context(elija(*command, environment=graph.environment)))
            assert "Recording" in started[0].stderr.readline()
            presence, name = graph.node.presence, f"recorder_{started[0].pid}"
            graph.wait(lambda: presence.has_heard(name) and not presence.strangers(), 0.05)
            # A node that never gets as far as announcing itself must not cost the bag its start.
            slow = rclpy.create_node("slow", context=graph.node.context, namespace=graph.namespace)
            slow.create_publisher(topics.PRESENCE.type, "presence", topics.PRESENCE.publisher_qos)
            graph.callback(slow.destroy_node)
            hold("")

    def prepare(node):
        node.loop.patience_s = 600
        holds.append(body.holder(node))
        node.subscribe(topics.TURN, lambda start: node.loop.call_soon(lambda: on_turn(start)))

    settings, started = node_settings(Folder(discovered).read_recipe(), Folder(discovered)), []
    with Graph(read_graph(), settings, prepare=prepare) as graph:
        graph.learn(lambda state: None)
        started[0].send_signal(signal.SIGINT)
        assert "Bag:" in started[0].communicate(timeout=60)[0] and started[0].returncode == 0
    found = messages_in(bag)
    assert all(found[latched] for latched in ("hold", "voice/audio_info", "microphone/audio_info"))
    assert found["turn"][0].cue.turn >= 5 and found["state"][-1].stage == Stage.IDLE
    printed(capsys, "replay", bag, "--out", tmp_path / "again", "--in-process")
    (before, _), (after, _) = remembered(bag / "start"), remembered(tmp_path / "again")
    assert 5 <= len(before.turns) < len(after.turns)
    assert same(remembered(tmp_path / "again"), remembered(discovered))


def test_a_bag_that_lacks_the_stream_s_start_is_replayed_as_it_was_cut(
    bag, learnt, tmp_path, capsys
):
    """A tone stands where the ear measures the room, as if the recorder had joined during one."""
    late = shutil.copytree(bag, tmp_path / "late")
    with next(bag.glob("*.mcap")).open("rb") as old, next(late.glob("*.mcap")).open("wb") as new:
        reader, writer, room_bytes = make_reader(old), Writer(new), 0
        writer.start("ros2")
        for schema in reader.get_summary().schemas.values():
            writer.register_schema(schema.name, schema.encoding, schema.data)
        for channel in reader.get_summary().channels.values():
            writer.register_channel(channel.topic, "cdr", channel.schema_id)
        for _, channel, message in reader.iter_messages():
            data = message.data
            if channel.topic.endswith("microphone/audio_stamped") and room_bytes < 64_000:
                block = deserialize_message(data, topics.MICROPHONE.type)
                count = len(block.audio.data) // 2 - (0 if room_bytes else 1600)
                hum = Sound(np.float32(0.1 * np.sin(0.3 * np.arange(count))), 16_000)
                data = serialize_message(topics.audio_message(hum, 0))
                room_bytes += len(block.audio.data)
            writer.add_message(channel.id, message.log_time, data, message.log_time)
        writer.finish()
    out = printed(capsys, "replay", late, "--out", tmp_path / "again", "--in-process")
    assert "joined late" in out and "given the recorded segments" in out
    assert same(remembered(tmp_path / "again"), remembered(learnt))


def test_a_lesson_in_which_the_ear_restarted_is_rebuilt(discovered, tmp_path, capsys):
    def on_turn(start):
        if start.cue.turn >= 8 and victims:
            graph.children[name := victims.pop()].send(signal.SIGKILL)
            graph.children[name].wait()
            graph.start_node(name)
        elif start.cue.turn >= 30:
            graph.lessons.cancel()

    def prepare(node):
        node.loop.patience_s = 600
        node.subscribe(topics.TURN, on_turn)

    bag, victims = tmp_path / "bag", ["perception"]
    settings = node_settings(Folder(discovered).read_recipe(), Folder(discovered))
    settings["executive"]["recorded"] = True
    with (
        Graph(read_graph() | {"recorder": recorder(bag, None)}, settings, prepare=prepare) as graph,
        pytest.raises(RuntimeError, match="cancelled"),
    ):
        graph.learn(lambda state: None)
    printed(capsys, "replay", bag, "--out", tmp_path / "again", "--in-process")
    (new, heard), (old, sounds) = remembered(tmp_path / "again"), remembered(discovered)
    assert same((new.turns[:29], heard[:29]), (old.turns[:29], sounds[:29]))


class Person:
    """A microphone that runs on regardless, and a caregiver who pauses, chooses and undoes."""

    def __init__(self, answers, words):
        self.answers, self.words = answers, words
        self.speech, self.random, self.later = np.zeros(0), np.random.default_rng(0), []
        self.pauses = 1
        self.verdicts = [Signal.CHOOSE, Signal.SKIP, Signal.CHOOSE, Signal.ACCEPT]
        self.undos = [Signal.UNDO]
        self.cue, self.finished = None, False

    def join(self, node):
        self.audio, self.gestures = node.publisher(body.AUDIO), node.publisher(topics.GESTURE)
        node.publisher(body.AUDIO_INFO).publish(topics.audio_info(16_000))
        node.publisher(body.OBJECT).publish(body.OBJECT.type(data="moo"))
        self.hold = body.holder(node)
        node.subscribe(topics.TURN, self.on_turn)
        node.subscribe(topics.STATE, self.on_state)
        node.every(0.025, self.tick)

    def tick(self):
        """A tenth of a second of the room."""
        block = self.random.normal(0, 20, 1600)
        block[: len(self.speech)] += self.speech[:1600]
        self.speech = self.speech[1600:]
        self.audio.publish(body.AUDIO.type(data=block.astype("<i2").tobytes()))
        if self.later and (act := self.later.pop(0)):
            act()

    def on_state(self, state):
        self.finished |= state.stage == Stage.IDLE and self.cue is not None

    def on_turn(self, start):
        self.cue = cue = start.cue
        if cue.kind == TurnKind.BABBLE and self.pauses:
            self.pauses -= 1
            self.later = [lambda: self.hold("tea"), *[None] * 20, lambda: self.hold("")]
        elif cue.kind == TurnKind.BABBLE:
            self.say(self.answers[cue.turn % len(self.answers)], after_s=1.6)
        elif cue.kind == TurnKind.ASK and cue.objects_met and self.undos:
            self.signal(self.undos.pop())
        elif cue.kind == TurnKind.ASK:
            self.later = [None] * 13 + [self.show]
        elif cue.kind == TurnKind.TRY:
            verdict = self.verdicts.pop(0) if self.verdicts else Signal.ACCEPT
            self.later = [None] * 17 + [lambda: self.signal(verdict, choice=cue.tries - 1)]

    def show(self):
        for object_id, word in self.words[self.cue.objects_met :]:
            self.signal(Signal.SHOW, object_id=object_id)
            return self.say(word, after_s=1.5)
        return self.signal(Signal.FINISH)

    def say(self, sound, after_s):
        self.speech = np.pad(to_pcm(sound), (round(after_s * 16_000), 0))

    def signal(self, which, **fields):
        self.gestures.publish(topics.GESTURE.type(turn=self.cue.turn, signal=which, **fields))


def test_a_live_lesson_with_a_pause_a_choice_and_an_undo_is_rebuilt(learnt, tiny, tmp_path, capsys):
    run, bag = tmp_path / "run", tmp_path / "bag"
    settings = {"executive": {"course": {"words": {"echoes": 0}}}}
    nearly = stopping_at(lambda state: state.done >= state.total - 4 > 0)
    with suppress(InterruptedError):
        learn(run, ["bee"], preset=tiny, settings=settings, in_process=True, progress=nearly)
    with Infant(learnt) as infant:
        met = [(word.object_id, word.turn) for word in infant.record.words[1:3]]
        words = [(object_id, *infant.memory.sounds((turn,))) for object_id, turn in met]
    person = Person([sound for _, sound in words], words)
    (graph_file := tmp_path / "graph.yaml").write_text("nodes: {console: {setups: []}}")
    command = "run", "--memory", run, "--bag", bag, "--graph", graph_file, "--namespace", "home"
    with (
        Graph({}, {}, namespace="home", prepare=person.join) as graph,
        elija(*command, environment=graph.environment) as process,
    ):
        graph.node.loop.patience_s = 300
        graph.wait(lambda: person.finished or process.poll() is not None, 0.1)
        if not person.finished:
            pytest.fail(process.stderr.read())
        assert process.wait(60) == 0
    assert not (person.undos or person.pauses or person.verdicts)
    found = messages_in(bag)
    assert "jaw" in found["joint_states"][-1].name and found["object"]
    recorded = sum(len(each.audio.data) for each in found["microphone/audio_stamped"]) / 32_000
    assert recorded > found["heard"][-1].until_s - 0.5, "the stream's start is missing"
    again = tmp_path / "again"
    assert "did as in the recording" in printed(
        capsys, "replay", bag, "--out", again, "--in-process"
    )
    assert same(remembered(again), remembered(run)) and Folder(again).clip("moo").exists()
    printed(capsys, "export", bag, "--out", tmp_path / "files")
    with (tmp_path / "files" / "turns.csv").open(encoding="utf-8-sig") as file:
        void = {
            (row["kind"], row["gesture"]) for row in csv.DictReader(file) if row["counts"] == "0"
        }
    assert void >= {("babble", ""), ("try", "skip")}


def intervals(grid, tier):
    spans = (
        [
            call(grid, f"Get {what} of interval", tier, at)
            for what in ("start time", "end time", "label")
        ]
        for at in range(1, call(grid, "Get number of intervals", tier) + 1)
    )
    return [span for span in spans if span[2]]


def test_praat_reads_the_export_and_its_times_hold_the_sounds(bag, learnt, tmp_path, capsys):
    printed(capsys, "export", bag, "--out", tmp_path)
    with (tmp_path / "turns.csv").open(encoding="utf-8-sig") as file:
        rows = {int(row["turn"]): row for row in csv.DictReader(file) if row["gesture"] != "finish"}
    room, voice = (parselmouth.Sound(str(tmp_path / f"{n}.wav")) for n in ("caregiver", "elija"))
    hers, its = (parselmouth.read(str(tmp_path / f"{n}.TextGrid")) for n in ("caregiver", "elija"))
    assert [each.xmax for each in (voice, hers, its)] == pytest.approx([room.xmax] * 3, abs=1e-4)

    def cut(sound, start_s, end_s):
        rate_hz = sound.sampling_frequency
        return sound.values[0, round(float(start_s) * rate_hz) : round(float(end_s) * rate_hz)]

    record, answers = remembered(learnt)
    assert len(rows) == len(record.turns)
    for turn, answer in zip(record.turns, answers, strict=True):
        row = rows[turn.index]
        assert row["kind"] == turn.kind.name.lower()
        assert row["gesture"] == (turn.signal.name.lower() if turn.signal else "")
        heard = cut(room, row["caregiver_start_s"] or 0, row["caregiver_end_s"] or 0)
        assert np.array_equal(heard, answer.samples)
    last = [turn for turn in record.turns if turn.action >= 0][-1]
    with Infant(learnt) as infant:
        [said] = infant.perform([a.pattern for a in record.actions if a.id == last.action])
        words = set(infant.recipe.words)
    start_s, end_s, word = intervals(its, 2)[-1]
    spoken = cut(voice, start_s, end_s)[:2000]
    assert word == rows[last.index]["word"]
    assert np.array_equal(spoken, quantised(said).samples[:2000])
    assert {label for *_, label in intervals(hers, 1)} >= words
    assert {label for *_, label in intervals(hers, 2)} >= {"show"}


def test_a_word_stays_text_in_the_table_and_the_textgrid(tmp_path):
    rows = [{"caregiver_start_s": 0.25, "word": '=say "né"'}]
    lesson = Lesson(folder=tmp_path, blocks=[16_000], segments=[(4000, 8000)])
    (tmp_path / MICROPHONE).write_bytes(bytes(32_000))
    export.write_caregiver(lesson, rows, tmp_path / "her.wav")
    grid = parselmouth.read(str(tmp_path / "her.TextGrid"))
    assert intervals(grid, 1) == [[0.25, 0.5, '=say "né"']]
    assert table_bytes(rows).decode().splitlines()[1] == '0.2500,"\'=say ""né"""'


def test_nothing_is_overwritten_and_a_mistake_is_named(bag, options, tmp_path, refusal):
    before = {file: file.stat().st_mtime_ns for file in bag.parent.rglob("*")}
    learn = "learn", "--out", tmp_path / "new", *options, "--bag"
    for arguments, error in [
        ((*learn, bag), "never overwritten"),
        (("record", bag), "never overwritten"),
        ((*learn, tmp_path / "new"), "hold the run too"),
        ((*learn, tmp_path / "bag", "--in-process"), "leave out --in-process"),
        (("replay", bag, "--out", bag.with_name("run")), "would be overwritten"),
        (("export", bag, "--out", bag), "would be overwritten"),
        (("replay", bag, "--out", tmp_path, "--set", "synth.scale=0.7"), "only perception and"),
        (("replay", bag, "--out", tmp_path, "--set", "perception.frontend=x"), "'front_end'"),
        (("replay", bag.with_name("run")), "is not a bag"),
        (("replay", tmp_path / "none"), "No such file"),
    ]:
        assert error in refusal(*arguments)
    assert before == {file: file.stat().st_mtime_ns for file in bag.parent.rglob("*")}
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("setup", ["simulated", "robot"])
def test_a_launch_argument_adds_a_recorder_for_which_the_lesson_waits(setup, tmp_path):
    (graph := tmp_path / "g.yaml").write_text("nodes: {face: {remappings: {joint_states: /j}}}")
    given = {"memory": tmp_path / "run", "bag": tmp_path / "bag", "graph": graph}
    plan = plan_launch(setup, {name: str(path) for name, path in given.items()}, tmp_path)
    recorder, executive = (
        json.loads(plan.parameter_files[name].read_text())["/**"]["ros__parameters"]
        for name in ("recorder", "executive")
    )
    assert recorder == {"bag": str(tmp_path / "bag")} and executive["recorded"]
    assert plan.nodes["recorder"].remappings == {"joint_states": "/j"}
