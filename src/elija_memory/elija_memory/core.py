"""The memory node's core: records to rows, and back."""

from __future__ import annotations

import threading
from contextlib import ExitStack
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from elija_core.lesson import Signal, TurnKind
from elija_core.memory import Action, Association, Change, Note, Turn, Word
from elija_core.motor import MotorPattern
from elija_core.pcm import from_pcm, to_pcm
from elija_core.settings import Settings
from elija_core.sound import NO_SOUND, Sound
from elija_memory.file import decoding, explained, opened


class MemorySettings(Settings):
    path: str = "memory.sqlite"
    """The SQLite file. It is made if it isn't there."""
    read_only: bool = False
    """Refuse every change. Any number of readers may share a memory with its one writer."""


class SqliteMemory:
    """Implements `Memory`, with one transaction for each change."""

    Settings = MemorySettings

    def __init__(self, settings: MemorySettings) -> None:
        self._path = Path(settings.path).expanduser()
        self._lock = threading.Lock()
        self._held = ExitStack()
        self._database = self._held.enter_context(opened(self._path, settings.read_only))

    def close(self) -> None:
        with self._lock:
            self._held.close()

    def commit(self, change: Change) -> None:
        self.revert(Change(), change)

    def revert(self, undone: Change, restored: Change) -> None:
        turns = [(int(turn.index),) for turn in undone.turns]
        erasures: dict[str, list[tuple[Any, ...]]] = {
            "DELETE FROM notes WHERE key = ?": [(note.key,) for note in undone.notes],
            "DELETE FROM words WHERE object_id = ?": [(word.object_id,) for word in undone.words],
            "DELETE FROM associations WHERE turn = ? AND action = ?": [
                (int(tie.turn), int(tie.action)) for tie in undone.associations
            ],
            "DELETE FROM sounds WHERE turn = ?": turns,
            "DELETE FROM turns WHERE turn = ?": turns,
            "DELETE FROM actions WHERE id = ?": [(int(action.id),) for action in undone.actions],
        }
        with self._lock, explained(self._path), self._database:
            # Storing comes first, since a restored word lets go of the turn that is erased.
            for statement, rows in (self._statements(restored) | erasures).items():
                if rows:
                    self._database.executemany(statement, rows)

    @staticmethod
    def _statements(change: Change) -> dict[str, list[tuple[Any, ...]]]:
        return {
            "REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?, ?, ?)": [
                _action_row(action) for action in change.actions
            ],
            "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?)": [
                (int(t.index), int(t.kind), int(t.action), t.object_id, int(t.signal), t.seconds)
                for t in change.turns
            ],
            "INSERT INTO sounds VALUES (?, ?, ?)": [
                (int(turn.index), turn.heard.rate_hz, to_pcm(turn.heard).tobytes())
                for turn in change.turns
                if len(turn.heard.samples)
            ],
            "REPLACE INTO associations VALUES (?, ?, ?, ?, ?)": [
                (int(a.turn), int(a.action), int(a.category), float(a.confirmed), float(a.refuted))
                for a in change.associations
            ],
            "INSERT INTO words VALUES (NULL, ?1, ?2, ?3, ?4)"
            " ON CONFLICT (object_id) DO UPDATE SET turn = ?2, action = ?3, accepted = ?4": [
                (word.object_id, int(word.turn), int(word.action), bool(word.accepted))
                for word in change.words
            ],
            "REPLACE INTO notes VALUES (?, ?)": [astuple(note) for note in change.notes],
        }

    def recall(self) -> Change:
        with self._lock, explained(self._path), decoding(self._path), self._database:
            self._database.execute("BEGIN")
            rows = self._database.execute
            return Change(
                actions=tuple(_action(*row) for row in rows("SELECT * FROM actions")),
                turns=tuple(
                    Turn(index, TurnKind(kind), action, name, NO_SOUND, Signal(signal), seconds)
                    for index, kind, action, name, signal, seconds in rows("SELECT * FROM turns")
                ),
                associations=tuple(Association(*row) for row in rows("SELECT * FROM associations")),
                words=self._words(),
                notes=tuple(Note(*row) for row in rows("SELECT * FROM notes ORDER BY key")),
            )

    def words(self) -> tuple[Word, ...]:
        with self._lock, explained(self._path), decoding(self._path):
            return self._words()

    def _words(self) -> tuple[Word, ...]:
        rows = self._database.execute("SELECT * FROM words")
        return tuple(Word(name, turn, action, bool(yes)) for _, name, turn, action, yes in rows)

    def sounds(self, turns: tuple[int, ...]) -> list[Sound]:
        with self._lock, explained(self._path):
            return [self._sound(int(turn)) for turn in turns]

    def _sound(self, turn: int) -> Sound:
        query = "SELECT rate_hz, samples FROM turns LEFT JOIN sounds USING (turn) WHERE turn = ?"
        for rate_hz, samples in self._database.execute(query, (turn,)).fetchall():
            with decoding(self._path):
                return from_pcm(np.frombuffer(samples, "<i2"), rate_hz) if samples else NO_SOUND
        raise ValueError(f"{self._path} has no turn {turn}")


def _action_row(action: Action) -> tuple[Any, ...]:
    pattern = action.pattern
    arrays = (pattern.targets, pattern.durations_s, pattern.betas)
    shapes = (pattern.targets.shape[:-1], pattern.durations_s.shape, pattern.betas.shape)
    if set(shapes) != {(pattern.durations_s.size,)} or not pattern.targets.size:
        raise ValueError(f"action {action.id} needs targets, each with a duration and a beta")
    blobs = [array.astype("<f4").tobytes() for array in arrays]
    parts = np.array(action.parts, "<i4").tobytes()
    return (int(action.id), action.shape, *blobs, parts, float(action.value), bool(action.kept))


def _action(
    id_: int,
    shape: str,
    targets: bytes,
    durations_s: bytes,
    betas: bytes,
    parts: bytes,
    value: float,
    kept: int,
) -> Action:
    values, seconds, stiffness = (np.frombuffer(b, "<f4") for b in (targets, durations_s, betas))
    pattern = MotorPattern(values.reshape(len(seconds), -1), seconds, stiffness)
    return Action(id_, shape, pattern, tuple(np.frombuffer(parts, "<i4").tolist()), value, kept > 0)
