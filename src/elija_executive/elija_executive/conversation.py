"""Taking turns with the caregiver."""

from __future__ import annotations

from collections.abc import Sequence

from elija_core.hearing import Segment
from elija_core.lesson import Cue, Room, Signal, TurnKind
from elija_core.memory import NO_ACTION, Action, Turn
from elija_core.sound import NO_SOUND, Sound
from elija_executive.mind import Mind

SETTLING_S = 2.0
"""The quiet in which the ear first measures the room."""
_WORD_WAIT_S = 8.0
"""How long a person may take to name what she shows."""
_CLOSING_STEP_S = 0.5


class Conversation:
    """Each call is one turn. Its caller commits the turn before it takes another."""

    def __init__(self, mind: Mind, room: Room | None, window_s: float) -> None:
        self._mind = mind
        self._given_room = room
        self._window_s = window_s
        self._now_s: float | None = None

    def rehearse(self, actions: Sequence[Action]) -> None:
        """These are the next to be said."""
        self._room.rehearse([action.pattern for action in actions])

    def babble(self, action: Action) -> Turn:
        """Say it, and listen for an answer."""
        started_s, silent_s = self._begin(TurnKind.BABBLE, "", action)
        heard = self._answer(silent_s, self._window_s)
        return self._turn(TurnKind.BABBLE, action, "", heard, Signal.NONE, started_s)

    def ask(self, object_id: str = "") -> Turn:
        """Hear her name this object again, or a new one.

        A turn with ``FINISH`` is not committed, so that she can come back with more objects.
        """
        started_s, silent_s = self._begin(TurnKind.ASK, object_id, None)
        gesture = self._room.gesture()
        shown = gesture.signal == Signal.SHOW
        heard = self._answer(silent_s, _WORD_WAIT_S) if shown else NO_SOUND
        return self._turn(TurnKind.ASK, None, gesture.object_id, heard, gesture.signal, started_s)

    def attempt(self, action: Action, object_id: str) -> Turn:
        """Say it as the object's name, and get her verdict."""
        started_s, silent_s = self._begin(TurnKind.TRY, object_id, action)
        signal = self._room.gesture().signal
        self._wait(silent_s + _CLOSING_STEP_S)
        return self._turn(TurnKind.TRY, action, object_id, NO_SOUND, signal, started_s)

    @property
    def _room(self) -> Room:
        if self._given_room is None:
            raise ValueError("Elija has no caregiver to take turns with")
        return self._given_room

    def _begin(self, kind: TurnKind, object_id: str, action: Action | None) -> tuple[float, float]:
        """When the turn starts, and when Elija's voice has died away."""
        index, met = len(self._mind.turns), len(self._mind.words)
        if self._now_s is None:
            self._wait(self._room.begin(Cue(index, TurnKind.QUIET, "", met), None) + SETTLING_S)
        pattern = action.pattern if action else None
        return self._now_s or 0, self._room.begin(Cue(index, kind, object_id, met), pattern)

    def _wait(self, until_s: float) -> None:
        while self._now_s is None or self._now_s < until_s - 1e-6:
            self._now_s = self._room.listen(until_s).until_s

    def _answer(self, silent_s: float, window_s: float) -> Sound:
        """The first thing that she begins to say after Elija's voice and within the window."""
        until_s = silent_s + window_s
        while True:
            heard = self._room.listen(until_s)
            self._now_s = heard.until_s
            answers: list[Segment] = [each for each in heard.segments if each.start_s >= silent_s]
            if answers:
                return answers[0].sound
            if heard.until_s >= until_s - 1e-6:
                if not heard.speaking:
                    return NO_SOUND
                until_s = heard.until_s + _CLOSING_STEP_S

    def _turn(
        self,
        kind: TurnKind,
        action: Action | None,
        object_id: str,
        heard: Sound,
        signal: Signal,
        started_s: float,
    ) -> Turn:
        seconds = round((self._now_s or 0) - started_s, 4)
        said = action.id if action else NO_ACTION
        return Turn(len(self._mind.turns), kind, said, object_id, heard, signal, seconds)
