"""Checksums of sounds, patterns and models, since SQLite notices no change within a value."""

from __future__ import annotations

import sqlite3
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

Row = tuple[Any, ...]

KEY_COLUMNS = dict.fromkeys(["actions", "sounds", "words", "models", "prosodies"], 1)
KEY_COLUMNS |= {"layers": 2, "speakers": 2}
"""The tables that have checksums, and how many of each one's first columns are its key.

They hold the sounds, the patterns and the models. The rest are open to a lesion study's SQL.
"""

_COLUMNS = {"words": "object_id, turn, action, accepted"}
"""SQLite numbers the words itself, so ``met`` is no part of a word's row."""
_float64 = struct.Struct("<d").pack


class ChangedRowError(ValueError):
    """A row is not as it was stored."""


def store(database: sqlite3.Connection, table: str, rows: Iterable[Row]) -> None:
    """Record the checksums of these rows of a table."""
    entries = [(table, _key(table, row), _crc(row)) for row in rows]
    database.executemany("REPLACE INTO checksums VALUES (?, ?, ?)", entries)


def store_all(database: sqlite3.Connection) -> None:
    """Record the checksum of every row as it is now."""
    for table in KEY_COLUMNS:
        store(database, table, _select(database, table))


def checked(database: sqlite3.Connection, table: str, turn: int | None = None) -> Iterator[Row]:
    """A table's rows in order of storage, or those of one turn. Raises `ChangedRowError`.

    A memory that is being read in an earlier format has no checksums, and is taken as it is.
    """
    key = "" if turn is None else f" AND key = '{turn:d}'"
    crcs = dict(database.execute(f"SELECT key, crc FROM checksums WHERE name = ?{key}", (table,)))
    has_checksums = database.execute("SELECT 1 FROM checksums LIMIT 1").fetchall()
    for row in _select(database, table, "" if turn is None else f"WHERE turn = {turn:d}"):
        if has_checksums and crcs.get(_key(table, row), -1) not in (_crc(row), None):
            raise ChangedRowError(f"row {_key(table, row)} of {table} is not as it was stored")
        yield row


def _select(database: sqlite3.Connection, table: str, where: str = "") -> Iterator[Row]:
    return database.execute(f"SELECT {_COLUMNS.get(table, '*')} FROM {table} {where}")


def _key(table: str, row: Row) -> str:
    return str(row[0]) if KEY_COLUMNS[table] == 1 else f"{row[0]} {row[1]}"


def _crc(row: Row) -> int:
    """CRC-32 of the values in order: blobs as they are, text in UTF-8 and numbers as float64."""
    crc = 0
    for value in row:
        if isinstance(value, str):
            value = value.encode()
        elif not isinstance(value, bytes):
            value = _float64(value + 0.0)  # SQLite drops the sign of a zero, as this sum does.
        crc = zlib.crc32(value, crc)
    return crc
