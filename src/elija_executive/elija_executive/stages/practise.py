"""Learning words as rows of units, and practising them against her reformulations."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

import numpy as np
from pydantic import Field

from elija_core.acoustics import AcousticModel, Answer, Speaker
from elija_core.lesson import Signal, Stage, TurnKind
from elija_core.memory import NO_ACTION, Action, Turn, Unit, Word
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_executive.conversation import MOST_TRIES
from elija_executive.step import Context, Step, StepSettings
from elija_executive.units.drafts import Draft, Drafter
from elija_executive.units.inventory import Inventory, answer_to, babbled
from elija_executive.units.priors import prior_costs

_PATIENCE = 6
"""Elija stops practising a word once she has let this many of its sayings pass in silence."""
_GOOD_ENOUGH = 1.5
"""An answer that differs from her word by no more frames than this is her word."""
_BATCH = 4


class PractiseSettings(StepSettings):
    echoes: int = Field(26, ge=0, le=400)
    """The most times that Elija says a word for her to say back, before it asks for a verdict."""
    tries: int = Field(MOST_TRIES, ge=1, le=MOST_TRIES)
    """The most verdicts that it asks for."""


class Practise(Step[PractiseSettings]):
    """A word that a crash cut short is gone through again, with its turns read from the memory."""

    Settings = PractiseSettings
    state = Stage.LEARN_WORDS
    recurs = True

    def __init__(self, name: str, settings: PractiseSettings, context: Context) -> None:
        super().__init__(name, settings, context)
        self._inventory = Inventory(self.mind)
        self._taken: deque[Turn] = deque()
        self._answers: list[Answer] = []
        """Her answers while one word is practised."""

    def run(self) -> None:
        model = self._model
        if model.front_end not in self.mind.models:
            self.commit(models=[model])
        if self.progress is None:
            self.commit({})
        if "asked" in self.progress:
            turns = self.mind.turns[self.progress["asked"] :]
            sounds = self.mind.memory.sounds(tuple(turn.index for turn in turns))
            self._taken += (replace(t, heard=s) for t, s in zip(turns, sounds, strict=True))
            self._learn(self._taken.popleft())
        while (turn := self.conversation.ask()).signal != Signal.FINISH:
            if turn.signal != Signal.SHOW or not len(turn.heard.samples):
                self.commit(turns=[turn])
                continue
            word = Word(turn.object_id, turn.index, NO_ACTION, False)
            earlier = self.mind.words.get(turn.object_id, word)
            progress = {**self.progress, "asked": turn.index}
            self.commit(progress, turns=[turn], words=[replace(earlier, turn=turn.index)])
            self._learn(turn)
        self.report(len(self.mind.words), len(self.mind.words))

    def repeat(self, sound: Sound) -> MotorPattern:
        if self.progress is None and not self.mind.models:
            raise ValueError("Elija has not finished babbling; run `elija learn` to go on")
        drafter = self._drafter(sound, self._inventory.speaker_of(sound, self._model))
        return drafter.action(drafter.first).pattern

    def _learn(self, asked: Turn) -> None:
        """If she accepts no try, the word is the first, in which Elija had most faith."""
        self.report(len(self.mind.words) - 1, 0)
        speaker = self._inventory.speaker_of(asked.heard, self._model)
        drafter, random = self._drafter(asked.heard, speaker), self.random(asked.index)
        drafts = self._practised(drafter, random)
        drafts += [drafter.varied(drafts[0], random) for _ in range(MOST_TRIES + 1 - len(drafts))]
        tries = _distinct([drafter.action(draft) for draft in drafts])[:MOST_TRIES]
        verdicts = self._offer(tries, asked.object_id, speaker)
        accepted = verdicts[-1].signal == Signal.ACCEPT
        final = verdicts[-1] if accepted else verdicts[0]
        word = replace(self.mind.words[asked.object_id], action=final.action, accepted=accepted)
        speakers = []
        if self._model.voiceprints.size:
            said = self.mind.actions[final.action]
            hers = Answer(asked.index, asked.heard, said.parts * accepted, said.shape * accepted)
            speakers.append(self.mind.perception.adapt(speaker, [hers, *self._answers]))
        self._taken.clear()
        self._answers.clear()
        self.commit({}, words=[word], units=self._tallied(verdicts), speakers=speakers)

    def _practised(self, drafter: Drafter, random: np.random.Generator) -> list[Draft]:
        """Say the best draft again beside a few variations of it, until her answer is her word."""
        drafts, left, batch = [drafter.first], self.settings.echoes, [drafter.first] * 2
        unanswered = 0
        while unanswered < _PATIENCE and (batch := batch[:left]):
            self.conversation.rehearse([drafter.action(draft) for draft in dict.fromkeys(batch)])
            for draft in batch:
                self.report(len(self.mind.words) - 1, 0)
                answer = self._said_back(drafter.action(draft))
                drafter.note_answer(draft, answer)
                unanswered = 0 if len(answer.samples) else unanswered + 1
            left -= len(batch)
            drafts.sort(key=attrgetter("cost"))
            best = drafts[0]
            if best.error > _GOOD_ENOUGH and left >= _BATCH:
                fresh = [drafter.varied(best, random) for _ in range(_BATCH - 1)]
                batch = [min(drafts, key=lambda d: d.error + d.prior_cost), *fresh]
                drafts += fresh
            else:
                batch = [best] * (len(best.errors) < 2)
        return drafts

    def _said_back(self, action: Action) -> Sound:
        if not (turn := self._recalled(TurnKind.BABBLE)):
            turn = self.conversation.babble(action)
            self.commit(actions=[action], **babbled(turn))
        self._answers += answer_to(action, turn.index, turn.heard)
        return turn.heard

    def _offer(self, tries: list[Action], object_id: str, speaker: Speaker) -> list[Turn]:
        """The turns in which she judged a try, until she accepts one or moves on."""
        verdicts: list[Turn] = []
        self.conversation.rehearse(tries)
        while tries and len(verdicts) < self.settings.tries:
            if not (turn := self._recalled(TurnKind.TRY)):
                numbered = [replace(t, id=self.mind.next_action + n) for n, t in enumerate(tries)]
                turn = self.conversation.offer(numbered, object_id)
                self.commit(actions=[t for t in numbered if t.id == turn.action], turns=[turn])
            verdicts.append(turn)
            if turn.signal not in (Signal.REJECT, Signal.AGAIN):
                break
            if turn.signal == Signal.AGAIN and len(verdicts) < self.settings.tries:
                tries = self._heard_again(object_id, speaker) + tries
            judged = _distinct([self.mind.actions[each.action] for each in verdicts])
            tries = _distinct(judged + tries)[len(judged) :]
        return verdicts

    def _heard_again(self, object_id: str, speaker: Speaker) -> list[Action]:
        """A fresh first draft, if she does say the word again."""
        if not (turn := self._recalled(TurnKind.ASK)):
            turn = self.conversation.ask(object_id)
            self.commit(turns=[turn])
        if turn.object_id != object_id or not len(turn.heard.samples):
            return []
        drafter = self._drafter(turn.heard, speaker)
        return [drafter.action(drafter.first)]

    def _recalled(self, kind: TurnKind) -> Turn | None:
        return self._taken.popleft() if self._taken and self._taken[0].kind == kind else None

    def _tallied(self, verdicts: Sequence[Turn]) -> list[Unit]:
        """An accepted try confirms each of its units. They share the blame for a rejected one."""
        units: dict[int, Unit] = {}
        for turn in verdicts:
            parts = self.mind.actions[turn.action].parts
            for part in parts if turn.signal != Signal.NONE else ():
                unit = units.get(part, self.mind.units[part])
                if turn.signal == Signal.ACCEPT:
                    units[part] = replace(unit, confirmed=unit.confirmed + 1)
                else:
                    units[part] = replace(unit, refuted=unit.refuted + 0.5 / len(parts))
        return [replace(unit, refuted=round(unit.refuted, 3)) for unit in units.values()]

    def _drafter(self, word: Sound, speaker: Speaker) -> Drafter:
        priors = prior_costs(self._model, self._efforts, self.mind.units.values())
        return Drafter(self.mind, self._model, priors, word, speaker)

    @cached_property
    def _efforts(self) -> dict[int, float]:
        return self._inventory.efforts()

    @cached_property
    def _model(self) -> AcousticModel:
        """The memory's, or else one fitted to her answers now. Perception is given it."""
        if not (model := self._inventory.model()):
            if not (found := self._inventory.fit()):
                raise ValueError(self._why_no_model())
            model = found[1].model.only([unit.id for unit in self._inventory.kept()])
        self.mind.perception.adopt(model)
        return model

    def _why_no_model(self) -> str:
        if not self.mind.models:
            return "she answered no babble, so Elija has no sounds to make words of"
        front_end, others = self.mind.perception.front_end(), " and ".join(self.mind.models)
        return f"Elija has heard no answer through the front end {front_end!r}, only {others}"


def _distinct(actions: Sequence[Action]) -> list[Action]:
    keys = [a.pattern.targets.tobytes() + a.pattern.durations_s.tobytes() for a in actions]
    return [action for at, action in enumerate(actions) if keys.index(keys[at]) == at]
