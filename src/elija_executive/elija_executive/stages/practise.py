"""Learning words as rows of units, and practising them against her echo."""

from __future__ import annotations

from functools import cached_property

from pydantic import Field

from elija_core.lesson import Signal, Stage
from elija_core.memory import NO_ACTION, Word
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_executive.stages.explore import ANSWERS_AVERAGED
from elija_executive.step import Step, StepSettings
from elija_executive.units.averaging import average
from elija_executive.units.frames import hear
from elija_executive.units.inventory import Inventory
from elija_executive.units.parsing import frame_costs, parse
from elija_executive.units.prototypes import Prototypes
from elija_executive.units.saying import saying


class PractiseSettings(StepSettings):
    echoes: int = Field(0, ge=0, le=200)
    """The most times that Elija says a word for her to say back, before it offers it."""


class Practise(Step[PractiseSettings]):
    Settings = PractiseSettings
    state = Stage.LEARN_WORDS
    recurs = True

    def run(self) -> None:
        if self.progress is None:
            _, answers = Inventory(self.mind).answers(ANSWERS_AVERAGED)
            self.commit({}, notes={"prototypes": average(answers)[0].as_note()})
        while (turn := self.conversation.ask()).signal == Signal.SHOW:
            self.report(len(self.mind.words), len(self.mind.words) + 1)
            action = self._first(turn.heard)
            self.commit(turns=[turn], words=[Word(turn.object_id, turn.index, NO_ACTION, False)])
            tried = self.conversation.offer([action], turn.object_id)
            word = Word(turn.object_id, turn.index, action.id, tried.signal == Signal.ACCEPT)
            self.commit(turns=[tried], actions=[action], words=[word])

    def repeat(self, sound: Sound) -> MotorPattern:
        return self._first(sound).pattern

    def _first(self, sound):
        [speech] = hear(self.mind.perception, [sound])
        pieces = parse(self._prototypes, frame_costs(self._prototypes, self._prototypes.features(speech)))
        return saying(self.mind, self._prototypes, pieces, speech.hop_s)

    @cached_property
    def _prototypes(self) -> Prototypes:
        return Prototypes.from_note(self.mind.note("prototypes"))
