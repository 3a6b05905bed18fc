"""Learning words as rows of units, and practising them against her echo."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

import numpy as np
from pydantic import Field

from elija_core.lesson import Signal, Stage, TurnKind
from elija_core.memory import NO_ACTION, Action, Turn, Word
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_executive.conversation import MOST_TRIES
from elija_executive.step import Context, Step, StepSettings
from elija_executive.units.averaging import average
from elija_executive.units.drafts import Draft, Drafter
from elija_executive.units.frames import Speech, hear
from elija_executive.units.inventory import Inventory, babbled
from elija_executive.units.prototypes import Prototypes

_PATIENCE = 6
"""Elija stops practising a word once she has let this many of its sayings pass in silence."""
_GOOD_ENOUGH = 1.5
"""An echo that differs from her word by no more frames than this is her word."""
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
        self._taken: deque[Turn] = deque()

    def run(self) -> None:
        if self.mind.note("prototypes") is None or self.progress is None:
            inventory = Inventory(self.mind)
            _, answers = inventory.answers()
            if not answers:
                raise ValueError("she answered no babble, so Elija has no sounds to make words of")
            everything, _ = average(answers, inventory.efforts())
            prototypes = everything.only([unit.id for unit in inventory.kept()])
            notes = {"prototypes": prototypes.as_note()}
            self.commit(self.progress or {"verdicts": []}, notes=notes)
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
        drafter = self._drafter(sound)
        return drafter.action(drafter.first).pattern

    def _learn(self, asked: Turn) -> None:
        """If she accepts no try, the word is the first, in which Elija had most faith."""
        self.report(len(self.mind.words) - 1, 0)
        drafter, random = self._drafter(asked.heard), self.random(asked.index)
        drafts = self._practised(drafter, random)
        drafts += [drafter.varied(drafts[0], random) for _ in range(MOST_TRIES + 1 - len(drafts))]
        tries = _distinct([drafter.action(draft) for draft in drafts])[:MOST_TRIES]
        verdicts = self._offer(tries, asked.object_id)
        accepted = verdicts[-1].signal == Signal.ACCEPT
        final = verdicts[-1] if accepted else verdicts[0]
        word = replace(self.mind.words[asked.object_id], action=final.action, accepted=accepted)
        self._taken.clear()
        self.commit({"verdicts": self._tallied(verdicts)}, words=[word])

    def _practised(self, drafter: Drafter, random: np.random.Generator) -> list[Draft]:
        """Say the best draft again beside a few variations of it, until her echo is her word."""
        drafts, left, batch = [drafter.first], self.settings.echoes, [drafter.first] * 2
        unanswered = 0
        while unanswered < _PATIENCE and (batch := batch[:left]):
            self.conversation.rehearse([drafter.action(draft) for draft in dict.fromkeys(batch)])
            for draft in batch:
                self.report(len(self.mind.words) - 1, 0)
                echo = self._echo(drafter.action(draft))
                drafter.note_echo(draft, echo)
                unanswered = 0 if echo else unanswered + 1
            left -= len(batch)
            drafts.sort(key=attrgetter("cost"))
            best = drafts[0]
            if best.fault > _GOOD_ENOUGH and left >= _BATCH:
                fresh = [drafter.varied(best, random) for _ in range(_BATCH - 1)]
                batch = [min(drafts, key=lambda d: d.fault + d.handicap), *fresh]
                drafts += fresh
            else:
                batch = [best] * (len(best.faults) < 2)
        return drafts

    def _echo(self, action: Action) -> Speech | None:
        if not (turn := self._recalled(TurnKind.BABBLE)):
            turn = self.conversation.babble(action)
            self.commit(actions=[action], **babbled(turn))
        return hear(self.mind.perception, [turn.heard])[0] if len(turn.heard.samples) else None

    def _offer(self, tries: list[Action], object_id: str) -> list[Turn]:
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
                tries = self._heard_again(object_id) + tries
            judged = _distinct([self.mind.actions[each.action] for each in verdicts])
            tries = _distinct(judged + tries)[len(judged) :]
        return verdicts

    def _heard_again(self, object_id: str) -> list[Action]:
        """A fresh first draft, if she does say the word again."""
        if not (turn := self._recalled(TurnKind.ASK)):
            turn = self.conversation.ask(object_id)
            self.commit(turns=[turn])
        if turn.object_id != object_id or not len(turn.heard.samples):
            return []
        drafter = self._drafter(turn.heard)
        return [drafter.action(drafter.first)]

    def _recalled(self, kind: TurnKind) -> Turn | None:
        return self._taken.popleft() if self._taken and self._taken[0].kind == kind else None

    def _tallied(self, verdicts: Sequence[Turn]) -> list[tuple[int, float, float]]:
        """An accepted try confirms each of its units. They share the blame for a rejected one."""
        tally = {unit: [yes, no] for unit, yes, no in self.progress["verdicts"]}
        for turn in verdicts:
            parts = self.mind.actions[turn.action].parts
            for unit in parts if turn.signal != Signal.NONE else ():
                accepted = turn.signal == Signal.ACCEPT
                tally.setdefault(unit, [0, 0])[not accepted] += 1 if accepted else 0.5 / len(parts)
        return [(unit, yes, round(no, 3)) for unit, (yes, no) in sorted(tally.items())]

    def _drafter(self, word: Sound) -> Drafter:
        prototypes = self._prototypes.after(self.progress["verdicts"])
        return Drafter(self.mind, prototypes, hear(self.mind.perception, [word])[0])

    @cached_property
    def _prototypes(self) -> Prototypes:
        if self.progress is None:
            raise ValueError("Elija has not finished babbling; run `elija learn` to go on")
        return Prototypes.from_note(self.mind.note("prototypes"))


def _distinct(actions: Sequence[Action]) -> list[Action]:
    keys = [a.pattern.targets.tobytes() + a.pattern.durations_s.tobytes() for a in actions]
    return [action for at, action in enumerate(actions) if keys.index(keys[at]) == at]
