"""What Elija remembers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from elija_core.acoustics import AcousticModel, Speaker
from elija_core.lesson import Signal, TurnKind
from elija_core.motor import MotorPattern
from elija_core.sound import Sound

NO_ACTION = -1
"""Stands for an action id where Elija said nothing."""


@dataclass(frozen=True, eq=False)
class Action:
    """An entry of the motor lexicon: a motor pattern that Elija has found, built or said."""

    id: int
    shape: str
    """A letter for each target, after the attention that found it.

    V was found by attending to low frequencies, F to high ones, C to touch, and N to touch
    with the nose open.
    """
    pattern: MotorPattern
    parts: tuple[int, ...]
    """For a combination, the ids of the actions that it is made of; otherwise empty."""
    value: float
    """The reward that it earned."""
    kept: bool
    """Whether it is in the repertoire. What is pruned or unanswered stays on record."""


@dataclass(frozen=True, eq=False)
class Turn:
    """One exchange. ``heard`` is the caregiver's raw audio, empty if there was no speech."""

    index: int
    kind: TurnKind
    action: int
    object_id: str
    heard: Sound
    signal: Signal
    seconds: float
    """The audio time that the turn took."""


@dataclass(frozen=True)
class Association:
    """Links the caregiver's answer in a turn to an action, with the evidence for and against."""

    turn: int
    action: int
    category: int
    """The cluster of answers that this one is in."""
    confirmed: float
    refuted: float


@dataclass(frozen=True)
class Word:
    """An entry of the word lexicon: an object, the caregiver's name for it, and Elija's action."""

    object_id: str
    turn: int
    """The turn that has the caregiver's name for it."""
    action: int
    """How Elija says it, or ``NO_ACTION`` until it has had its tries."""
    accepted: bool


@dataclass(frozen=True)
class Unit:
    """A brief action that babbles and words are made of, with the evidence of verdicts."""

    action: int
    confirmed: float = 0.0
    refuted: float = 0.0


@dataclass(frozen=True)
class Note:
    """A named JSON document, such as the settings or the progress of the course."""

    key: str
    text: str


@dataclass(frozen=True)
class Change:
    """Records to store together. Each replaces any with its key, but a turn is never replaced."""

    actions: tuple[Action, ...] = ()
    turns: tuple[Turn, ...] = ()
    associations: tuple[Association, ...] = ()
    words: tuple[Word, ...] = ()
    notes: tuple[Note, ...] = ()
    units: tuple[Unit, ...] = ()
    models: tuple[AcousticModel, ...] = ()
    """One for each front end."""
    speakers: tuple[Speaker, ...] = ()


class Memory(Protocol):
    """All that Elija has learnt, as typed records that outlast a crash."""

    def commit(self, change: Change) -> None:
        """Store all the records of the ``change``, or none of them."""
        ...

    def revert(self, undone: Change, restored: Change) -> None:
        """Erase the records keyed as in ``undone`` and then store ``restored``: all or none."""
        ...

    def recall(self) -> Change:
        """Every record, but turns come with ``heard`` empty. Words are in the order met."""
        ...

    def words(self) -> tuple[Word, ...]:
        """The words of `recall`, without the cost of all the rest."""
        ...

    def sounds(self, turns: tuple[int, ...]) -> list[Sound]:
        """The caregiver's audio for each of these turn indices. It is empty for a silence."""
        ...
