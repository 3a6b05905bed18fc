"""The copy that a bag keeps of its run, from which a replay goes on."""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from elija_bags.storage import claimed
from elija_core.files import PRIVATE_FOLDER

START = "start"
"""The folder in a bag that holds the run as it was when the first turn began."""
_RECIPE = "run.json"
_NEEDED = ("settings", "words")
"""What a replay builds its nodes from. The rest of a recipe only tells where the run came from."""


def is_in_a_run(memory: Path) -> bool:
    return memory.is_absolute() and memory.is_file() and memory.with_name(_RECIPE).is_file()


def copy_run(memory: Path, target: Path) -> None:
    """Copy the run of this memory to a new folder, which is its owner's alone."""
    (partial := target.with_suffix(".partial")).mkdir(PRIVATE_FOLDER)
    recipe = json.loads(memory.with_name(_RECIPE).read_bytes())
    recipe = {key: own if key in _NEEDED else _without_folders(own) for key, own in recipe.items()}
    claimed(partial / _RECIPE).write_text(json.dumps(recipe, indent=2), "utf-8")
    try:
        with (
            closing(sqlite3.connect(f"{memory.as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(claimed(partial / "memory.sqlite"))) as copy,
        ):
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
    except sqlite3.Error as error:
        raise OSError(f"{memory} can't be copied to {target}: {error}") from error
    partial.rename(target)


def _without_folders(value: Any) -> Any:
    """Each full path as ``.../name``, which can't be taken for a preset or for a folder here."""
    if isinstance(value, list):
        return list(map(_without_folders, value))
    if isinstance(value, dict):
        return {key: _without_folders(each) for key, each in value.items()}
    is_path = isinstance(value, str) and Path(value).is_absolute()
    return f".../{Path(value).name}" if is_path else value
