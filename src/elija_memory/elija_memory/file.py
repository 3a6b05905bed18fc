"""Opening the memory's file without ever harming one that is not ours to change."""

from __future__ import annotations

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.resources import files
from pathlib import Path

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Elja")

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full; every finished turn is safe, so free some and resume",
    sqlite3.SQLITE_IOERR: "the disk is full or failing; every finished turn is safe",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file can't be opened; is its folder there, and writable?",
    sqlite3.SQLITE_CORRUPT: "the file is damaged, and has been left as it is",
    sqlite3.SQLITE_NOTADB: "the file is damaged or is not a memory, and has been left as it is",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ones that name the file and the cause."""
    try:
        yield
    except sqlite3.IntegrityError as error:
        raise ValueError(f"{path} refuses the change: {error}") from error
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, error)
        raise OSError(f"{path}: {cause}") from error


@contextmanager
def opened(path: Path, read_only: bool) -> Iterator[sqlite3.Connection]:
    """A connection to a memory of this format. A writer makes one if there is none."""
    with ExitStack() as stack:
        if read_only and not path.is_file():
            raise ValueError(f"{path}: there is no such memory")
        if not read_only:
            stack.enter_context(_sole_writer(path))
        with explained(path):
            # A write-ahead log needs a writable folder, even to read. With no log, nothing changes.
            frozen = read_only and not os.access(path.parent, os.W_OK)
            frozen = frozen and not Path(f"{path}-wal").exists()
            uri = path.resolve().as_uri() + ("?immutable=1" if frozen else "")
            database = sqlite3.connect(uri, uri=True, check_same_thread=False)
            stack.enter_context(closing(database))
            database.execute(f"PRAGMA query_only = {read_only}")
            _prepare(database, path, read_only)
        yield database


def _prepare(database: sqlite3.Connection, path: Path, read_only: bool) -> None:
    [(owner, version, tables)] = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    )
    if tables and owner != APPLICATION_ID:
        raise ValueError(f"{path} is a database, but not a memory of Elija's")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{path} is from a newer Elija: it has format {version}, and this one reads up to"
            f" {FORMAT_VERSION}"
        )
    if read_only:
        if not tables:
            raise ValueError(f"{path} is empty; run `elija learn` to go on")
        return
    # With FULL, a finished turn outlasts a power cut as well as a crash.
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
    )
    if not tables:
        database.executescript(
            f"BEGIN; {files('elija_memory').joinpath('schema.sql').read_text()}"
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
            "COMMIT;"
        )


@contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    """The lock is on a file of its own: closing any handle on a database drops SQLite's locks."""
    real = path.resolve()
    lock = real.with_name(f".{real.name}.lock")
    try:
        handle = lock.open("a")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path.parent)) from error
    with handle:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"{path} is in use: another Elija is writing to it") from None
        yield
