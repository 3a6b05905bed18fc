"""Whole lessons in real time: through a sound server, and on a robot's own topics."""

import json
import signal
import time
from contextlib import suppress

import numpy as np
import pytest
from scipy.signal import correlate

from benchmarks.live.lesson import started, through_the_room
from benchmarks.live.room import Acoustics
from benchmarks.live.visitor import Page
from elija import learn
from elija.infant import Infant
from elija.settings import config_dir
from elija_caregiver.core import CaregiverSettings, SimulatedCaregiver
from elija_core.audio_files import resample
from elija_core.lesson import Cue, Signal, Stage, TurnKind, object_id_of
from elija_core.pcm import to_pcm
from elija_core.sound import NO_SOUND

pytest.importorskip("rclpy")

WORDS = ["bee", "moo", "eye", "more", "tea"]
BABBLES, LIVE_BABBLES = 200, 8
ZEBRA = "zebra, Equus quagga"


class Enough(Exception):
    pass


def stop_near_the_end(state):
    if state.stage == Stage.BABBLE and state.done >= state.total - LIVE_BABBLES > 0:
        raise Enough


@pytest.fixture
def babbled(tiny, tmp_path):
    """A run that has all but finished babbling, to a lenient caregiver."""
    course = {
        "sounds": {"babbles": BABBLES // 2},
        "words": {"echoes": 0, "tries": 2},
        "naming": None,
    }
    settings = {"executive": {"course": course}, "caregiver": {"strictness": 0.15}}
    with suppress(Enough):
        learn(
            tmp_path / "run",
            WORDS,
            preset=tiny,
            settings=settings,
            in_process=True,
            progress=stop_near_the_end,
        )
    return tmp_path / "run"


def likeness(voice, heard):
    """Of waveforms, at the best lag. This room's echo has over 0.9."""
    return correlate(heard, voice).max() / np.linalg.norm(voice) / np.linalg.norm(heard)


def test_a_saved_memory_goes_on_by_sound_and_learns_words(babbled):
    with Infant(babbled) as infant:
        before = len(infant.record.turns)
    slack = ["--set", "audio.buffer_s=0.2", "--set", "intake.longest_delay_s=1.2"]
    through_the_room(babbled, slack, Acoustics(delay_s=0.4))

    summary = json.loads((babbled / "summary.json").read_text())
    assert summary["words_taught"] == len(WORDS) and summary["words_accepted"] >= 2
    with Infant(babbled) as infant:
        turns = [turn for turn in infant.record.turns[before:] if turn.kind == TurnKind.BABBLE]
        voices = infant.perform([infant.record.actions[turn.action].pattern for turn in turns])
        answers = infant.memory.sounds(tuple(turn.index for turn in turns))
    pairs = [
        (voice, answer) for voice, answer in zip(voices, answers, strict=True) if answer.seconds
    ]
    assert len(turns) == LIVE_BABBLES and len(pairs) >= 2
    for voice, answer in pairs:
        assert likeness(resample(voice, 16_000).samples, answer.samples) < 0.7


class Robot:
    """Best-effort 48 kHz stereo with no stamps, a flickering detector, a loudspeaker and a head."""

    def join(self, node):
        from rclpy.qos import qos_profile_sensor_data

        from elija_body import topics as body
        from elija_ros import topics

        self.body, self.random = body, np.random.default_rng(0)
        self.audio, self.info, self.detections = (
            node.create_publisher(topic.type, topic.name, qos_profile_sensor_data)
            for topic in (body.AUDIO, body.AUDIO_INFO, body.DETECTIONS)
        )
        self.coding, self.in_view, self.plugged, self.speech = "", "", True, np.zeros(0)
        self.voices, self.poses, self.view = [], [], {}
        node.subscribe(topics.VOICE_DATA, lambda voice: self.voices.append(voice.data.tobytes()))
        node.subscribe(body.JOINTS, self.poses.append)
        node.every(0.05, self.tick)

    def tick(self):
        from vision_msgs.msg import Detection2D, ObjectHypothesisWithPose

        frames = self.random.normal(0, 30, (2400, 2))
        frames[: len(self.speech), 1] += self.speech[:2400]
        self.speech = self.speech[2400:]
        if self.plugged:
            self.audio.publish(self.body.AUDIO.type(data=frames.astype("<i2").tobytes()))
        if self.coding:
            info = {"channels": 2, "sample_rate": 48_000, "sample_format": "S16LE"}
            self.info.publish(self.body.AUDIO_INFO.type(coding_format=self.coding, **info))
        found = []
        for label, score in ((self.in_view, 0.9 * (self.random.random() < 0.85)), ("vase", 0.2)):
            result = ObjectHypothesisWithPose()
            result.hypothesis.class_id, result.hypothesis.score = label, float(score)
            found.append(Detection2D(results=[result]))
        self.detections.publish(self.body.DETECTIONS.type(detections=found))

    def until(self, done):
        deadline = time.monotonic() + 90

        def arrived():
            while not self.page.views.empty():
                self.view = self.page.views.get()
            assert time.monotonic() < deadline, self.view
            return self.view and done(self.view)

        self.graph.wait(arrived, 0.02)

    def press(self, command):
        self.until(lambda view: command in view["commands"] and self.page.send(command))

    def say(self, word):
        her = SimulatedCaregiver(CaregiverSettings(words=(word,)))
        her.respond(Cue(0, TurnKind.ASK, "", 0), NO_SOUND)
        self.speech = to_pcm(resample(her.air(5), 48_000))

    def teach(self, word):
        """Press speak and say it, again if a busy machine has made Elija miss it."""

        def tried(view):
            if view["phase"] == "listen" and not len(self.speech):
                self.say(word)
            for command in {"speak", "resume"} & {*view["commands"]}:
                self.page.send(command)
            return view["phase"] == "try"

        self.until(tried)


def test_on_a_robot_a_word_is_tied_to_what_is_seen_and_said_on_sight(babbled):
    from elija.graph.supervisor import Graph

    learn(babbled, in_process=True, progress=lambda state: None)
    robot = Robot()
    run = ["run", "--memory", babbled, "--graph", config_dir() / "head.yaml"]
    with (
        Graph({}, {}, namespace="robot", prepare=robot.join) as robot.graph,
        started([*run, "--namespace", "robot"], robot.graph.environment) as (elija, url),
    ):
        robot.page = Page(url)
        robot.until(lambda view: "audio_info" in str(view["troubles"]))
        robot.coding = "mp3"
        robot.until(lambda view: "format:=wave" in str(view["troubles"]))
        robot.coding, robot.in_view = "wave", ZEBRA
        robot.until(lambda view: view["seen"] == ZEBRA and view["phase"] == "ask")

        # The microphone goes in the middle of a turn, and the turn is taken again.
        robot.press("speak")
        robot.plugged = False
        robot.until(lambda view: "no sound" in str(view["troubles"]))
        robot.plugged = True
        robot.teach("zebra")

        robot.press("skip")
        robot.until(lambda view: view["phase"] == "ask")
        robot.press("undo")
        robot.press("accept")
        robot.in_view = ""
        robot.until(lambda view: view["phase"] == "ask" and not view["seen"])
        tries, robot.in_view = len(robot.voices), ZEBRA
        robot.until(lambda view: len(robot.voices) > tries)
        elija.send_signal(signal.SIGINT)
        assert elija.wait(120) == 0

    with Infant(babbled) as infant:
        assert robot.voices[-1] == to_pcm(infant.say(ZEBRA)).tobytes()
        turns = [turn for turn in infant.record.turns if turn.object_id == object_id_of(ZEBRA)]
    assert [turn.signal for turn in turns] == [Signal.SHOW, Signal.ACCEPT]
    assert (babbled / "words" / f"{ZEBRA}.wav").exists()
    assert "lower_lip" in robot.poses[-1].name and len({p.position[0] for p in robot.poses}) > 2
