"""Telling the files that Elija made from anyone else's, which no command writes over."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable
from pathlib import Path

PLOT_MARK = {"Title": "Drawn by Elija"}
"""The metadata of a picture that Elija has drawn."""
_WAV_HEADER = struct.Struct("<4sI8sIHHIIHH4sI")


def is_own_sound(path: Path, rate_hz: int) -> bool:
    """Whether the file has, to the byte, the header of a sound that Elija says at this rate."""
    size = path.stat().st_size
    fields = b"RIFF", size - 8, b"WAVEfmt ", 16, 1, 1, rate_hz, 2 * rate_hz, 2, 16, b"data"
    with path.open("rb") as file:
        header = file.read(_WAV_HEADER.size)
    return len(header) == _WAV_HEADER.size and _WAV_HEADER.unpack(header) == (*fields, size - 44)


def is_own_plot(path: Path) -> bool:
    return PLOT_MARK["Title"].encode() in path.read_bytes()


def check_free(
    path: Path, is_own: Callable[[Path], bool], advice: str, inputs: Iterable[Path | None] = ()
) -> None:
    """Refuse if writing to ``path`` would replace an input, or a file that Elija did not make."""
    if not path.is_file():
        return
    if any(each and each.exists() and path.samefile(each) for each in inputs):
        raise ValueError(f"{path} is this command's own input; {advice}")
    if path.stat().st_size and not is_own(path):
        raise ValueError(f"{path} exists, and Elija did not make it; {advice}")
