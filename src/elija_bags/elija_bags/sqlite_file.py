"""Reading a bag's sqlite3 file as far as it goes, without writing to it or beside it."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from elija_bags.storage import Message, claimed

_JOURNALS = ("-wal", "-journal")


class SqliteFile:
    """Implements `Storage`."""

    def __init__(self, path: Path, scratch: Path) -> None:
        """If a kill has left a journal or a torn page, a copy is mended in ``scratch``."""
        self.whole = True
        self._path = _recovered(path.resolve(), scratch)
        with closing(self._connect()) as database:
            rows = database.execute("SELECT id, name, type FROM topics").fetchall()
            self._names = {id_: name for id_, name, _ in rows}
            self.topics = {name: kind for _, name, kind in rows}
            self.definitions: dict[str, str] = {}
            if database.execute("PRAGMA table_info(message_definitions)").fetchall():
                self.definitions.update(
                    database.execute(
                        "SELECT topic_type, encoded_message_definition FROM message_definitions"
                        " WHERE encoding = 'ros2msg' AND encoded_message_definition != ''"
                    )
                )

    def counts(self) -> dict[str, int]:
        return Counter(self._names[id_] for (id_,) in self._rows("topic_id", self.topics))

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        for time_ns, id_, data in self._rows("timestamp, topic_id, data", topics):
            yield Message(time_ns, self._names[id_], data)

    def _rows(self, columns: str, topics: Collection[str]) -> Iterator[Any]:
        ids = [id_ for id_, name in self._names.items() if name in topics]
        chosen = f"topic_id IN ({','.join('?' * len(ids))})"
        with closing(self._connect()) as database:
            try:
                yield from database.execute(
                    f"SELECT {columns} FROM messages NOT INDEXED WHERE {chosen} ORDER BY id", ids
                )
            except sqlite3.DatabaseError:
                self.whole = False

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(f"{self._path.as_uri()}?immutable=1", uri=True)
        database.execute("PRAGMA writable_schema = ON")  # Or a file cut short is refused whole.
        return database


def _recovered(path: Path, scratch: Path) -> Path:
    beside = {end: path.with_name(path.name + end) for end in _JOURNALS}
    journals = {end: file for end, file in beside.items() if file.exists() and file.stat().st_size}
    size = path.stat().st_size
    with path.open("rb") as file:
        page = int.from_bytes(file.read(18)[16:]) or 1  # As the header has it; 1 means 65,536.
    torn = size % (65_536 if page == 1 else page)
    if not (journals or torn):
        return path
    copy = scratch / f"{path.name}.recovered"
    for end, source in {"": path, **journals}.items():
        shutil.copyfile(source, claimed(copy.with_name(copy.name + end)))
    os.truncate(copy, size - torn)  # SQLite would read the rest of a torn page as zeros.
    if journals:
        with closing(sqlite3.connect(copy)) as database:
            database.execute("PRAGMA journal_mode = DELETE")
    return copy
