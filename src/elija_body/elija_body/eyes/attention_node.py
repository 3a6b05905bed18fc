"""Attention's node: from a detector's boxes to the one object that Elija is looking at."""

from __future__ import annotations

import time
from typing import Any

from rclpy.qos import qos_profile_sensor_data

from elija_body import topics as body
from elija_body.eyes.attention import Sighting, VisualAttention
from elija_ros.base import ElijaNode, run


class AttentionNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("attention", essential=False)
        self._attention: VisualAttention = self.core("elija_body.eyes.attention:VisualAttention")
        self._object = self.publisher(body.OBJECT)
        self._label = ""
        topic = body.DETECTIONS
        self.loop.subscribe(topic.type, topic.name, self._on_detections, qos_profile_sensor_data)
        self.every(1, lambda: self._tell(self._attention.watch(time.monotonic())))

    def _on_detections(self, message: Any) -> None:
        sightings = []
        for detection in message.detections:
            if detection.results:
                best = max((each.hypothesis for each in detection.results), key=lambda h: h.score)
                area = detection.bbox.size_x * detection.bbox.size_y
                sightings.append(Sighting(best.class_id, best.score, area))
        self._tell(self._attention.see(sightings, time.monotonic()))

    def _tell(self, label: str) -> None:
        if label != self._label:
            self._label = label
            self._object.publish(body.OBJECT.type(data=label))


if __name__ == "__main__":
    run(AttentionNode)
