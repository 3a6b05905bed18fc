"""A step of the course: one stage, run with its own settings."""

from __future__ import annotations

import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from elija_core.lesson import Stage, State
from elija_core.settings import Settings
from elija_executive.conversation import Conversation
from elija_executive.mind import Mind

_TIMED_AS = {
    Stage.DISCOVER: "discovery",
    Stage.CLUSTER: "clustering",
    Stage.RECOMBINE: "recombination",
    Stage.BABBLE: "babbling",
    Stage.LEARN_WORDS: "word_learning",
    Stage.NAME: "naming",
}


class StepSettings(Settings):
    stage: str
    """The stage that this step runs, or a Step of your own as module:Class."""


S = TypeVar("S", bound=StepSettings)


@dataclass(frozen=True)
class Context:
    mind: Mind
    conversation: Conversation
    seed: int
    report: Callable[[State], None]
    """It may raise, to stop the course between two commits."""


class Step(ABC, Generic[S]):
    """``run`` does what the memory shows is still undone, so it can be stopped anywhere."""

    Settings: ClassVar[type[StepSettings]]
    state: ClassVar[Stage]
    recurs: ClassVar[bool] = False
    """Whether to run again once finished, because the caregiver may have new words."""

    def __init__(self, name: str, settings: S, context: Context) -> None:
        self.name = name
        self.settings = settings
        self.mind = context.mind
        self.conversation = context.conversation
        self._context = context
        self._timed_until = time.monotonic()

    @abstractmethod
    def run(self) -> None: ...

    @property
    def progress(self) -> Any:
        """What this step last committed as its ``progress``, or None."""
        return self.mind.note(f"step {self.name}")

    def random(self, *keys: int) -> np.random.Generator:
        """Chance that depends on the seed, the step's name and these keys alone."""
        return np.random.default_rng([self._context.seed, zlib.crc32(self.name.encode()), *keys])

    def report(self, done: int, total: int) -> None:
        self._context.report(State(self.state, self.name, done, total))

    def commit(self, progress: Any = None, **records: Any) -> None:
        """`Mind.commit`, with this step's progress and the time that it has taken."""
        since, self._timed_until = self._timed_until, time.monotonic()
        seconds, key = self.mind.note("seconds", {}), _TIMED_AS[self.state]
        seconds[key] = seconds.get(key, 0) + self._timed_until - since
        notes = {**records.pop("notes", {}), "seconds": seconds}
        if progress is not None:
            notes[f"step {self.name}"] = progress
        self.mind.commit(**records, notes=notes)
