"""What the two kinds of file in a bag have in common."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from elija_core.files import PRIVATE_FILE


class Message(NamedTuple):
    time_ns: int
    """When the recorder received it."""
    topic: str
    data: bytes


class Storage(Protocol):
    """One file of a bag, which may have been cut short or damaged."""

    topics: dict[str, str]
    """Each topic's type."""
    definitions: dict[str, str]
    """Each type's ``.msg`` text, where the file has it."""
    whole: bool
    """False once some of the file has proved to be missing or unreadable."""

    def counts(self) -> dict[str, int]:
        """How many messages each topic has, if it has any."""
        ...

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        """All that can be read of these topics, in the order written."""
        ...


def claimed(path: Path) -> Path:
    """Make an empty file that is its owner's alone. ``FileExistsError`` if the name is taken."""
    path.touch(PRIVATE_FILE, exist_ok=False)
    return path
