"""The live graph on a real sound server, timed by what leaves its loudspeaker. It has no peer."""

from __future__ import annotations

import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice, pairwise, product
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import numpy as np

from benchmarks.live.room import AUDIBLE, Acoustics, VirtualRoom
from benchmarks.live.sound_server import SoundServer
from benchmarks.live.visitor import Page, Visitor
from elija.graph.description import read_graph
from elija.learning import learn
from elija.runs.folders import Folder, NodeSettings
from elija.runs.recipes import first_words, node_settings
from elija.settings import RAISED
from elija_caregiver.core import CaregiverSettings, SimulatedCaregiver
from elija_caregiver.languages import ENGLISH
from elija_core.lesson import Cue, Signal, TurnKind, object_id_of
from elija_core.memory import Action, Association, Change, Turn
from elija_core.motor import MotorPattern
from elija_core.sound import NO_SOUND, Sound
from elija_evaluation.bench import Row
from elija_memory.core import MemorySettings, SqliteMemory
from elija_synth.core import MaedaSynthesiser
from elija_synth.settings import SynthSettings

if TYPE_CHECKING:
    from elija_ros.base import ElijaNode

TEMPLATES = 2000
_WORDS = 20
_IDLE_S = 10
_LATENCY_MS, _FACE_MS, _IDLE_PERCENT = 150, 40, 10


def rows() -> Iterator[Row]:
    words = first_words(ENGLISH)[:_WORDS]
    with tempfile.TemporaryDirectory() as scratch, SoundServer() as server:
        room = VirtualRoom(server, Acoustics(delay_s=0.15))
        with patch.dict(os.environ, server.environment):
            watch = _lesson(_with_templates(Path(scratch)), words, room)
            yield _row(
                "live_latency", f"ms at p95, {TEMPLATES} templates", watch.latency(), _LATENCY_MS
            )
            yield _row("live_face", "ms from the sound at p95", watch.face_lag(), _FACE_MS)
            yield _row("live_idle", "% of a core", watch.idle_percent, _IDLE_PERCENT)
            watch = _lesson(_with_units(Path(scratch, "units")), words, room)
            yield _row("live_latency_units", "ms at p95, by units", watch.latency(), _LATENCY_MS)
            watch = _lesson(_raised(Path(scratch, "raised")), words, room)
            yield _row("live_latency_raised", "ms at p95, raised", watch.latency(), _LATENCY_MS)


def _row(name: str, unit: str, figure: float, limit: float) -> Row:
    return Row(name, figure, limit, "the limit", unit, limit / figure)


