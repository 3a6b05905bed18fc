"""Every topic of the graph, and sound as the audio topics carry it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from audio_common_msgs.msg import AudioData, AudioDataStamped, AudioInfo
from elija_msgs import msg
from numpy.typing import NDArray
from rclpy.qos import DurabilityPolicy, QoSProfile

from elija_core.pcm import from_pcm, to_pcm
from elija_core.sound import Sound
from elija_ros.conversion import checked_rate


@dataclass(frozen=True)
class Topic:
    """A reliable topic. Its name is relative to the graph's namespace."""

    name: str
    type: Any
    about: str
    latched: bool = False
    """Whether a late subscriber gets each publisher's last message."""

    @property
    def qos(self) -> QoSProfile:
        kept = DurabilityPolicy.TRANSIENT_LOCAL if self.latched else DurabilityPolicy.VOLATILE
        return QoSProfile(depth=200, durability=kept)

    @property
    def publisher_qos(self) -> QoSProfile:
        qos = self.qos
        qos.depth = 1 if self.latched else qos.depth
        return qos


PRESENCE = Topic("presence", msg.Presence, "Each node announces itself.", latched=True)
STATE = Topic("state", msg.State, "The executive's progress, up to 20 a second.", latched=True)
TURN = Topic("turn", msg.TurnStart, "The executive begins a turn.", latched=True)
LISTENING = Topic("listening", msg.Listening, "The executive waits for the microphone.")
GESTURE = Topic("gesture", msg.Gesture, "The caregiver shows an object or gives a verdict.")
VOICE = Topic("voice/audio_stamped", AudioDataStamped, "Elija's voice: an utterance a message.")
VOICE_DATA = Topic("voice/audio", AudioData, "The same, unstamped, for `audio_play`.")
VOICE_INFO = Topic("voice/audio_info", AudioInfo, "The voice's format.", latched=True)
ARTICULATION = Topic("articulation", msg.Articulation, "The joints' paths in each utterance.")
MICROPHONE = Topic("microphone/audio_stamped", AudioDataStamped, "The room: 16 kHz mono S16LE.")
MICROPHONE_INFO = Topic("microphone/audio_info", AudioInfo, "That format.", latched=True)
HEARD = Topic("heard", msg.Heard, "Perception's report on each block, with any segments.")
HOLD = Topic("hold", msg.Hold, "A node asks the lesson to wait.", latched=True)
PLAYBACK = Topic("playback", msg.Playback, "When each utterance reaches the loudspeaker.")
FAULTS = Topic("faults", msg.Fault, "A node could not use a message, and says why.")
REWARDS = Topic("rewards", msg.Scores, "Each batch of scores that the reward gives.")
READINGS = Topic("readings", msg.Listening, "The executive reads the microphone's clock.")
RECORDED = Topic("recorded", msg.TurnStart, "A recorder's receipt for a turn.", latched=True)


def audio_message(sound: Sound, stamp_ns: int) -> Any:
    """The sound as an ``AudioDataStamped`` in S16LE."""
    message = AudioDataStamped()
    message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp_ns, 10**9)
    message.audio.data.frombytes(to_pcm(sound).tobytes())
    return message


def audio_info(rate_hz: int) -> Any:
    """The ``AudioInfo`` of what `audio_message` makes."""
    return AudioInfo(
        channels=1,
        sample_rate=rate_hz,
        sample_format="S16LE",
        bitrate=16 * rate_hz,
        coding_format="wave",
    )


def rate_of(info: Any) -> int:
    """The rate in an ``AudioInfo``, which must describe what `audio_message` makes."""
    if (info.channels, info.sample_format) != (1, "S16LE"):
        raise ValueError(
            f"the audio is {info.channels} channels of {info.sample_format!r}; expected mono S16LE"
        )
    return checked_rate(info.sample_rate)


def pcm_of(message: Any) -> NDArray[np.int16]:
    """The samples in an ``AudioDataStamped`` of mono S16LE."""
    if len(data := message.audio.data) % 2:
        raise ValueError(f"{len(data)} bytes of audio are not a whole number of 16-bit samples")
    return np.frombuffer(data, "<i2")


def sound_of(message: Any, rate_hz: int) -> Sound:
    return from_pcm(pcm_of(message), rate_hz)


def stamp_of(message: Any) -> int:
    """The stamp in a message's header, in nanoseconds."""
    return int(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec)
