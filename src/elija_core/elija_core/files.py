"""Writing a file so that it is never half written, and a person's voice is its owner's alone."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
"""The modes of what holds a person's voice."""


def replace_file(path: Path, data: bytes, *, private: bool = False, durable: bool = True) -> None:
    """Write a file so that a crash, a full disk or, if durable, a power cut leaves it whole.

    A file that is replaced lets in no one whom it kept out. A pipe or a device is written to.
    """
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data, PRIVATE_FILE if private else 0o666, durable)
    except OSError as error:  # That of a full disk names no file.
        raise OSError(error.errno, error.strerror, str(path)) from error


def _replace(path: Path, data: bytes, mode: int, durable: bool) -> None:
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    with suppress(FileNotFoundError):
        mode &= path.stat().st_mode | PRIVATE_FILE
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
