"""The executive node's core."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

from pydantic import Field
from threadpoolctl import threadpool_limits

from elija_core.hearing import Perception
from elija_core.lesson import Room, Stage, State, Undone
from elija_core.memory import Memory
from elija_core.motor import MotorPattern, Synthesiser
from elija_core.reward import Reward
from elija_core.settings import Settings
from elija_core.sound import Sound
from elija_executive.agent import Agent
from elija_executive.conversation import Conversation
from elija_executive.course import Course, stage_class
from elija_executive.repertoire import alone_so_far
from elija_executive.step import Context, Step


class ExecutiveSettings(Settings):
    seed: int = Field(0, ge=0)
    """Seeds all of Elija's own chance."""
    window_s: float = Field(2.0, ge=0.5, le=20)
    """How long Elija listens for an answer to begin."""
    course: Course = Field({})
    """The steps of development, by name and in order."""


@runtime_checkable
class Repeater(Protocol):
    """A step that can turn the caregiver's speech into motor patterns."""

    def repeat(self, sound: Sound) -> MotorPattern:
        """The pattern with which Elija says this sound."""
        ...


class Executive:
    """Runs the course's steps in order, with the other nodes as its peers.

    ``room`` reaches the caregiver, and may be None if no step takes turns. ``report`` is called
    with each change of state, and may raise to stop the course.
    """

    Settings = ExecutiveSettings

    def __init__(
        self,
        settings: ExecutiveSettings,
        *,
        synth: Synthesiser,
        perception: Perception,
        reward: Reward,
        memory: Memory,
        room: Room | None,
        report: Callable[[State], None],
    ) -> None:
        self._course = {name: step for name, step in settings.course.items() if step}
        self._agent = Agent(synth, perception, reward, memory)
        conversation = Conversation(self._agent, room, settings.window_s)
        self._context = Context(self._agent, conversation, settings.seed, report)

    def learn(self) -> None:
        """Run the course from wherever the memory left off."""
        vars(self).pop("_repeater", None)
        # The matrices are small, and a sum's last bit must not depend on the number of cores.
        with threadpool_limits(1):
            while True:
                try:
                    self._run_course()
                    break
                except Undone:
                    self._agent.undo()
        self._context.report(State(Stage.IDLE, "", 0, 0))

    def repeat(self, sound: Sound) -> MotorPattern:
        """The pattern with which Elija says this speech, by the last step that learns words.

        It raises ValueError if the course has no such step, or has not babbled yet.
        """
        return self._repeater.repeat(sound)

    @cached_property
    def _repeater(self) -> Repeater:
        for step in map(self._step, reversed(self._course)):
            if isinstance(step, Repeater):
                return step
        raise ValueError("this course has no step that learns words, so Elija can't repeat one")

    def _run_course(self) -> None:
        for name in self._course:
            finished = self._agent.note("finished", [])
            step = self._step(name)
            if name not in finished or step.recurs:
                step.run()
            if name not in finished:
                finished.append(name)
                step.commit(notes={"finished": finished, **alone_so_far(self._agent, finished)})

    def _step(self, name: str) -> Step[Any]:
        settings = self._course[name]
        return stage_class(settings.stage)(name, settings, self._context)
