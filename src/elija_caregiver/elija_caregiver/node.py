"""The simulated caregiver's node. She hears the voice topic, and feeds the microphone's."""

from __future__ import annotations

from typing import Any

from elija_core.lesson import Caregiver, Cue, TurnKind
from elija_core.sound import MICROPHONE_RATE_HZ, NO_SOUND
from elija_ros import topics
from elija_ros.base import ElijaNode, run
from elija_ros.conversion import from_message, to_message

_LONGEST_BLOCK_S = 600.0


class CaregiverNode(ElijaNode):
    """Topics arrive in no set order, so she acts when she has all that bears one turn's stamp."""

    def __init__(self) -> None:
        super().__init__("caregiver")
        self._caregiver: Caregiver = self.core("elija_caregiver.core:SimulatedCaregiver")
        self._latest: dict[topics.Topic, Any] = {}
        self._answered_ns: int | None = None
        self._samples = 0
        self._gestures = self.publisher(topics.GESTURE)
        self._microphone = self.publisher(topics.MICROPHONE)
        self.publisher(topics.MICROPHONE_INFO).publish(topics.audio_info(MICROPHONE_RATE_HZ))
        for topic in (topics.VOICE_INFO, topics.TURN, topics.VOICE, topics.LISTENING):
            self._follow(topic)

    def _follow(self, topic: topics.Topic) -> None:
        def on_message(message: Any) -> None:
            self._latest[topic] = message
            self._respond()
            self._fill_air()

        self.subscribe(topic, on_message)

    def _respond(self) -> None:
        turn, voice, info = map(self._latest.get, (topics.TURN, topics.VOICE, topics.VOICE_INFO))
        if not turn or (turn.voiced and not (voice and info and _in_turn(voice, turn))):
            return
        del self._latest[topics.TURN]
        with self.answering(topics.TURN, turn.stamp_ns):
            cue = from_message(turn.cue, Cue)
            heard = topics.sound_of(voice, info.sample_rate) if turn.voiced and info else NO_SOUND
            gesture = self._caregiver.respond(cue, heard)
            self._answered_ns = turn.stamp_ns
            if cue.kind in (TurnKind.ASK, TurnKind.TRY):
                self._gestures.publish(to_message(gesture, topics.GESTURE.type))

    def _fill_air(self) -> None:
        listening = self._latest.get(topics.LISTENING)
        if not listening or listening.stamp_ns != self._answered_ns:
            return
        del self._latest[topics.LISTENING]
        with self.answering(topics.LISTENING, listening.stamp_ns):
            if not listening.until_s - listening.from_s <= _LONGEST_BLOCK_S:
                raise ValueError(f"the longest that she fills at once is {_LONGEST_BLOCK_S:g} s")
            # Her clock and the ear's differ only if one of the two nodes has restarted.
            ahead = self._samples - round(listening.from_s * MICROPHONE_RATE_HZ)
            block = self._caregiver.air(listening.until_s + ahead / MICROPHONE_RATE_HZ)
            self._samples += len(block.samples)
            self._microphone.publish(topics.audio_message(block, listening.stamp_ns))


def _in_turn(audio: Any, turn: Any) -> bool:
    return bool(topics.stamp_of(audio) == turn.stamp_ns)


if __name__ == "__main__":
    run(CaregiverNode)
