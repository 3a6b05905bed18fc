"""Opening the memory's file without ever harming one that is not ours to change."""

from __future__ import annotations

import fcntl
import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from elija_core.files import PRIVATE_FILE
from elija_memory import checksums
from elija_memory.migrations import APPLICATION_ID, FORMAT_VERSION, migrate

_HAS_CHECKSUMS = 3
"""The first format that has."""
_DAMAGED = "the file is damaged, and has been left as it is"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full; every finished turn is safe, so free some and resume",
    sqlite3.SQLITE_IOERR: "the disk is full or failing; every finished turn is safe",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file can't be opened; is its folder there, and writable?",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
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
def decoding(path: Path) -> Iterator[None]:
    """A row that makes no record is damage that SQLite can't see."""
    try:
        yield
    except (ValueError, TypeError, KeyError) as error:
        where = f": {error}" if isinstance(error, checksums.ChangedRowError) else ""
        raise OSError(f"{path}: {_DAMAGED}{where}") from error


@contextmanager
def opened(path: Path, read_only: bool) -> Iterator[sqlite3.Connection]:
    """A connection to a memory of this format. Only a writer makes or migrates the file."""
    with ExitStack() as stack:
        if read_only and not path.is_file():
            raise ValueError(f"{path}: there is no such memory")
        protected = any(p.exists() and not os.access(p, os.W_OK) for p in (path, path.parent))
        if protected and not read_only:
            raise OSError(f"{path}: {_CAUSES[sqlite3.SQLITE_READONLY]}")
        if not read_only:
            stack.enter_context(_sole_writer(path))
            if not path.exists():
                path.touch(PRIVATE_FILE)
        with explained(path):
            # Even a reader would make a log, as protected as the file, and so jam later writers.
            frozen = protected and not Path(f"{path}-wal").exists()
            uri = path.resolve().as_uri() + ("?immutable=1" if frozen else "")
            database = stack.enter_context(closing(_connect(uri)))
            version = _version(database, path)
            if not read_only:
                _prepare_to_write(database, path, version)
            elif not version:  # Its writer stopped before it had stored anything.
                database = stack.enter_context(closing(_connect(":memory:")))
            if version < FORMAT_VERSION:
                with decoding(path):
                    migrate(database, version, in_place=not read_only)
            database.execute(f"PRAGMA query_only = {read_only}")
        yield database


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _version(database: sqlite3.Connection, path: Path) -> int:
    """The format, or 0 if it is blank. Raises unless this release can read it."""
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
    return int(version) if tables else 0


def _prepare_to_write(database: sqlite3.Connection, path: Path, version: int) -> None:
    """Writing to a damaged file could spread the damage, so every page and sound is checked."""
    if database.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
        raise OSError(f"{path}: {_DAMAGED}")
    if version >= _HAS_CHECKSUMS:
        with decoding(path):
            deque(checksums.checked(database, "sounds"), maxlen=0)
    for suffix in ("", "-wal", "-shm"):  # SQLite gives a new log the mode of its database.
        with suppress(FileNotFoundError, PermissionError):
            Path(f"{path.resolve()}{suffix}").chmod(PRIVATE_FILE)
    # With FULL, a finished turn outlasts a power cut as well as a crash.
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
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
