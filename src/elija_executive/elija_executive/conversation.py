"""Taking turns with the caregiver."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from elija_core.hearing import Segment
from elija_core.lesson import WORD_WAIT_S, Cue, Interrupted, Room, Signal, TurnKind, Undone
from elija_core.memory import NO_ACTION, Action, Turn
from elija_core.sound import NO_SOUND, Sound
from elija_executive.agent import Agent

SETTLING_S = 2.0
"""The quiet in which the ear first measures the room."""
MOST_TRIES = 4
"""How many tries the caregiver can choose from at once, as in the papers' interface."""
_HEAD_START_S = 0.3
"""A person may begin the word just before pressing the key."""
_CLOSING_STEP_S = 0.5


class Conversation:
    """Each call takes one turn and returns it. The caller commits it before taking another.

    A turn that is interrupted is taken again. ``window_s`` is how long Elija waits for an answer.
    """

    def __init__(self, agent: Agent, room: Room | None, window_s: float) -> None:
        self._agent = agent
        self._given_room = room
        self._window_s = window_s
        self._now_s = 0.0
        self._settled = False

    def rehearse(self, actions: Sequence[Action]) -> None:
        """Have these actions rendered in one batch, because they are the next to be said."""
        self._room.rehearse([action.pattern for action in actions])

    def babble(self, action: Action) -> Turn:
        """Say the action with no object in view. The turn's ``heard`` is the answer, if any."""
        return _until_whole(lambda: self._babble(action))

    def ask(self, object_id: str = "") -> Turn:
        """Ask the caregiver to name this object again or, if it is empty, a new one.

        The turn's signal is ``SHOW``, with the object and the word, or ``SKIP``, or ``FINISH``.
        That last is not committed, so that the caregiver can come back with more objects. If Elija
        is shown an object whose word has been accepted, it names it and asks again.
        """
        return _until_whole(lambda: self._ask(object_id))

    def attempt(self, action: Action, object_id: str) -> Turn:
        """Say the action as the object's name. The turn's ``signal`` is the verdict."""
        return self.offer([action], object_id)

    def offer(self, tries: Sequence[Action], object_id: str) -> Turn:
        """Say the first of the tries, and any other of `MOST_TRIES` that the caregiver picks.

        The turn's ``action`` is the one that was judged, and its ``signal`` the verdict.
        """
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
            word = self._agent.words.get(gesture.object_id)
            if word and word.accepted and not object_id:
                action = self._agent.actions[word.action]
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
            with suppress(Interrupted):  # The verdict stands.
                self._wait(silent_s + _CLOSING_STEP_S)
        except Undone:  # It is this verdict that is taken back, before it was committed.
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
        index, met = len(self._agent.turns), len(self._agent.words)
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
        """The first thing that the caregiver begins to say between these times."""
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
        return Turn(len(self._agent.turns), kind, said, object_id, heard, signal, seconds)


def _until_whole(take: Callable[[], Turn | None]) -> Turn:
    while True:
        with suppress(Interrupted):
            if turn := take():
                return turn
