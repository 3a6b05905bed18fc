"""Finding a bag's files. The folder decides, since a killed recorder's metadata.yaml is stale."""

from __future__ import annotations

import re
import shutil
from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import zstandard

from elija_bags.mcap_file import McapFile
from elija_bags.sqlite_file import SqliteFile
from elija_bags.storage import Storage, claimed

_PART = re.compile(r"(?!\._)(?P<series>.*?)(?:_(?P<number>\d+))?\.(?:mcap|db3)", re.DOTALL)
"""A bag is split into ``series_0``, ``series_1`` and so on. macOS adds the ``._`` files."""
_ZSTD = ".zstd"


def find_parts(path: Path, listed: Collection[str]) -> list[Path]:
    """The parts of the bag at ``path`` in order, each by its uncompressed name.

    ``listed`` are the names in metadata.yaml. If those are there, a file that is named like none of
    them, such as a converted copy, is left out.
    """
    files = path.iterdir() if path.is_dir() else [path]
    parts = {file.with_name(file.name.removesuffix(_ZSTD)) for file in files}
    parts = {part for part in parts if _PART.fullmatch(part.name)}
    series = {_series(name) for name in _names(listed)}
    ours = {part for part in parts if _series(part.name) in series}
    return sorted(ours or parts, key=lambda part: _natural_order(part.name))


def missing_parts(parts: Collection[Path], listed: Collection[str]) -> list[str]:
    """The names that are listed but absent, or that are skipped in the parts' numbering."""
    present = {part.name for part in parts}
    expected = _names(listed) if present & _names(listed) else set()
    for before, after in pairwise(map(_parsed, sorted(present, key=_natural_order))):
        if before["number"] and after["number"] and _series(before[0]) == _series(after[0]):
            series, suffix = _series(before[0])
            if int(after["number"]) > (following := int(before["number"]) + 1):
                expected.add(f"{series}_{following}{suffix}")
    return sorted(expected - present, key=_natural_order)


def open_part(part: Path, scratch: Path) -> Storage:
    """A kill can leave a part beside its compressed copy, with either half written."""
    if (packed := part.with_name(part.name + _ZSTD)).exists():
        unpacked = _decompressed(packed, claimed(scratch / part.name))
        if part.exists() and part.stat().st_size >= unpacked.stat().st_size:
            unpacked.unlink()
        else:
            part = unpacked
    return McapFile(part) if part.suffix == ".mcap" else SqliteFile(part, scratch)


def _decompressed(source: Path, target: Path) -> Path:
    """As much as can be. If that is not all, the part's reader finds that it is cut short."""
    with source.open("rb") as file, target.open("wb") as out, suppress(zstandard.ZstdError):
        reader = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        shutil.copyfileobj(reader, out)
    return target


def _names(listed: Collection[str]) -> set[str]:
    names = (Path(name).name.removesuffix(_ZSTD) for name in listed)
    return set(filter(_PART.fullmatch, names))


def _series(name: str) -> tuple[str, str]:
    return _parsed(name)["series"], Path(name).suffix


def _parsed(name: str) -> re.Match[str]:
    match = _PART.fullmatch(name)
    assert match
    return match


def _natural_order(name: str) -> str:
    """Part 10 comes after part 9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)
