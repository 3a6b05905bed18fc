"""The sound card's node. It speaks audio_common_msgs, as audio_capture and audio_play do."""

from __future__ import annotations

from elija_body import topics as body
from elija_body.audio.core import BLOCK_S, SoundCard
from elija_body.audio.devices import Device
from elija_ros import topics
from elija_ros.base import ElijaNode, run


class AudioNode(ElijaNode):
    """Implements the sound card's `Events`."""

    def __init__(self) -> None:
        super().__init__("audio", essential=False)
        self._plain = self.publisher(body.AUDIO)
        self._stamped = self.publisher(body.AUDIO_STAMPED)
        self._info = self.publisher(body.AUDIO_INFO)
        self._playback = self.publisher(topics.PLAYBACK)
        self._hold = body.holder(self)
        self._hold("the sound card is starting")
        card: SoundCard = self.core("elija_body.audio.core:SoundCard", events=self)
        body.follow_voice(self, card.play)

    def opened(self, microphone: Device) -> None:
        info = topics.audio_info(microphone.rate_hz)
        info.channels = microphone.channels
        info.bitrate *= microphone.channels
        self._info.publish(info)

    def recorded(self, block: bytes) -> None:
        audio = body.AUDIO.type()
        audio.data.frombytes(block)
        self._plain.publish(audio)
        if self._stamped.get_subscription_count():
            stamped = body.AUDIO_STAMPED.type(audio=audio)
            began_ns = self.now_ns() - round(BLOCK_S * 1e9)
            stamped.header.stamp.sec, stamped.header.stamp.nanosec = divmod(began_ns, 10**9)
            self._stamped.publish(stamped)

    def playing(self, stamp_ns: int, start_ns: int) -> None:
        start_ns += body.clock_offset_ns(self)
        self._playback.publish(topics.PLAYBACK.type(stamp_ns=stamp_ns, start_ns=start_ns))

    def glitch(self, kind: str) -> None:
        self.health.count(kind, "a little sound was lost")

    def trouble(self, reason: str) -> None:
        self._hold(reason)
        if reason:
            self.get_logger().warning(reason)


if __name__ == "__main__":
    run(AudioNode)
