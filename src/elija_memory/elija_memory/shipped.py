"""The raised Elija, which ships as a run's folder. docs/model.md describes it."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

from elija_core.acoustics import AcousticModel
from elija_memory.core import MemorySettings, SqliteMemory

FOLDER = Path(__file__).with_name("raised")


def raised_model(front_end: str) -> AcousticModel | None:
    """Its acoustic model for this front end, if it was raised with that one."""
    settings = MemorySettings(path=str(FOLDER / "memory.sqlite"), read_only=True)
    with closing(SqliteMemory(settings)) as memory:
        return next((each for each in memory.recall().models if each.front_end == front_end), None)
