"""The memory node's core."""

from __future__ import annotations

import threading
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from elija_core.memory import Change, Word
from elija_core.pcm import from_pcm
from elija_core.settings import Settings
from elija_core.sound import NO_SOUND, Sound
from elija_memory import rows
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
        # Storing comes first, since a restored word lets go of the turn that is erased.
        statements = rows.storing(restored) | rows.erasing(undone)
        with self._lock, explained(self._path), self._database:
            rows.execute(self._database, statements)

    def recall(self) -> Change:
        with self._lock, explained(self._path), decoding(self._path), self._database:
            self._database.execute("BEGIN")
            return rows.recalled(self._database)

    def words(self) -> tuple[Word, ...]:
        with self._lock, explained(self._path), decoding(self._path):
            return rows.words(self._database)

    def sounds(self, turns: tuple[int, ...]) -> list[Sound]:
        with self._lock, explained(self._path):
            return [self._sound(int(turn)) for turn in turns]

    def _sound(self, turn: int) -> Sound:
        query = "SELECT rate_hz, samples FROM turns LEFT JOIN sounds USING (turn) WHERE turn = ?"
        for rate_hz, samples in self._database.execute(query, (turn,)).fetchall():
            with decoding(self._path):
                return from_pcm(np.frombuffer(samples, "<i2"), rate_hz) if samples else NO_SOUND
        raise ValueError(f"{self._path} has no turn {turn}")