def _with_templates(folder: Path) -> NodeSettings:
    """A memory of the caregiver's syllables, each of which is matched against every word."""
    syllables = ["".join(each) for each in product("bdgptkmnlsfw", ("ah", "ee", "oo", "ay", "or"))]
    caregiver = SimulatedCaregiver(CaregiverSettings(words=tuple(syllables)))
    random, rest = np.random.default_rng(0), MaedaSynthesiser(SynthSettings()).motor_space().rest
    actions, turns, clock_s = [], [], 0.0
    for index, syllable in enumerate(islice(cycle(syllables), TEMPLATES)):
        caregiver.respond(Cue(index, TurnKind.ASK, object_id_of(syllable), 0), NO_SOUND)
        air = caregiver.air(clock_s + 5)
        clock_s += air.seconds
        targets = np.tile(rest, (2, 1))
        targets[:, :4] = random.uniform(-0.5, 0.5, (2, 4))
        actions.append(Action(index, "VV", MotorPattern.of(targets, 0.15), (), 0, True))
        said = Sound(air.samples[air.rate_hz // 10 : -air.rate_hz // 3], air.rate_hz)
        turns.append(Turn(index, TurnKind.BABBLE, index, "", said, Signal.NONE, 1))
    ties = tuple(Association(index, index, index, 0, 0) for index in range(TEMPLATES))
    path = str(folder / "templates.sqlite")
    with closing(SqliteMemory(MemorySettings(path=path))) as memory:
        memory.commit(Change(tuple(actions), tuple(turns), ties))
    return {"memory": {"path": path}, "executive": {"course": {"words": {"stage": "imitate"}}}}


def _with_units(path: Path) -> NodeSettings:
    """The default learner, whose work on a word doesn't grow with the caregiver's answers."""
    course = {"sounds": {"rounds": 2, "babbles": 150}, "words": {"echoes": 1}, "naming": None}
    settings = {"executive": {"course": course}}
    learn(
        path, ["elija"], preset="quick", settings=settings, in_process=True, progress=lambda _: None
    )
    return node_settings(Folder(path).read_recipe(), Folder(path))


def _raised(path: Path) -> NodeSettings:
    """What a live lesson starts from."""
    settings = {"executive": {"course": {"naming": None}}}
    learn(
        path, ["elija"], origin=RAISED, settings=settings, in_process=True, progress=lambda _: None
    )
    return node_settings(Folder(path).read_recipe(), Folder(path))


class _Watch:
    """Notes when things happen, by `time.time_ns`."""

    def __init__(self, room: VirtualRoom) -> None:
        self.idle_percent = 0.0
        self._room = room
        self._block_ns = 0
        self._closes_ns: list[int] = []
        self._turns: list[Any] = []
        self._voices: dict[int, float] = {}
        self._motions: list[Any] = []
        self._poses: list[tuple[int, list[float]]] = []

    def join(self, node: ElijaNode) -> None:
        from elija_body import topics as body
        from elija_ros import topics

        def on_block(audio: Any) -> None:
            self._block_ns = topics.stamp_of(audio)

        def on_heard(heard: Any) -> None:
            if heard.segments:
                self._closes_ns.append(self._block_ns)

        def on_voice(voice: Sound, stamp_ns: int) -> None:
            self._voices[stamp_ns] = np.argmax(np.abs(voice.samples) > AUDIBLE) / voice.rate_hz

        node.subscribe(topics.MICROPHONE, on_block)
        node.subscribe(topics.TURN, self._turns.append)
        node.subscribe(topics.HEARD, on_heard)
        node.subscribe(topics.ARTICULATION, self._motions.append)
        node.subscribe(body.JOINTS, lambda at: self._poses.append((time.time_ns(), at.position)))
        body.follow_voice(node, on_voice)

    def latency(self) -> float:
        """From the block that closed the caregiver's word to the first sample of Elija's reply."""
        waits = [
            self._start_ns(reply.stamp_ns) - closes_ns[-1]
            for asked, reply in pairwise(self._turns)
            if asked.cue.kind == TurnKind.ASK and reply.voiced
            if (closes_ns := [ns for ns in self._closes_ns if asked.stamp_ns < ns < reply.stamp_ns])
        ]
        return float(np.percentile(waits, 95)) / 1e6

    def face_lag(self) -> float:
        """How far from its sound each pose arrives. One that is held shows no time."""
        lags = []
        for motion in self._motions:
            frames = np.reshape(motion.trajectory.values, (motion.trajectory.rows, -1)).clip(-1, 1)
            for arrived_ns, pose in self._poses:
                at = np.flatnonzero((frames == np.asarray(pose, np.float32)).all(axis=1))
                elapsed_s = (arrived_ns - self._start_ns(motion.stamp_ns)) / 1e9
                if len(at) == 1 and 0 < at[0] < len(frames) - 1 and -0.5 < elapsed_s < 1.5:
                    lags.append(abs(elapsed_s - at[0] / motion.rate_hz))
        return 1000 * float(np.percentile(lags, 95))

    def _start_ns(self, stamp_ns: int) -> int:
        """The room hears only the first sample that is not silent."""
        heard_ns = next(each for each in self._room.onsets_ns if each > stamp_ns)
        return heard_ns - round(self._voices[stamp_ns] * 1e9)


class _Hurried(Visitor):
    def respond(self, view: dict[str, Any]) -> str | None:
        command = super().respond(view)
        return "skip" if view["phase"] == "try" else command


def _lesson(settings: NodeSettings, words: list[str], room: VirtualRoom) -> _Watch:
    from elija.graph.supervisor import Graph

    watch, lines = _Watch(room), list[str]()
    nodes = read_graph(setup="live")
    settings = settings | {"console": {"words": words, "open_browser": False}}
    with Graph(
        nodes, settings, log=lambda _, line: lines.append(line), prepare=watch.join
    ) as graph:
        graph.wait_until_ready()
        page = Page(re.findall(r"http://\S+", " ".join(lines))[0])
        visitor = _Hurried(SimulatedCaregiver(CaregiverSettings(words=tuple(words))), room, page)
        threading.Thread(target=visitor.teach, daemon=True).start()
        graph.learn(lambda state: None)
        pids = [child.pid for child in graph.children.values()]
        before_s, began = _cpu_seconds(pids), time.monotonic()
        graph.wait(lambda: time.monotonic() > began + _IDLE_S, 0.1)
        watch.idle_percent = 100 * (_cpu_seconds(pids) - before_s) / (time.monotonic() - began)
    return watch


def _cpu_seconds(pids: list[int]) -> float:
    stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(each[11]) + int(each[12]) for each in stats) / os.sysconf("SC_CLK_TCK")
