"""The console's node: it shows the caregiver each turn, and publishes her gestures."""

from __future__ import annotations

import os
import webbrowser
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from threading import Thread
from typing import Any

from elija_body import topics as body
from elija_body.face.timeline import Motion, Timeline
from elija_body.intake.channels import levels_db
from elija_console.core import Console
from elija_console.server import ConsoleServer
from elija_core.lesson import Cue, Gesture, State
from elija_core.memory import Memory
from elija_core.motor import MotorPattern
from elija_core.sound import MICROPHONE_RATE_HZ
from elija_ros import topics
from elija_ros.base import ElijaNode, run
from elija_ros.conversion import from_message, to_message
from elija_ros.proxies import proxy
from elija_ros.services import Performer


class ConsoleNode(ElijaNode):
    """Implements the console's `Controls`."""

    def __init__(self) -> None:
        super().__init__("console")
        self.hold = body.holder(self)
        self.hold("")
        self._gestures = self.publisher(topics.GESTURE)
        self._speaker = proxy(self, Performer)
        self._memory = proxy(self, Memory)
        console = self.core("elija_console.core:Console", lesson=self, memory=self._memory)
        self._console: Console = console
        server = ConsoleServer(console, self.loop.call_soon)
        self._server = self.resources.enter_context(closing(server))
        self._timeline = Timeline(console.settings)
        body.follow_motion(self, self._timeline, self._on_motion)
        self._follow(topics.STATE, lambda state: console.on_state(from_message(state, State)))
        self._follow(topics.TURN, lambda turn: console.on_cue(from_message(turn.cue, Cue)))
        self._follow(topics.HOLD, self._on_hold)
        self._follow(body.OBJECT, lambda label: console.on_object(label.data))
        self.subscribe(topics.HEARD, self._on_heard)
        self.subscribe(topics.MICROPHONE, self._on_block)
        self.get_logger().info(f"The caregiver's console is at {server.url}")
        if console.settings.open_browser and _has_screen():
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()

    def gesture(self, gesture: Gesture) -> None:
        self._gestures.publish(to_message(gesture, topics.GESTURE.type))

    def say(self, pattern: MotorPattern) -> None:
        self._speaker.speak(pattern, self.now_ns())

    def _follow(self, topic: topics.Topic, handle: Callable[[Any], None]) -> None:
        self.subscribe(topic, lambda message: self._do(lambda: handle(message)))

    def _do(self, job: Callable[[], None]) -> None:
        """In order, and never while another job is waiting for the memory."""
        self._memory.reset()  # Neither peer keeps anything for the console, so it may restart.
        self._speaker.reset()
        self._server.do(job).add_done_callback(self._complain)

    def _complain(self, done: Future[None]) -> None:
        if error := done.exception():
            self.get_logger().error(str(error))

    def _on_hold(self, hold: Any) -> None:
        if hold.source != self.get_name():
            self._console.on_hold(hold.source, hold.reason)

    def _on_heard(self, heard: Any) -> None:
        self._server.tell("hearing", heard.speaking)
        if heard.segments:
            self._do(self._console.on_answer)
        if self._console.waited_too_long(heard.until_s, heard.speaking):
            self._do(self._console.on_silence)

    def _on_block(self, audio: Any) -> None:
        if self._server.pages and len(audio.audio.data):
            samples = topics.sound_of(audio, MICROPHONE_RATE_HZ).samples
            self._server.tell("level", round(float(levels_db(samples))))

    def _on_motion(self, motion: Motion) -> None:
        start_ns = self._timeline.start_ns(motion) - body.clock_offset_ns(self)
        self._server.tell_motion(motion, start_ns)


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a browser in the terminal."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


if __name__ == "__main__":
    run(ConsoleNode)
