"""A step of the course: one stage, run with its own settings."""

from __future__ import annotations

import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from elija_core.lesson import NotReadyError, Stage, State
from elija_core.memory import Action, Turn
from elija_core.settings import Settings
from elija_executive.agent import Agent
from elija_executive.conversation import Conversation

AWAITED = "awaited"
"""The note of the babbles that a caregiver was not ready for, and of the turn that they wait at."""
_REHEARSED = 64
"""How many babbles are rendered in one batch."""
_TIMED_AS = {
    Stage.DISCOVER: "discovery",
    Stage.CLUSTER: "clustering",
    Stage.RECOMBINE: "recombination",
    Stage.BABBLE: "babbling",
    Stage.LEARN_WORDS: "word_learning",
    Stage.NAME: "naming",
}


class StepSettings(Settings):
    """The base of a stage's settings. Each field is a key of the step in a preset."""

    stage: str
    """The stage that this step runs, or a Step of your own as module:Class."""


S = TypeVar("S", bound=StepSettings)
Records = dict[str, Any]
"""Keyword arguments for `Agent.commit`."""


@dataclass(frozen=True)
class Context:
    """What the executive gives to every step."""

    agent: Agent
    conversation: Conversation
    seed: int
    report: Callable[[State], None]
    """It may raise, to stop the course between two commits."""


class Step(ABC, Generic[S]):
    """A stage of development, run with one step's settings. Subclass it to write your own.

    It reaches the other nodes and the memory through ``agent``, and the caregiver through
    ``conversation``. A preset names it as ``stage: module:Class``. examples/slow_down.py is a whole
    one, and this is the least:

    >>> from dataclasses import replace
    >>> class Forget(Step[StepSettings]):
    ...     Settings = StepSettings
    ...     state = Stage.CLUSTER
    ...
    ...     def run(self) -> None:
    ...         poor = [action for action in self.agent.repertoire() if action.value < 0]
    ...         self.commit(actions=[replace(action, kept=False) for action in poor])
    """

    Settings: ClassVar[type[StepSettings]]
    """Checks the step's keys in a preset, which become ``settings``."""
    state: ClassVar[Stage]
    """What the console shows while it runs, and what its time is counted under."""
    recurs: ClassVar[bool] = False
    """Whether to run again once finished, because the caregiver may have new words."""

    def __init__(self, name: str, settings: S, context: Context) -> None:
        self.name = name
        self.settings = settings
        self.agent = context.agent
        self.conversation = context.conversation
        self._context = context
        self._timed_until = time.monotonic()

    @abstractmethod
    def run(self) -> None:
        """Do what the memory shows is still undone. It is called again after a stop or an undo."""

    @property
    def progress(self) -> Any:
        """What this step last committed as its ``progress``, or None."""
        return self.agent.note(f"step {self.name}")

    def random(self, *keys: int) -> np.random.Generator:
        """A generator seeded by the run's seed, the step's name and these ``keys`` alone.

        Key it by the piece of work, such as a round, so that a resumed step draws the same.
        """
        return np.random.default_rng([self._context.seed, zlib.crc32(self.name.encode()), *keys])

    def report(self, done: int, total: int) -> None:
        """Tell that ``done`` of ``total`` (0 if unknown) is done. It may raise, to stop here."""
        self._context.report(State(self.state, self.name, done, total))

    def babble(self, actions: Sequence[Action], done: int, total: int) -> Iterator[Turn]:
        """Say the actions in order, and yield each turn, which the caller must then commit.

        Before each turn it reports its progress, counting up from ``done`` of ``total``. If the
        caregiver is not ready, it notes those that are left, so that they can be exported.
        """
        for at, action in enumerate(actions):
            self.report(done + at, total)
            if at % _REHEARSED == 0:
                self.conversation.rehearse(actions[at : at + _REHEARSED])
            try:
                turn = self.conversation.babble(action)
            except NotReadyError:
                awaited = [each.id for each in actions[at:]]
                self.commit(notes={AWAITED: {"turn": len(self.agent.turns), "actions": awaited}})
                raise
            yield turn
        self.report(done + len(actions), total)

    def commit(self, progress: Any = None, **records: Any) -> None:
        """Store ``records``, as `Agent.commit` takes them, with ``progress``: all or none.

        ``progress`` is anything that JSON can hold. With None it stays as it was.
        """
        since, self._timed_until = self._timed_until, time.monotonic()
        seconds, key = self.agent.note("seconds", {}), _TIMED_AS[self.state]
        seconds[key] = seconds.get(key, 0) + self._timed_until - since
        notes = {**records.pop("notes", {}), "seconds": seconds}
        if progress is not None:
            notes[f"step {self.name}"] = progress
        self.agent.commit(**records, notes=notes)
