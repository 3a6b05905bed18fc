"""Learning words as sequences of units, practised against the caregiver's reformulations."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from operator import attrgetter

from numpy.random import Generator
from pydantic import Field

from elija_core.acoustics import AcousticModel, Answer, Speaker
from elija_core.lesson import TurnKind
from elija_core.memory import Action, Turn, Unit, Word
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_executive.conversation import MOST_TRIES
from elija_executive.evidence import with_verdict
from elija_executive.step import Records, StepSettings
from elija_executive.units.candidates import Candidate, CandidateGenerator
from elija_executive.units.inventory import Inventory, answer_to, babble_records
from elija_executive.units.priors import prior_costs
from elija_executive.word_lesson import WordLesson

_PATIENCE = 6
"""Practice of a word stops when this many babbles in a row have had no answer."""
_GOOD_ENOUGH = 1.5
"""Practice stops when the best candidate's error is at most this many frames."""
_BATCH = 4
_BLAME = 0.5
"""The units of a rejected try share this much of a failure."""


class PractiseSettings(StepSettings):
    echoes: int = Field(26, ge=0, le=400)
    """The most reformulations of one word that Elija seeks, before it asks for a verdict."""
    tries: int = Field(MOST_TRIES, ge=1, le=MOST_TRIES)
    """The most verdicts that it asks for."""
    slowness: float = Field(1.0, ge=0.5, le=2)
    """How many times as long as the caregiver it takes over a word, as a young child does."""


class Practise(WordLesson[PractiseSettings]):
    """The candidates are the word's Viterbi decoding, and variations of it that practice favours.

    If the caregiver accepts none, the word is the first try, whose cost was least.
    """

    Settings = PractiseSettings
    stored = 0

    def run(self) -> None:
        if self._model.front_end not in self.agent.models:
            self.commit(models=[self._model])
        self.learn_words(self.settings.tries)

    def hear(self, turn: Turn, again: bool) -> None:
        """A word is practised once. Hearing it again adds that hearing's best decoding."""
        if again:
            generator = self._generator(turn.heard, self._speaker)
            self._tries: dict[bytes, Action] = (
                _by_pattern([generator.action(generator.first)]) | self._tries
            )
            return
        self._speaker: Speaker = self._inventory.speaker_of(turn.heard, self._model)
        self._answers = [Answer(turn.index, turn.heard, (), "")]
        generator, random = self._generator(turn.heard, self._speaker), self.random(turn.index)
        found = self._practise(generator, random)
        found += [generator.vary(found[0], random) for _ in range(MOST_TRIES + 1 - len(found))]
        self._tries = dict(islice(_by_pattern(map(generator.action, found)).items(), MOST_TRIES))

    def candidates(self) -> dict[bytes, Action]:
        return self._tries

    def after_word(self, word: Word, verdicts: Sequence[Turn]) -> Records:
        """Each verdict is evidence on the try's units, and the model adapts to the speaker."""
        units: dict[int, Unit] = {}
        for turn in verdicts:
            for part in (parts := self.agent.actions[turn.action].parts):
                unit = units.get(part, self.agent.units[part])
                units[part] = with_verdict(unit, turn.signal, _BLAME / len(parts))
        records: Records = {
            "units": [replace(u, refuted=round(u.refuted, 3)) for u in units.values()]
        }
        if word.accepted:
            said = self.agent.actions[word.action]
            self._answers[0] = replace(self._answers[0], units=said.parts, shape=said.shape)
        if self._model.can_adapt:
            records["speakers"] = [self.agent.perception.adapt(self._speaker, self._answers)]
        return records

    def repeat(self, sound: Sound) -> MotorPattern:
        """The pattern for the sound's best decoding."""
        if self.progress is None and not self.agent.models:
            raise ValueError("Elija has not finished babbling; run `elija learn` to go on")
        generator = self._generator(sound, self._inventory.speaker_of(sound, self._model))
        return generator.action(generator.first).pattern

    def _practise(self, generator: CandidateGenerator, random: Generator) -> list[Candidate]:
        """Stochastic hill climbing on `Candidate.cost` (our own). Gives all it made, best first.

        Each batch says the candidate with the least error and prior cost again, beside variations
        of the best. A candidate that is good enough is said until it has two reformulations.
        """
        found, left, batch = [generator.first], self.settings.echoes, [generator.first] * 2
        unanswered = 0
        while unanswered < _PATIENCE and (batch := batch[:left]):
            self.conversation.rehearse([generator.action(each) for each in dict.fromkeys(batch)])
            for candidate in batch:
                reformulation = self._reformulation(generator.action(candidate))
                generator.score(candidate, reformulation)
                unanswered = 0 if reformulation.seconds else unanswered + 1
            left -= len(batch)
            found.sort(key=attrgetter("cost"))
            best = found[0]
            if best.error > _GOOD_ENOUGH and left >= _BATCH:
                fresh = [generator.vary(best, random) for _ in range(_BATCH - 1)]
                batch = [min(found, key=lambda each: each.error + each.prior_cost), *fresh]
                found += fresh
            else:
                batch = [best] * (len(best.errors) < 2)
        return found

    def _reformulation(self, action: Action) -> Sound:
        if not (turn := self.logged(TurnKind.BABBLE)):
            turn = self.conversation.babble(action)
            self.commit(actions=[action], **babble_records(turn))
        self._answers += answer_to(action, turn.index, turn.heard)
        return turn.heard

    def _generator(self, word: Sound, speaker: Speaker) -> CandidateGenerator:
        priors = prior_costs(self._model, self._efforts, self.agent.units.values())
        slowness = self.settings.slowness
        return CandidateGenerator(self.agent, self._model, priors, word, speaker, slowness)

    @cached_property
    def _inventory(self) -> Inventory:
        return Inventory(self.agent)

    @cached_property
    def _efforts(self) -> dict[int, float]:
        return self._inventory.efforts()

    @cached_property
    def _model(self) -> AcousticModel:
        """The memory's, or else one fitted to the answers now. Perception adopts it."""
        if not (model := self._inventory.model()):
            if not (found := self._inventory.fit()):
                raise ValueError(self._why_no_model())
            model = found[1].model.only([unit.id for unit in self._inventory.kept()])
        self.agent.perception.adopt(model)
        return model

    def _why_no_model(self) -> str:
        if not self.agent.models:
            return "the caregiver answered no babble, so Elija has no sounds to make words of"
        front_end, others = self.agent.perception.front_end(), " and ".join(self.agent.models)
        return f"Elija has heard no answer through the front end {front_end!r}, only {others}"


def _by_pattern(actions: Iterable[Action]) -> dict[bytes, Action]:
    return {action.pattern.to_bytes(): action for action in actions}
