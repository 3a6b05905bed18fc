"""The synthesiser's node: it renders patterns silently, and speaks them onto the audio topics."""

from __future__ import annotations

from functools import cached_property

from elija_core.motor import BODY_RATE_HZ, MotorPattern, Synthesiser
from elija_core.sound import Floats
from elija_core.voice import Voice
from elija_ros import topics
from elija_ros.base import ElijaNode, run
from elija_ros.conversion import matrix_message
from elija_ros.services import Performer, serve


class SynthNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("synth")
        self._synth: Synthesiser = self.core("elija_synth.core:MaedaSynthesiser")
        self._voice = Voice(self._synth)
        self._rate_hz = 0
        self._audio = self.publisher(topics.VOICE)
        self._data = self.publisher(topics.VOICE_DATA)
        self._info = self.publisher(topics.VOICE_INFO)
        self._articulation = self.publisher(topics.ARTICULATION)
        self.rehearse = self._voice.rehearse
        serve(self, Synthesiser, self._synth)
        serve(self, Performer, self)

    def speak(self, pattern: MotorPattern, stamp_ns: int) -> float:
        utterance = self._voice.speak(pattern)
        sound = utterance.sound
        if sound.rate_hz != self._rate_hz:
            self._rate_hz = sound.rate_hz
            self._info.publish(topics.audio_info(sound.rate_hz))
        self._audio.publish(audio := topics.audio_message(sound, stamp_ns))
        if self._data.get_subscription_count():
            self._data.publish(audio.audio)
        if self._articulation.get_subscription_count():
            self.loop.call_soon(lambda: self._articulate(pattern, utterance.trajectory, stamp_ns))
        return sound.seconds

    def _articulate(self, pattern: MotorPattern, trajectory: Floats, stamp_ns: int) -> None:
        message = topics.ARTICULATION.type(
            stamp_ns=stamp_ns,
            rate_hz=BODY_RATE_HZ,
            names=self._names,
            trajectory=matrix_message(trajectory),
        )
        if len(trajectory) and (outlines := getattr(self._synth, "outlines", None)):
            message.outlines = matrix_message(outlines(pattern).reshape(len(trajectory), -1))
        self._articulation.publish(message)

    @cached_property
    def _names(self) -> list[str]:
        return list(self._synth.motor_space().names)


if __name__ == "__main__":
    run(SynthNode)
