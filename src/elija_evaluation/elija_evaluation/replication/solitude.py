"""An Elija with no caregiver, for experiments on discovery."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from elija_core.memory import Action, Memory
from elija_core.motor import MotorPattern, Utterance
from elija_executive.core import Executive, ExecutiveSettings
from elija_memory.core import MemorySettings, SqliteMemory
from elija_perception.core import Ear
from elija_reward.core import Rewarder
from elija_synth.core import MaedaSynthesiser

Preset = Mapping[str, Any]
"""Settings by node, as in a preset's file."""


class MeteredSynthesiser(MaedaSynthesiser):
    seconds = 0.0
    """All the sound that it has made."""

    def render(self, patterns: Sequence[MotorPattern], held: bool = False) -> list[Utterance]:
        utterances = super().render(patterns, held)
        self.seconds += sum(utterance.sound.seconds for utterance in utterances)
        return utterances


class Solitude:
    """A preset's synthesiser, ear and reward, around a memory."""

    def __init__(self, preset: Preset, seed: int, memory: Memory) -> None:
        self.synth = MeteredSynthesiser(MeteredSynthesiser.Settings(**preset.get("synth", {})))
        self._ear = Ear(Ear.Settings(**preset.get("perception", {})))
        settings = Rewarder.Settings(**preset.get("reward", {}))
        self.reward = Rewarder(settings, synth=self.synth, perception=self._ear)
        self._seed, self._memory = seed, memory

    def play(self, course: Mapping[str, Any]) -> None:
        """Run those of these steps that have not been run."""
        Executive(
            ExecutiveSettings.model_validate({"seed": self._seed, "course": course}),
            synth=self.synth,
            perception=self._ear,
            reward=self.reward,
            memory=self._memory,
            room=None,
            report=lambda state: None,
        ).learn()

    def postures(self) -> list[Action]:
        """Every find, kept or not."""
        return [action for action in self._memory.recall().actions if not action.parts]


@contextmanager
def solitude(preset: Preset, seed: int) -> Iterator[Solitude]:
    """One with an empty memory, which is thrown away afterwards."""
    with TemporaryDirectory() as folder:
        settings = MemorySettings(path=str(Path(folder, "memory.sqlite")))
        with closing(SqliteMemory(settings)) as memory:
            yield Solitude(preset, seed, memory)


def discovery(preset: Preset) -> dict[str, dict[str, Any]]:
    """The preset's ``discover`` steps."""
    course = preset["executive"]["course"]
    return {name: step for name, step in course.items() if step and step["stage"] == "discover"}


def resized(step: Mapping[str, Any], rounds: int, starts: int) -> dict[str, Any]:
    """A step of ascent, with another number of random starts."""
    return {**step, "rounds": rounds, "options": {**step["options"], "starts": starts}}
