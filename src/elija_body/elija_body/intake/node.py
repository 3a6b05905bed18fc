"""The intake's node: it stands between any microphone's topics and perception."""

from __future__ import annotations

import time
from typing import Any

from elija_body import topics as body
from elija_body.intake.core import INFO_WAIT_S, Intake
from elija_body.intake.formats import Format
from elija_core.sound import MICROPHONE_RATE_HZ
from elija_ros import topics
from elija_ros.base import ElijaNode, run

_WATCH_S = 0.5
_RECORDER_WAIT_S = 20.0
_SILENT_START_S = INFO_WAIT_S + 2


class IntakeNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("intake", essential=False)
        recorded = self.option("recorded", False, "Pass on no sound until a recorder hears it too.")
        self._recorder_due = time.monotonic() + _RECORDER_WAIT_S if recorded else 0.0
        self._intake: Intake = self.core("elija_body.intake.core:Intake")
        self._microphone = self.publisher(topics.MICROPHONE)
        self.publisher(topics.MICROPHONE_INFO).publish(topics.audio_info(MICROPHONE_RATE_HZ))
        self._hold = body.holder(self)
        self._info = body.Foreign(self, self._on_info, body.AUDIO_INFO)
        self._audio = body.Foreign(self, self._on_audio, body.AUDIO, body.AUDIO_STAMPED)
        self._logged, self._log_from = "", time.monotonic() + _SILENT_START_S
        body.follow_voice(self, lambda voice, _: self._intake.speak(voice))
        self._watch()
        self.every(_WATCH_S, self._watch)

    def _watch(self) -> None:
        self.loop.drain()  # What has arrived while this node was kept waiting is no gap.
        self._intake.watch()
        trouble = self._intake.trouble
        self._hold(trouble)
        self._info.look()
        if trouble:
            self._audio.look()
            self.health.count("microphone", trouble)
        if trouble != self._logged and time.monotonic() > self._log_from:
            self._logged = trouble
            self.get_logger().warning(trouble or "the microphone can be heard")

    def _on_info(self, info: Any) -> None:
        sample_format = info.sample_format or "S16LE"
        self._intake.describe(
            Format(info.sample_rate, info.channels, sample_format, info.coding_format)
        )

    def _on_audio(self, message: Any) -> None:
        block = self._intake.feed(getattr(message, "audio", message).data.tobytes())
        self._hold(self._intake.trouble)
        if len(block.samples) and not self._awaits_recorder():
            self._microphone.publish(topics.audio_message(block, self.now_ns()))

    def _awaits_recorder(self) -> bool:
        """Perception measures the room in the stream's first seconds, so a replay needs those."""
        if time.monotonic() < self._recorder_due:
            known = self.get_subscriptions_info_by_topic(self._microphone.topic_name)
            matched = self._microphone.get_subscription_count() >= len(known)
            if not (matched and any(each.node_name == "recorder" for each in known)):
                return True
        self._recorder_due = 0.0
        return False


if __name__ == "__main__":
    run(IntakeNode)
