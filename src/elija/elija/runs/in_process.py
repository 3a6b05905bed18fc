"""The cores wired together in one process, with no ROS."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any

from elija.graph.description import NodeSpec
from elija.runs.folders import NodeSettings
from elija.settings import validated
from elija_core.hearing import Heard, Listener
from elija_core.lesson import Caregiver, Cue, Gesture, Signal, State
from elija_core.motor import MotorPattern
from elija_core.pcm import quantised
from elija_core.plugins import load_class
from elija_core.sound import NO_SOUND
from elija_core.voice import Voice


class LocalRoom:
    """A ``Room`` in which Elija's voice goes to a simulated caregiver, and the answer to its ear.

    Both are rounded to 16 bits, as on the audio topics, so that either binding learns the same.
    """

    def __init__(self, voice: Voice, caregiver: Caregiver, listener: Listener) -> None:
        self._voice = voice
        self._caregiver = caregiver
        self._listener = listener
        self._now_s = 0.0
        self._gesture = Gesture(-1, Signal.NONE, "")

    def rehearse(self, patterns: Sequence[MotorPattern]) -> None:
        self._voice.rehearse(patterns)

    def begin(self, cue: Cue, pattern: MotorPattern | None) -> float:
        sound = NO_SOUND if pattern is None else self._voice.speak(pattern).sound
        self._gesture = self._caregiver.respond(cue, quantised(sound))
        return self._now_s + sound.seconds

    def gesture(self) -> Gesture:
        return self._gesture

    def now(self) -> float:
        return self._now_s

    def listen(self, until_s: float) -> Heard:
        heard = self._listener.feed(quantised(self._caregiver.air(until_s)))
        self._now_s = heard.until_s
        return heard


class Cores(ExitStack):
    """Builds cores by their node's name, and on exit closes those that hold something."""

    def __init__(self, cores: Mapping[str, str], settings: NodeSettings) -> None:
        super().__init__()
        self._cores = cores
        self._settings = settings

    def build(self, node: str, **peers: Any) -> Any:
        name = self._cores[node]
        core = load_class(name)(validated(node, name, self._settings[node]), **peers)
        return self.enter_context(closing(core)) if hasattr(core, "close") else core

    def peers(self, synth: Any) -> dict[str, Any]:
        """The executive's peers, by their nodes' names."""
        senses = {"synth": synth, "perception": self.build("perception")}
        return senses | {"reward": self.build("reward", **senses), "memory": self.build("memory")}

    def executive(
        self,
        synth: Any,
        caregiver: Caregiver | None = None,
        report: Callable[[State], None] = lambda state: None,
    ) -> Any:
        """The executive, with all its peers. Without a caregiver it can't take turns."""
        peers = self.peers(synth)
        room = caregiver and LocalRoom(Voice(synth), caregiver, peers["perception"])
        return self.build("executive", **peers, room=room, report=report)

    def learn(self, report: Callable[[State], None]) -> None:
        """Run or resume the course, then close the cores."""
        with self:
            self.executive(self.build("synth"), self.build("caregiver"), report).learn()


def learn(
    nodes: Mapping[str, NodeSpec], settings: NodeSettings, report: Callable[[State], None]
) -> None:
    """The counterpart of the graph's ``learn``."""
    Cores({name: node.core for name, node in nodes.items()}, settings).learn(report)
