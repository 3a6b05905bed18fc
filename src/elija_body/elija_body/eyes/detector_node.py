"""The detector's node. It looks at a camera's newest image, or at a folder's pictures in turn."""

from __future__ import annotations

import time
from functools import cache
from pathlib import Path
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from vision_msgs.msg import Detection2D, ObjectHypothesisWithPose

from elija_body import topics as body
from elija_body.eyes.detector import Box, Detector, picture_from, read_picture
from elija_ros.base import ElijaNode, run

_GLANCE_S = 0.25


class DetectorNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("detector", essential=False)
        self._detector: Detector = self.core("elija_body.eyes.detector:Detector")
        self._detections = self.publisher(body.DETECTIONS)
        if self._detector.pictures:
            self._began_at = time.monotonic()
            self._boxes_in = cache(self._detect_in)
            self.every(_GLANCE_S, self._glance)
        else:
            newest = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
            self.loop.subscribe(body.IMAGE.type, body.IMAGE.name, self._on_image, newest)

    def _on_image(self, image: Any) -> None:
        data = image.data.tobytes()
        picture = picture_from(data, image.encoding, image.width, image.height, image.step)
        self._publish(self._detector.detect(picture), image.header)

    def _glance(self) -> None:
        pictures = self._detector.pictures
        place = int((time.monotonic() - self._began_at) / self._detector.settings.picture_s)
        header = body.IMAGE.type().header
        header.stamp = self.get_clock().now().to_msg()
        self._publish(self._boxes_in(pictures[place % len(pictures)]), header)

    def _detect_in(self, path: Path) -> list[Box]:
        try:
            return self._detector.detect(read_picture(path))
        except OSError as error:
            self.get_logger().warning(f"{path} is left out: {error}")
            return []

    def _publish(self, boxes: list[Box], header: Any) -> None:
        found = []
        for box in boxes:
            result = ObjectHypothesisWithPose()
            result.hypothesis.class_id, result.hypothesis.score = box.label, box.score
            found.append(detection := Detection2D(header=header, results=[result]))
            detection.bbox.center.position.x, detection.bbox.center.position.y = box.centre
            detection.bbox.size_x, detection.bbox.size_y = box.size
        self._detections.publish(body.DETECTIONS.type(header=header, detections=found))


if __name__ == "__main__":
    run(DetectorNode)
