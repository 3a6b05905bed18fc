"""What the stages share: the other nodes, and a cache of everything remembered so far."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from elija_core.acoustics import AcousticModel, Speaker
from elija_core.hearing import Perception
from elija_core.lesson import TurnKind
from elija_core.memory import Action, Association, Change, Memory, Note, Turn, Unit, Word
from elija_core.motor import Synthesiser
from elija_core.reward import Reward
from elija_core.sound import NO_SOUND, Sound

_SOUNDS_IN_A_BATCH = 128
"""A ROS graph holds several copies of its largest message, so audio is read in batches."""


class Agent:
    """The executive's peers, and a write-through cache of all the memory but its audio.

    Read its tables freely, and change them only by `commit`. Then whatever a stage derives from
    them, it can derive again after a crash. ``space`` has the synthesiser's parameters.
    """

    def __init__(
        self, synth: Synthesiser, perception: Perception, reward: Reward, memory: Memory
    ) -> None:
        self.synth = synth
        self.perception = perception
        self.reward = reward
        self.memory = memory
        self.space = synth.motor_space()
        self.actions: dict[int, Action] = {}
        self.turns: list[Turn] = []
        """Every turn, at its own index, with ``heard`` empty."""
        self.associations: dict[tuple[int, int], Association] = {}
        """By turn and action."""
        self.words: dict[str, Word] = {}
        """By object, in the order met."""
        self.units: dict[int, Unit] = {}
        """By action."""
        self.models: dict[str, AcousticModel] = {}
        """By front end."""
        self.speakers: dict[tuple[str, int], Speaker] = {}
        """By front end and id."""
        self.next_action = 0
        """The lowest id above those of all actions."""
        self._notes: dict[str, str] = {}
        self._before_answer: tuple[int, list[dict[Any, Any]]] | None = None
        """The count of turns then, and what has been replaced in each table since (None if new)."""
        self._absorb(memory.recall())
        learnt_on = self.note("synthesiser", self.space.identity)
        if learnt_on != self.space.identity:
            raise ValueError(
                f"this memory was learnt on the synthesiser {learnt_on!r}, and its patterns mean"
                f" nothing to {self.space.identity!r}"
            )

    def note(self, key: str, default: Any = None) -> Any:
        """The JSON document that was last committed under this key, or else ``default``."""
        return json.loads(self._notes[key]) if key in self._notes else default

    def repertoire(self) -> list[Action]:
        """The actions that are kept, by id."""
        return [action for _, action in sorted(self.actions.items()) if action.kept]

    def answers(
        self, associations: Sequence[Association]
    ) -> Iterator[list[tuple[Association, Sound]]]:
        """Each association with the caregiver's audio from its turn, in order and in batches."""
        for start in range(0, len(associations), _SOUNDS_IN_A_BATCH):
            batch = associations[start : start + _SOUNDS_IN_A_BATCH]
            sounds = self.memory.sounds(tuple(link.turn for link in batch))
            yield list(zip(batch, sounds, strict=True))

    def commit(
        self,
        *,
        actions: Iterable[Action] = (),
        turns: Iterable[Turn] = (),
        associations: Iterable[Association] = (),
        words: Iterable[Word] = (),
        notes: Mapping[str, Any] | None = None,
        units: Iterable[Unit] = (),
        models: Iterable[AcousticModel] = (),
        speakers: Iterable[Speaker] = (),
    ) -> None:
        """Store all of these records or none. Each replaces any with its key.

        ``turns`` go on from the last. ``notes`` maps a key to anything that JSON can hold.
        """
        documents = {"synthesiser": self.space.identity, **(notes or {})}
        texts = {key: json.dumps(value, separators=(",", ":")) for key, value in documents.items()}
        new = [Note(key, text) for key, text in texts.items() if self._notes.get(key) != text]
        records = actions, turns, associations, words, new, units, models, speakers
        change = Change(*map(tuple, records))  # type: ignore[arg-type]
        self.memory.commit(change)
        if any(len(turn.heard.samples) or turn.kind == TurnKind.TRY for turn in change.turns):
            self._before_answer = len(self.turns), [{} for _ in self._tables()]
        self._absorb(change)

    def undo(self) -> None:
        """Go back to just before the caregiver's last answer or verdict, but never further."""
        if self._before_answer is None:
            return
        turns, earlier = self._before_answer
        added = [
            {key: table[key] for key, was in then.items() if was is None}
            for table, then in zip(self._tables(), earlier, strict=True)
        ]
        changed = [{key: was for key, was in then.items() if was is not None} for then in earlier]
        restored = _as_change([], *changed)
        self.memory.revert(_as_change(self.turns[turns:], *added), restored)
        self._before_answer = None
        for table, keys in zip(self._tables(), added, strict=True):
            for key in keys:
                del table[key]
        del self.turns[turns:]
        self.next_action = max(self.actions, default=-1) + 1
        self._absorb(restored)

    def _tables(self) -> list[dict[Any, Any]]:
        lexicons: list[dict[Any, Any]] = [self.actions, self.associations, self.words]
        return [*lexicons, self._notes, self.units, self.models, self.speakers]

    def _absorb(self, change: Change) -> None:
        updates: list[dict[Any, Any]] = [
            {action.id: action for action in change.actions},
            {(link.turn, link.action): link for link in change.associations},
            {word.object_id: word for word in change.words},
            {note.key: note.text for note in change.notes},
            {unit.action: unit for unit in change.units},
            {model.front_end: model for model in change.models},
            {(each.front_end, each.id): each for each in change.speakers},
        ]
        for at, (table, update) in enumerate(zip(self._tables(), updates, strict=True)):
            if self._before_answer:
                earlier = self._before_answer[1][at]
                earlier |= {key: table.get(key) for key in update if key not in earlier}
            table |= update
        self.next_action = max([self.next_action, *(action.id + 1 for action in change.actions)])
        self.turns += [replace(turn, heard=NO_SOUND) for turn in change.turns]


def _as_change(turns: list[Turn], *tables: dict[Any, Any]) -> Change:
    actions, associations, words, _, *hearing = (tuple(table.values()) for table in tables)
    notes = tuple(Note(*item) for item in tables[3].items())
    return Change(actions, tuple(turns), associations, words, notes, *hearing)
