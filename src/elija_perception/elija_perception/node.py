"""Perception's node: it reports on each block of the microphone, and serves the comparisons."""

from __future__ import annotations

from typing import Any

from elija_core.hearing import Perception
from elija_core.sound import MICROPHONE_RATE_HZ
from elija_ros import topics
from elija_ros.base import ElijaNode, run
from elija_ros.conversion import to_message
from elija_ros.services import serve


class PerceptionNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("perception")
        self._ear = self.core("elija_perception.core:Ear")
        self._heard = self.publisher(topics.HEARD)
        self.subscribe(topics.MICROPHONE, self._on_block)
        serve(self, Perception, self._ear)

    def _on_block(self, audio: Any) -> None:
        with self.answering(topics.MICROPHONE, topics.stamp_of(audio)):
            heard = self._ear.feed(topics.sound_of(audio, MICROPHONE_RATE_HZ))
            self._heard.publish(to_message(heard, topics.HEARD.type))


if __name__ == "__main__":
    run(PerceptionNode)
