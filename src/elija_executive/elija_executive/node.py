"""The executive's node. A lesson is a ROS goal, and resumes from memory if a peer restarts."""

from __future__ import annotations

from elija_core.hearing import Perception
from elija_core.lesson import NotReadyError
from elija_core.memory import Memory
from elija_core.motor import Synthesiser
from elija_core.reward import Reward
from elija_ros.base import ElijaNode, run
from elija_ros.lessons import LessonServer
from elija_ros.outcomes import Restarted
from elija_ros.proxies import Proxy
from elija_ros.room import RosRoom


class ExecutiveNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("executive")
        autostart = self.option("autostart", False, "Run the course without waiting for a goal.")
        self._recorded = self.option("recorded", False, "Begin only when a recorder is there.")
        self._core_class = self.core_class("elija_executive.core:Executive")
        self._settings = self.settings(self._core_class.Settings)
        self._peers = {
            "synth": Proxy(self, Synthesiser),
            "perception": Proxy(self, Perception),
            "reward": Proxy(self, Reward, unawaited="habituate"),
            "memory": Proxy(self, Memory, unawaited="commit"),
        }
        self._room = RosRoom(self)
        self._lessons = LessonServer(self, self._learn)
        if autostart:
            self._lessons.start()

    def _learn(self) -> None:
        while True:
            self.loop.wait(self._is_ready, every_s=0.05)
            self._reset()
            try:
                with self.interruptible():
                    self._core_class(
                        self._settings, **self._peers, room=self._room, report=self._lessons.report
                    ).learn()
                    self._peers["memory"].settle()
                return
            except NotReadyError:
                self._peers["memory"].settle()
                raise
            except Restarted as cause:
                self.get_logger().warning(f"{cause}; going on from the last finished turn")
            finally:
                self._reset()

    def _reset(self) -> None:
        self._room.reset()
        for peer in self._peers.values():
            peer.reset()

    def _is_ready(self) -> bool:
        missing = [name for name, peer in self._peers.items() if not peer.is_ready()]
        missing += [] if self._room.has_microphone() else ["a microphone"]
        missing += ["a recorder"] if self._recorded and not self._room.recorders() else []
        self.health.waiting_for = missing or self.presence.strangers()
        return not self.health.waiting_for


if __name__ == "__main__":
    run(ExecutiveNode)
