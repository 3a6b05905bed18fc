"""The console node's core: what the caregiver sees in each turn, and what her keys do."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Any, Protocol

from pydantic import Field

from elija_body.eyes.attention import object_name
from elija_body.eyes.detector import pictures_in
from elija_body.face.timeline import TimingSettings
from elija_core.lesson import (
    WORD_WAIT_S,
    Cue,
    Gesture,
    Signal,
    Stage,
    State,
    TurnKind,
    object_id_of,
)
from elija_core.memory import NO_ACTION, Change, Memory, Word
from elija_core.motor import MotorPattern
from elija_core.sound import Sound

_VERDICTS = {
    "accept": Signal.ACCEPT,
    "reject": Signal.REJECT,
    "again": Signal.AGAIN,
    "skip": Signal.SKIP,
}


class ConsoleSettings(TimingSettings):
    words: tuple[str, ...] = ()
    """The word list."""
    pictures: str = ""
    """A folder of pictures, each named after its word, as ball.jpg."""
    objects: str = ""
    """A file to which the label of each detected object that the caregiver names is added."""
    port: int = Field(0, ge=0, le=65535)
    """The page's port on 127.0.0.1. With 0, any that is free."""
    open_browser: bool = True
    """Open the page when the console starts."""


class Phase(StrEnum):
    BUSY = "busy"
    """Elija is working by itself."""
    BABBLE = "babble"
    ASK = "ask"
    """It waits for the caregiver to press speak."""
    LISTEN = "listen"
    TRY = "try"
    NAME = "name"
    DONE = "done"


class Controls(Protocol):
    """How the console reaches Elija."""

    def gesture(self, gesture: Gesture) -> None: ...

    def hold(self, reason: str) -> None:
        """Make the lesson wait; an empty reason lets it go on."""

    def say(self, pattern: MotorPattern) -> None: ...


