"""Another memory for Elija: the usual one, which also logs each turn for `tail -f` to follow."""

import json
from pathlib import Path

from elija_core.memory import Change
from elija_memory.core import MemorySettings, SqliteMemory


class LoggedMemory(SqliteMemory):
    """Implements `elija_core.memory.Memory`. A turn that is undone stays in the log."""

    def __init__(self, settings: MemorySettings) -> None:
        super().__init__(settings)
        self.log = Path(settings.path).with_name("turns.jsonl")

    def commit(self, change: Change) -> None:
        super().commit(change)
        with self.log.open("a") as log:
            for turn in change.turns:
                row = {"turn": turn.index, "kind": turn.kind.name, "heard_s": turn.heard.seconds}
                print(json.dumps(row), file=log)
