"""The memory node's core."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from elija_core.memory import Change, Word
from elija_core.settings import Settings
from elija_core.sound import Sound
from elija_memory import checksums, rows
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
        new = rows.rows_of(restored)
        with self._lock, explained(self._path), self._database:
            if undone.turns:  # A word that is restored still points to a turn that is erased.
                self._database.executescript("BEGIN; PRAGMA defer_foreign_keys = ON;")
            rows.erase(self._database, undone)
            rows.store(self._database, new)
            for table in new.keys() & checksums.KEY_COLUMNS:
                checksums.store(self._database, table, new[table])

    def recall(self) -> Change:
        with self._reading() as database:
            return rows.recalled(database)

    def words(self) -> tuple[Word, ...]:
        with self._reading() as database:
            return rows.words(database)

    def sounds(self, turns: tuple[int, ...]) -> list[Sound]:
        with self._reading() as database:
            query = "SELECT 1 FROM turns WHERE turn = ?"
            absent = [turn for turn in turns if not database.execute(query, [int(turn)]).fetchall()]
            if not absent:
                return [rows.sound(database, int(turn)) for turn in turns]
        raise ValueError(f"{self._path} has no turn {absent[0]}")

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """In one transaction, so that rows and their checksums are of the same moment."""
        with self._lock, explained(self._path), decoding(self._path), self._database:
            self._database.execute("BEGIN")
            yield self._database