class Console:
    """Its methods are for one thread. After any of them, `view` may have changed."""

    Settings = ConsoleSettings

    def __init__(self, settings: ConsoleSettings, *, lesson: Controls, memory: Memory) -> None:
        self.settings = settings
        self._lesson = lesson
        self._memory = memory
        self._labels = {object_id_of(word): word for word in settings.words}
        found = pictures_in(Path(settings.pictures)) if settings.pictures else []
        self.pictures = {object_id_of(path.stem): path for path in found}
        self._met: dict[str, Word] = {}
        self._skipped: set[str] = set()
        self._holds: dict[str, str] = {}
        self._state = State(Stage.IDLE, "", 0, 0)
        self._cue = Cue(-1, TurnKind.QUIET, "", 0)
        self._phase = Phase.BUSY
        self._moment = 0
        self._listening_from_s = 0.0
        self._signal = Signal.NONE
        self._word = self._picked = self._seen = self._named = self._held = ""
        self._started = self._paused = self._attended = self._finished = self._can_undo = False

    def on_state(self, state: State) -> None:
        if state.stage == Stage.IDLE and self._state.stage != Stage.IDLE:
            self._enter(Phase.DONE)
        elif state.stage != self._state.stage and self._phase in (Phase.BABBLE, Phase.DONE):
            self._enter(self._phase if state.stage == Stage.BABBLE else Phase.BUSY)
        self._state = state
        self._hold()

    def on_cue(self, cue: Cue) -> None:
        self._cue, self._word = cue, cue.object_id
        self._enter(Phase.BUSY if cue.kind == TurnKind.QUIET else Phase[cue.kind.name])
        if cue.kind == TurnKind.ASK:
            if self._finished:
                self._send(Signal.FINISH)
            elif cue.object_id and self._signal == Signal.AGAIN:
                self._show()
            elif not cue.object_id:
                self._note(self._memory.words())
                self._offer_a_word()
        self._hold()

    def on_answer(self) -> None:
        """The caregiver has said something."""
        if self._phase in (Phase.BABBLE, Phase.LISTEN) and not self._held:
            self._can_undo = True

    def waited_too_long(self, now_s: float, speaking: bool) -> bool:
        """Given the microphone's clock: whether Elija is about to give up waiting for a word."""
        if self._phase != Phase.LISTEN or speaking:
            self._listening_from_s = now_s
        return now_s - self._listening_from_s > WORD_WAIT_S - 1.5

    def on_silence(self) -> None:
        """Pause, so that the word is not passed over."""
        self._paused |= self._phase == Phase.LISTEN
        self._started = True
        self._hold()

    def on_object(self, label: str) -> None:
        """The eyes attend to this class of object; empty for none."""
        self._seen, self._named = object_name(label), ""
        if self._asking_anew:
            self._offer_a_word()

    def on_hold(self, source: str, reason: str) -> None:
        """Another node has made the lesson wait, or let it go on."""
        self._holds[source] = reason

    def on_pages(self, count: int) -> None:
        self._attended = count > 0
        self._hold()

    def commands(self) -> list[str]:
        """What the caregiver can do now."""
        going = not self._held and not any(self._holds.values())
        asking, trying = going and self._phase == Phase.ASK, going and self._phase == Phase.TRY
        naming = self._state.stage == Stage.NAME
        allowed = {
            "pause": not self._held and self._phase != Phase.DONE,
            "resume": bool(self._held),
            "undo": self._can_undo and self._phase != Phase.DONE,
            "speak": asking and bool(self._word),
            "pick": asking and self._asking_anew,
            "finish": asking and self._asking_anew,
            "skip": trying or (asking and bool(self._word)),
            "accept": trying,
            "reject": trying,
            "again": trying and not naming,
            "choose": trying,
            "say": bool(self._held),
        }
        return [name for name, able in allowed.items() if able]

    def command(self, name: str, moment: int | None = None, value: int | str = "") -> None:
        """Carry out a command, unless it was meant for an earlier ``moment`` of the view."""
        timeless = name in ("pause", "resume", "undo", "say")
        if name not in self.commands() or not (timeless or moment in (None, self._moment)):
            raise ValueError(f"{name!r} is not possible now")
        match name:
            case "pause" | "resume":
                self._started, self._paused = True, name == "pause"
                self._hold()
            case "undo":
                self._can_undo = self._finished = False
                self._send(Signal.UNDO)
            case "speak":
                self._show()
            case "pick" if value in self._labels:
                self._picked = str(value)
                self._offer_a_word()
            case "finish":
                self._finished = True
                self._send(Signal.FINISH)
            case "skip" if self._asking_anew:
                self._skipped.add(self._word)
                self._picked = self._seen = ""
                self._offer_a_word()
            case "choose" if isinstance(value, int) and value in range(self._cue.tries):
                self._send(Signal.CHOOSE, value)
            case "say" if found := [a for a in self._recall().actions if a.id == value]:
                self._lesson.say(found[0].pattern)
            case _ if name in _VERDICTS:
                self._can_undo = True
                self._send(_VERDICTS[name])
            case _:
                raise ValueError(f"{name!r} can't take {value!r}")

    def view(self) -> dict[str, Any]:
        """What the page shows of the turn."""
        done, total = self._state.done, self._state.total
        if self._state.stage == Stage.LEARN_WORDS:  # Elija doesn't know how many there will be.
            total = len(self._labels)
            done = len(self._labels.keys() & (self._met.keys() | self._skipped))
        return {
            "moment": self._moment,
            "turn": self._cue.turn,
            "phase": self._phase,
            "stage": self._state.stage.name.lower(),
            "done": done,
            "total": total,
            "word": self._entry(self._word) if self._word else None,
            "tries": self._cue.tries if self._phase == Phase.TRY else 0,
            "choice": self._cue.choice,
            "seen": self._seen,
            "started": self._started,
            "paused": bool(self._held),
            "troubles": [reason for _, reason in sorted(self._holds.items()) if reason],
            "commands": self.commands(),
        }

    def words(self) -> list[dict[str, Any]]:
        """The word list, with how each word stands."""
        return [self._entry(object_id) for object_id in self._labels]

    def lexicon(self) -> dict[str, Any]:
        """All that can be played: each has Elija's action, and the answer's turn."""
        record = self._recall()
        babbled = {turn.index for turn in record.turns if turn.kind == TurnKind.BABBLE}
        answered = {tie.turn for tie in record.associations} & babbled
        return {
            "words": [
                {**self._entry(word.object_id), "action": word.action, "turn": word.turn}
                for word in record.words
                if word.action != NO_ACTION
            ],
            "sounds": [
                {"action": turn.action, "turn": turn.index}
                for turn in record.turns
                if turn.index in answered
            ],
        }

    def heard(self, turn: int) -> Sound:
        """What the caregiver said in a turn."""
        return self._memory.sounds((turn,))[0]

    @property
    def _asking_anew(self) -> bool:
        return self._phase == Phase.ASK and not self._cue.object_id

    def _offer_a_word(self) -> None:
        """The word picked, else what the eyes see, else the list's next. A known one is named."""
        done = self._met.keys() | self._skipped
        upcoming = next((each for each in self._labels if each not in done), "")
        seen = object_id_of(self._seen) if self._seen and self._seen != self._named else ""
        self._word = self._picked or seen or upcoming
        self._enter(Phase.ASK)
        if self._status(self._word) == "accepted" and not self._held:
            self._named = self._seen if self._word == seen else self._named
            self._show()

    def _show(self) -> None:
        if self._seen and self._word == object_id_of(self._seen):
            self._named = self._seen
            if self._word not in self._labels:
                self._labels[self._word] = self._seen
                if self.settings.objects:
                    with Path(self.settings.objects).open("a", encoding="utf-8") as file:
                        print(self._seen, file=file)
        self._picked = ""
        self._send(Signal.SHOW)
        if self._cue.object_id or self._status(self._word) != "accepted":
            self._enter(Phase.LISTEN)

    def _send(self, signal: Signal, choice: int = 0) -> None:
        self._signal = signal
        self._enter(Phase.BUSY)
        self._lesson.gesture(Gesture(self._cue.turn, signal, self._word, choice))

    def _enter(self, phase: Phase) -> None:
        self._phase = phase
        self._moment += 1

    def _hold(self) -> None:
        """Unanswered babbles fade, so Elija never babbles to an empty room."""
        babbling = self._phase == Phase.BABBLE or self._state.stage == Stage.BABBLE
        self._paused |= babbling and not (self._started and self._attended)
        reason = "the caregiver's console is paused" if self._paused else ""
        if reason != self._held:
            self._held = reason
            if reason and self._phase == Phase.LISTEN:
                self._picked = self._word
            if reason and self._phase not in (Phase.DONE, Phase.BUSY):
                self._enter(Phase.BUSY)  # Elija takes the turn again afterwards.
            self._lesson.hold(reason)

    def _recall(self) -> Change:
        record = self._memory.recall()
        self._note(record.words)
        return record

    def _note(self, words: tuple[Word, ...]) -> None:
        self._met = {word.object_id: word for word in words}

    def _status(self, object_id: str) -> str:
        if object_id in self._met:
            return "accepted" if self._met[object_id].accepted else "tried"
        return "skipped" if object_id in self._skipped else "new"

    def _entry(self, object_id: str) -> dict[str, Any]:
        seen = self._seen if object_id == object_id_of(self._seen) else "an object"
        return {
            "id": object_id,
            "text": self._labels.get(object_id, seen),
            "status": self._status(object_id),
            "picture": object_id in self.pictures,
        }
