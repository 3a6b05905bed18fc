"""The word lesson of both courses: ask for a word, offer tries, take verdicts, store the word."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from elija_core.lesson import Signal, Stage, TurnKind
from elija_core.memory import NO_ACTION, Action, Turn, Word
from elija_executive.conversation import MOST_TRIES
from elija_executive.step import Records, S, Step

_MOST_SILENCES = 3
"""Elija moves on when it has been shown an object this many times in a row and heard no word."""


class WordLesson(Step[S]):
    """A stage that learns words. A subclass supplies the candidates, and learns from the verdicts.

    Its progress has the turn in which the word in hand was ``asked``. A word is always gone
    through from that turn, and those of its turns that the memory has are read, not taken again.
    So the lesson goes on in the same way after a crash, a stop or an undo, as long as the
    candidates follow from the memory and `random` alone.
    """

    state = Stage.LEARN_WORDS
    recurs = True
    stored: ClassVar[int]
    """The index of the hearing that a word is stored with, and of its try if none is accepted."""

    @abstractmethod
    def hear(self, turn: Turn, again: bool) -> None:
        """The caregiver has said a word in this turn: a new one, or the one in hand ``again``."""

    @abstractmethod
    def candidates(self) -> Mapping[Any, Action]:
        """Ways to say the word, best first, under any keys. Each key gets at most one verdict."""

    def after_verdict(self, key: Any, verdict: Signal) -> Records:
        """What is learnt from the verdict on this candidate. It is committed with the turn."""
        return {}

    def after_word(self, word: Word, verdicts: Sequence[Turn]) -> Records:
        """What is learnt from all the verdicts on a word. It is committed with the word."""
        return {}

    def learn_words(self, tries: int, most: int | None = None, revisit: bool = False) -> None:
        """Learn words until the caregiver has no more, or this step has begun ``most`` in all.

        ``tries`` is the most verdicts for one word. With ``revisit``, Elija first asks for the
        objects whose words have not been accepted.
        """
        words, note = self.agent.words, self.progress or {}
        unaccepted = [word.object_id for word in words.values() if revisit and not word.accepted]
        owed, begun = note.get("owed", unaccepted), note.get("begun", 0)
        if note.get("object_id"):
            note = {"owed": owed, "begun": begun, "asked": _first_turn(note, self.agent.turns)}
            self.commit(note)
        asked = note.get("asked")
        while asked is not None or begun != most:
            if asked is not None:
                records, asked = self._learn(self.agent.turns[asked], tries), None
            else:
                self.report(len(words), 0)
                if (turn := self.conversation.ask(next(iter(owed), ""))).signal == Signal.FINISH:
                    break
                owed, begun, records = owed[1:], begun + 1, {"turns": [turn]}
                if turn.signal == Signal.SHOW:
                    asked, new = turn.index, Word(turn.object_id, turn.index, NO_ACTION, False)
                    records["words"] = [words.get(turn.object_id, new)]
            self.commit({"owed": owed, "begun": begun, "asked": asked}, **records)
        self.report(len(words), len(words))

    def logged(self, kind: TurnKind) -> Turn | None:
        """The word's next turn of this kind, with its audio, or None if that is still to be taken.

        Call it before each turn. It reports the step's progress, so the step may stop there.
        """
        self.report(len(self.agent.words) - 1, 0)
        if not (turn := next((each for each in self._log if each.kind == kind), None)):
            return None
        self._log.remove(turn)
        return replace(turn, heard=self.agent.memory.sounds((turn.index,))[0])

    def _learn(self, asked: Turn, tries: int) -> Records:
        """Go through the word that was asked for in this turn, and give the records that end it."""
        word, signal = self.agent.words[asked.object_id], Signal.AGAIN
        since = self.agent.turns[asked.index :]
        self._log: list[Turn] = [turn for turn in since if turn.object_id in (word.object_id, "")]
        hearings, verdicts, tried = list[int](), list[Turn](), set[Any]()
        while signal in (Signal.AGAIN, Signal.REJECT) and len(verdicts) < tries:
            if signal == Signal.AGAIN:
                if not (turn := self._listen(word.object_id)):
                    break
                self.hear(turn, again=bool(hearings))
                hearings.append(turn.index)
                word = replace(word, turn=hearings[self.stored])
                self.conversation.rehearse([*self.candidates().values()][:MOST_TRIES])
            if not (untried := {k: a for k, a in self.candidates().items() if k not in tried}):
                break
            key, turn = self._offer(untried, word.object_id)
            tried.add(key)
            verdicts.append(turn)
            signal, accepted = turn.signal, turn.signal == Signal.ACCEPT
            final = turn if accepted else verdicts[self.stored]
            word = replace(word, action=final.action, accepted=accepted)
        return {"words": [word], **(self.after_word(word, verdicts) if verdicts else {})}

    def _listen(self, object_id: str) -> Turn | None:
        """The turn in which the caregiver names the object, or None if Elija should move on."""
        for _ in range(_MOST_SILENCES):
            if not (turn := self.logged(TurnKind.ASK)):
                turn = self.conversation.ask(object_id)
                self.commit(turns=[] if turn.signal == Signal.FINISH else [turn])
            if (turn.signal, turn.object_id) != (Signal.SHOW, object_id):
                break
            if turn.heard.seconds:
                return turn
        return None

    def _offer(self, untried: Mapping[Any, Action], object_id: str) -> tuple[Any, Turn]:
        """The key of the candidate that the caregiver judged, and the turn with the verdict."""
        if turn := self.logged(TurnKind.TRY):
            said = self.agent.actions[turn.action].pattern.to_bytes()
            return next((k for k, a in untried.items() if a.pattern.to_bytes() == said), None), turn
        first = self.agent.next_action
        tries = [replace(action, id=id_) for id_, action in enumerate(untried.values(), first)]
        turn = self.conversation.offer(tries, object_id)
        key, action = [*untried][turn.action - first], tries[turn.action - first]
        self.commit(turns=[turn], actions=[action], **self.after_verdict(key, turn.signal))
        return key, turn


def _first_turn(note: Mapping[str, Any], turns: Sequence[Turn]) -> int:
    """Where the word in hand began, for a run whose progress has its object and tries instead."""
    own = [turn for turn in turns if turn.object_id == note["object_id"]]
    tries = [at for at, turn in enumerate(own) if turn.kind == TurnKind.TRY]
    return own[tries[-len(note["tried"])] - 1 if note["tried"] else -1].index
