"""What belongs to this user and to no run, since runs get shared. It is kept as XDG asks."""

import os
from pathlib import Path
from urllib.parse import quote

from elija_core.files import PRIVATE_FOLDER, replace_file


def keep(kind: str, key: str, text: str = "") -> None:
    """Each entry is a file of its own, so that the workers of a sweep can't undo each other's."""
    if kept(kind, key) != text:
        _home().mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        (_home() / kind).mkdir(exist_ok=True)
        replace_file(_entry(kind, key), os.fsencode(text), private=True)


def kept(kind: str, key: str) -> str | None:
    """The entry's text, or None if there is no such entry."""
    entry = _entry(kind, key)
    return os.fsdecode(entry.read_bytes()) if entry.is_file() else None


def _entry(kind: str, key: str) -> Path:
    return _home() / kind / quote(key, safe=":")


def _home() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state", "elija")
