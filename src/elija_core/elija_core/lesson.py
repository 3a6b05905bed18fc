"""Taking turns: what passes between Elija and its caregiver besides sound."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from elija_core.hearing import Heard
from elija_core.motor import MotorPattern
from elija_core.sound import Sound

WORD_WAIT_S = 8.0
"""How long a person may take to name what she shows."""


class Stage(IntEnum):
    """The states of the executive."""

    IDLE = 0
    DISCOVER = 1
    CLUSTER = 2
    RECOMBINE = 3
    BABBLE = 4
    LEARN_WORDS = 5
    NAME = 6


@dataclass(frozen=True)
class State:
    """Where the executive is: ``done`` of ``total`` pieces of work in a step of its course."""

    stage: Stage
    step: str
    done: int
    total: int


class TurnKind(IntEnum):
    """What Elija is doing, as a caregiver would see from where it looks."""

    QUIET = 0
    """It listens to the room, and no one speaks."""
    BABBLE = 1
    """It makes a sound with no object in view, and the caregiver may reformulate it."""
    ASK = 2
    """It waits for a word: for the cue's object again or, if that is empty, for a new one."""
    TRY = 3
    """It says the word for the cue's object, and waits for the caregiver's verdict."""
    NAME = 4
    """It has been shown an object that it knows, and says the word. It waits for nothing."""


@dataclass(frozen=True)
class Cue:
    """The start of a turn. It tells the caregiver nothing of how a sound was made."""

    turn: int
    """Counts every turn that this memory has had; a simulated caregiver seeds herself with it."""
    kind: TurnKind
    object_id: str
    objects_met: int
    """How many objects Elija has been shown, so that the caregiver can go on where she left off."""
    tries: int = 0
    """In a ``TRY``, how many tries Elija has ready for the caregiver to choose from."""
    choice: int = 0
    """Which of them it is saying, from 0."""


class Signal(IntEnum):
    """What the caregiver can convey without speaking."""

    NONE = 0
    SHOW = 1
    """The caregiver holds up an object and is about to name it."""
    FINISH = 2
    """The caregiver has no more objects."""
    ACCEPT = 3
    REJECT = 4
    AGAIN = 5
    """The caregiver rejects the try, and wants to say the word again."""
    SKIP = 6
    """The caregiver rejects the try, and moves on."""
    CHOOSE = 7
    """The caregiver wants to hear the try that her gesture names, before she gives a verdict."""
    UNDO = 8
    """The caregiver takes back her last answer or verdict. It may come at any time."""


@dataclass(frozen=True)
class Gesture:
    """The caregiver's reply to an ``ASK`` or ``TRY`` cue; ``object_id`` is set with ``SHOW``."""

    turn: int
    signal: Signal
    object_id: str
    choice: int = 0
    """With ``CHOOSE``, the try that the caregiver wants."""


class Interrupted(Exception):
    """From a `Room`: a pause or a fault has spoilt this turn, so it must be taken again."""


class Undone(Exception):
    """From a `Room`: the caregiver has taken back her last answer, and this turn is void."""


class NotReadyError(ValueError):
    """From a `Caregiver` who can't answer yet. The lesson stops, and resumes at this turn."""


def object_id_of(name: str) -> str:
    """The opaque id under which Elija knows a named object. It carries no spelling."""
    canonical = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


class Room(Protocol):
    """The executive's side of a conversation, whether the caregiver is a person or simulated."""

    def rehearse(self, patterns: Sequence[MotorPattern]) -> None:
        """Have these rendered in one batch, because they are the next to be spoken."""
        ...

    def begin(self, cue: Cue, pattern: MotorPattern | None) -> float:
        """Start a turn, saying the pattern aloud if there is one.

        Returns the time on the microphone's clock at which Elija's own voice has died away.
        """
        ...

    def gesture(self) -> Gesture:
        """Wait for this turn's gesture. Only ``ASK`` and ``TRY`` turns have one."""
        ...

    def now(self) -> float:
        """The microphone's clock, which in a real room runs on while Elija waits."""
        ...

    def listen(self, until_s: float) -> Heard:
        """Wait for the segmenter's next report. Elija means to listen until ``until_s``."""
        ...


class Caregiver(Protocol):
    """A simulated caregiver, with the air between her and Elija's microphone."""

    def respond(self, cue: Cue, voice: Sound) -> Gesture:
        """Hear Elija's sound (empty if it made none) and decide what to do and say.

        Returns the gesture for ``cue.turn``; the speech comes through `air`. Both depend on the
        caregiver's settings, the cue and the sound alone. May raise `NotReadyError`.
        """
        ...

    def air(self, until_s: float) -> Sound:
        """The microphone's next block: never empty, and ending no later than needed.

        It runs to ``until_s`` or, if sooner, to the end of the pause after what the caregiver says.
        """
        ...
