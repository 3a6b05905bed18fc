"""Finding out which babbles Elija has planned, for a caregiver who answers them later."""

from __future__ import annotations

import sqlite3
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from elija.runs.folders import NodeSettings
from elija.runs.in_process import Cores
from elija.settings import merged
from elija_core.hearing import Heard
from elija_core.lesson import Cue, Gesture, TurnKind
from elija_core.motor import MotorPattern
from elija_core.sound import Sound


class _Unplanned(Exception):
    """What Elija would do next depends on her answers."""


class _EmptyRoom:
    """A `Room` with no one in it, that notes the babbles until one wasn't already in memory."""

    def __init__(self, planned: Sequence[MotorPattern]) -> None:
        self.babbles: list[MotorPattern] = []
        self._planned = {pattern.targets.tobytes() for pattern in planned}
        self._now_s = 0.0

    def rehearse(self, patterns: Sequence[MotorPattern]) -> None:
        pass

    def begin(self, cue: Cue, pattern: MotorPattern | None) -> float:
        if cue.kind == TurnKind.BABBLE and pattern:
            if self.babbles and pattern.targets.tobytes() not in self._planned:
                raise _Unplanned
            self.babbles.append(pattern)
        return self._now_s

    def gesture(self) -> Gesture:
        raise _Unplanned

    def now(self) -> float:
        return self._now_s

    def listen(self, until_s: float) -> Heard:
        self._now_s = until_s
        return Heard(until_s, False, ())


def coming_babbles(cores: Mapping[str, str], settings: NodeSettings) -> list[Sound]:
    """Go on with the course on a copy of the memory, which is then thrown away."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = str(Path(scratch, "memory.sqlite"))
        with (
            closing(sqlite3.connect(settings["memory"]["path"])) as original,
            closing(sqlite3.connect(copy)) as target,
        ):
            original.backup(target)
        with Cores(cores, merged(settings, {"memory": {"path": copy}})) as built:
            synth, perception, memory = map(built.build, ("synth", "perception", "memory"))
            room = _EmptyRoom([action.pattern for action in memory.recall().actions])
            executive = built.build(
                "executive",
                synth=synth,
                perception=perception,
                reward=built.build("reward", synth=synth, perception=perception),
                memory=memory,
                room=room,
                report=lambda state: None,
            )
            # With no answers at all, a later step may find nothing to work on.
            with suppress(_Unplanned, ValueError):
                executive.learn()
            return [utterance.sound for utterance in synth.render(room.babbles)]
