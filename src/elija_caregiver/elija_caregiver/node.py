"""The simulated caregiver's node. It hears the voice topic, and feeds the microphone's."""

from __future__ import annotations

from typing import Any

from elija_core.lesson import Caregiver, Cue, TurnKind
from elija_core.sound import MICROPHONE_RATE_HZ, NO_SOUND
from elija_ros import topics
from elija_ros.base import ElijaNode, run
from elija_ros.conversion import from_message, to_message

_LONGEST_BLOCK_S = 600.0


class CaregiverNode(ElijaNode):
    """Topics arrive in no set order, so it acts when it has all that bears one turn's stamp.

    A message is checked before it is kept, so that a malformed one displaces nothing.
    """

    def __init__(self) -> None:
        super().__init__("caregiver")
        self._caregiver: Caregiver = self.core("elija_caregiver.core:SimulatedCaregiver")
        self._rate_hz = 0
        self._turn: Any = None
        self._voice: Any = None
        self._listening: Any = None
        self._answered_ns: int | None = None
        self._samples = 0
        self._gestures = self.publisher(topics.GESTURE)
        self._microphone = self.publisher(topics.MICROPHONE)
        self.publisher(topics.MICROPHONE_INFO).publish(topics.audio_info(MICROPHONE_RATE_HZ))
        self.subscribe(topics.VOICE_INFO, self._on_info)
        self.subscribe(topics.TURN, self._on_turn)
        self.subscribe(topics.VOICE, self._on_voice)
        self.subscribe(topics.LISTENING, self._on_listening)

    def _on_info(self, info: Any) -> None:
        self._rate_hz = topics.rate_of(info)
        self._respond()

    def _on_turn(self, turn: Any) -> None:
        with self.answering(topics.TURN, turn.stamp_ns):
            from_message(turn.cue, Cue)
            self._turn = turn
            self._respond()

    def _on_voice(self, voice: Any) -> None:
        with self.answering(topics.VOICE, topics.stamp_of(voice)):
            topics.pcm_of(voice)
            self._voice = voice
            self._respond()

    def _on_listening(self, listening: Any) -> None:
        with self.answering(topics.LISTENING, listening.stamp_ns):
            if not abs(listening.until_s - listening.from_s) <= _LONGEST_BLOCK_S:
                raise ValueError(
                    f"the caregiver's longest block of audio is {_LONGEST_BLOCK_S:g} s"
                )
            if not listening.from_s >= 0:
                raise ValueError(f"from_s is {listening.from_s:g}; the clock starts at 0")
            self._listening = listening
            self._fill_air()

    def _respond(self) -> None:
        turn, voice = self._turn, self._voice
        if not turn or (turn.voiced and not (self._rate_hz and voice and _in_turn(voice, turn))):
            return
        self._turn = None
        with self.answering(topics.TURN, turn.stamp_ns):
            cue = from_message(turn.cue, Cue)
            heard = topics.sound_of(voice, self._rate_hz) if turn.voiced else NO_SOUND
            gesture = self._caregiver.respond(cue, heard)
            self._answered_ns = turn.stamp_ns
            if cue.kind in (TurnKind.ASK, TurnKind.TRY):
                self._gestures.publish(to_message(gesture, topics.GESTURE.type))
            self._fill_air()

    def _fill_air(self) -> None:
        listening = self._listening
        if not listening or listening.stamp_ns != self._answered_ns:
            return
        self._listening = None
        # This clock and perception's differ only if one of the two nodes has restarted.
        ahead = self._samples - round(listening.from_s * MICROPHONE_RATE_HZ)
        block = self._caregiver.air(listening.until_s + ahead / MICROPHONE_RATE_HZ)
        self._samples += len(block.samples)
        self._microphone.publish(topics.audio_message(block, listening.stamp_ns))


def _in_turn(audio: Any, turn: Any) -> bool:
    return bool(topics.stamp_of(audio) == turn.stamp_ns)


if __name__ == "__main__":
    run(CaregiverNode)
