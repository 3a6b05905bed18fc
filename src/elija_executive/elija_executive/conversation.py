"""Taking turns with the caregiver."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from elija_core.hearing import Segment
from elija_core.lesson import WORD_WAIT_S, Cue, Interrupted, Room, Signal, TurnKind, Undone
from elija_core.memory import NO_ACTION, Action, Turn
from elija_core.sound import NO_SOUND, Sound
from elija_executive.mind import Mind

SETTLING_S = 2.0
"""The quiet in which the ear first measures the room."""
MOST_TRIES = 4
"""How many tries she can choose from at once, as in the papers' interface."""
_HEAD_START_S = 0.3
"""A person may begin the word just before she presses the key."""
_CLOSING_STEP_S = 0.5


class Conversation:
    """Each call is one turn. Its caller commits the turn before it takes another."""

    def __init__(self, mind: Mind, room: Room | None, window_s: float) -> None:
        self._mind = mind
        self._given_room = room
        self._window_s = window_s
        self._now_s = 0.0
        self._settled = False

    def rehearse(self, actions: Sequence[Action]) -> None:
        """These are the next to be said."""
        self._room.rehearse([action.pattern for action in actions])

    def babble(self, action: Action) -> Turn:
        """Say it, and listen for an answer."""
        return _until_whole(lambda: self._babble(action))

    def ask(self, object_id: str = "") -> Turn:
        """Hear her name this object again, or a new one.

        If she shows an object whose word she has accepted, Elija names it and asks again. A turn
        with ``FINISH`` is not committed, so that she can come back with more objects.
        """
        return _until_whole(lambda: self._ask(object_id))

    def attempt(self, action: Action, object_id: str) -> Turn:
        """Say it as the object's name, and get her verdict."""
        return self.offer([action], object_id)

    def offer(self, tries: Sequence[Action], object_id: str) -> Turn:
        """Say the first try, and any other that she asks for. The turn has the one she judged."""
        return _until_whole(lambda: self._offer(tries[:MOST_TRIES], object_id))

    def _babble(self, action: Action) -> Turn:
        started_s, silent_s = self._begin(TurnKind.BABBLE, "", action)
        heard = self._answer(silent_s, silent_s + self._window_s)
        return self._turn(TurnKind.BABBLE, action, "", heard, Signal.NONE, started_s)

    def _ask(self, object_id: str) -> Turn | None:
        started_s, silent_s = self._begin(TurnKind.ASK, object_id, None)
        gesture = self._room.gesture()
        heard = NO_SOUND
        if gesture.signal == Signal.SHOW:
            word = self._mind.words.get(gesture.object_id)
            if word and word.accepted and not object_id:
                action = self._mind.actions[word.action]
                self._wait(self._begin(TurnKind.NAME, word.object_id, action)[1] + _CLOSING_STEP_S)
                return None
            shown_s = max(silent_s, self._room.now())
            heard = self._answer(max(silent_s, shown_s - _HEAD_START_S), shown_s + WORD_WAIT_S)
        return self._turn(TurnKind.ASK, None, gesture.object_id, heard, gesture.signal, started_s)

    def _offer(self, tries: Sequence[Action], object_id: str) -> Turn | None:
        started_s, silent_s = self._begin(TurnKind.TRY, object_id, tries[0], len(tries))
        choice = 0
        while (gesture := self._room.gesture()).signal == Signal.CHOOSE:
            self._wait(silent_s)
            choice = gesture.choice if gesture.choice in range(len(tries)) else choice
            _, silent_s = self._begin(TurnKind.TRY, object_id, tries[choice], len(tries), choice)
        try:
            with suppress(Interrupted):  # Her verdict stands.
                self._wait(silent_s + _CLOSING_STEP_S)
        except Undone:  # She means this verdict, which has not been committed yet.
            return None
        self._now_s = self._room.now()
        action = tries[choice]
        return self._turn(TurnKind.TRY, action, object_id, NO_SOUND, gesture.signal, started_s)

    @property
    def _room(self) -> Room:
        if self._given_room is None:
            raise ValueError("Elija has no caregiver to take turns with")
        return self._given_room

    def _begin(
        self, kind: TurnKind, object_id: str, action: Action | None, tries: int = 0, choice: int = 0
    ) -> tuple[float, float]:
        """When the turn starts, and when Elija's voice has died away."""
        index, met = len(self._mind.turns), len(self._mind.words)
        if not self._settled:
            self._wait(self._room.begin(Cue(index, TurnKind.QUIET, "", met), None) + SETTLING_S)
            self._settled = True
        cue = Cue(index, kind, object_id, met, tries, choice)
        silent_s = self._room.begin(cue, action.pattern if action else None)
        self._now_s = self._room.now()
        return self._now_s, silent_s

    def _wait(self, until_s: float) -> None:
        while self._now_s < until_s - 1e-6:
            self._now_s = self._room.listen(until_s).until_s

    def _answer(self, from_s: float, until_s: float) -> Sound:
        """The first thing that she begins to say between these times."""
        while True:
            heard = self._room.listen(until_s)
            self._now_s = heard.until_s
            answers: list[Segment] = [each for each in heard.segments if each.start_s >= from_s]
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
        seconds = round(self._now_s - started_s, 4)
        said = action.id if action else NO_ACTION
        return Turn(len(self._mind.turns), kind, said, object_id, heard, signal, seconds)


def _until_whole(take: Callable[[], Turn | None]) -> Turn:
    while True:
        with suppress(Interrupted):
            if turn := take():
                return turn
