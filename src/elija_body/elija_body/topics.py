"""The topics that join Elija to a robot's other nodes, and ways of following them."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from audio_common_msgs.msg import AudioData, AudioDataStamped, AudioInfo
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import String
from vision_msgs.msg import Detection2DArray

from elija_body.face.timeline import Motion, Timeline
from elija_core.sound import Sound
from elija_ros import topics
from elija_ros.base import ElijaNode
from elija_ros.conversion import from_message
from elija_ros.topics import Topic

AUDIO = Topic("audio/audio", AudioData, "A microphone's PCM, at any rate, with any channels.")
AUDIO_STAMPED = Topic("audio/audio_stamped", AudioDataStamped, "The same, with stamps.")
AUDIO_INFO = Topic("audio/audio_info", AudioInfo, "Its format.", latched=True)
JOINTS = Topic("joint_states", JointState, "The face's joints, in time with the voice.")
IMAGE = Topic("image", Image, "A camera.")
DETECTIONS = Topic("detections", Detection2DArray, "What a detector finds in each picture.")
OBJECT = Topic("object", String, "The class of the object of attention, or ''.", latched=True)


class Foreign:
    """Follows the first of some topics that has a publisher, with the best QoS that it offers."""

    def __init__(self, node: ElijaNode, callback: Callable[[Any], None], *choices: Topic) -> None:
        self._node = node
        self._callback = callback
        self._choices = choices
        self._made: set[object] = set()
        self._current: object = None

    def look(self) -> None:
        """Call this from the node's loop, whenever a new publisher may have come."""
        for topic in self._choices:
            name = self._node.resolve_topic_name(topic.name)
            if offers := [p.qos_profile for p in self._node.get_publishers_info_by_topic(name)]:
                reliable = all(each.reliability == ReliabilityPolicy.RELIABLE for each in offers)
                kept = all(each.durability == DurabilityPolicy.TRANSIENT_LOCAL for each in offers)
                self._follow(topic, reliable, reliable and kept and topic.latched)
                return

    def _follow(self, topic: Topic, reliable: bool, latched: bool) -> None:
        key = self._current = topic.name, reliable, latched
        if key not in self._made:
            self._made.add(key)
            qos = QoSProfile(
                depth=topic.qos.depth,
                reliability=ReliabilityPolicy["RELIABLE" if reliable else "BEST_EFFORT"],
                durability=DurabilityPolicy["TRANSIENT_LOCAL" if latched else "VOLATILE"],
            )
            self._node.loop.subscribe(topic.type, topic.name, partial(self._on_message, key), qos)

    def _on_message(self, key: object, message: Any) -> None:
        if key == self._current:
            self._callback(message)


def follow_voice(node: ElijaNode, callback: Callable[[Sound, int], None]) -> None:
    """Pass on each utterance with its stamp. The first may arrive before its format does."""
    waiting: list[Any] = []
    rate_hz = 0

    def on_message(message: Any) -> None:
        nonlocal rate_hz
        if isinstance(message, AudioInfo):
            rate_hz = topics.rate_of(message)
        else:
            waiting.append(message)
        while rate_hz and waiting:
            audio = waiting.pop(0)
            callback(topics.sound_of(audio, rate_hz), topics.stamp_of(audio))

    node.subscribe(topics.VOICE_INFO, on_message)
    node.subscribe(topics.VOICE, on_message)


def follow_motion(node: ElijaNode, timeline: Timeline, changed: Callable[[Motion], None]) -> None:
    """Keep a timeline up to date."""

    def on_articulation(message: Any) -> None:
        timeline.motion = from_message(message, Motion)
        changed(timeline.motion)

    def on_playback(message: Any) -> None:
        timeline.playing(message.stamp_ns, message.start_ns)
        if timeline.motion and timeline.motion.stamp_ns == message.stamp_ns:
            changed(timeline.motion)

    node.subscribe(topics.ARTICULATION, on_articulation)
    node.subscribe(topics.PLAYBACK, on_playback)


def clock_offset_ns(node: ElijaNode) -> int:
    """The node's clock less the wall clock, which sound cards and browsers keep.

    It is 0 unless the node has ``use_sim_time``.
    """
    return node.now_ns() - time.time_ns() if node.get_parameter("use_sim_time").value else 0


def holder(node: ElijaNode) -> Callable[[str], None]:
    """A call that makes the lesson wait for a reason, or with an empty one lets it go on."""
    publisher = node.publisher(topics.HOLD)
    last = None

    def hold(reason: str) -> None:
        nonlocal last
        if reason != last:
            last = reason
            publisher.publish(topics.HOLD.type(source=node.get_name(), reason=reason))

    return hold
