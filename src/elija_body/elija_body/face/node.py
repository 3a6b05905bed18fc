"""The face's node: joint states, quickly while Elija speaks and once a second otherwise."""

from __future__ import annotations

import threading

from elija_body import topics as body
from elija_body.face.core import Face
from elija_body.face.timeline import Motion
from elija_ros.base import ElijaNode, run


class FaceNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("face", essential=False)
        self._face: Face = self.core("elija_body.face.core:Face")
        self._joints = self.publisher(body.JOINTS)
        self._moved = threading.Event()
        body.follow_motion(self, self._face, self._on_motion)
        threading.Thread(target=self._keep_time, daemon=True).start()

    def _on_motion(self, _: Motion) -> None:
        self._moved.set()

    def _keep_time(self) -> None:
        while True:
            moving = self._face.moving(self.now_ns())
            self._moved.wait(1 / self._face.settings.rate_hz if moving else 1)
            self._moved.clear()
            self.loop.call_soon(self._publish)

    def _publish(self) -> None:
        now_ns = self.now_ns()
        if pose := self._face.pose(now_ns):
            state = body.JOINTS.type(name=list(pose), position=list(pose.values()))
            state.header.stamp.sec, state.header.stamp.nanosec = divmod(now_ns, 10**9)
            self._joints.publish(state)


if __name__ == "__main__":
    run(FaceNode)
