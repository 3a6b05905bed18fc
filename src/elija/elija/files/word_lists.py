"""Word lists: one entry a line, or a spreadsheet's column."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from elija.files.text import read_text
from elija_core.lesson import object_id_of

MAX_WORDS = 10_000
MAX_CHARACTERS = 60

_HEADING = re.compile(
    r"((target|english|first)[ _])?words?([ _]?list)?|(liste de )?mots?|(wort|wörter)(liste)?"
    r"|stimul(us|i)",
    re.IGNORECASE,
)
_UNSAFE = re.compile(r'^\.|[/\\<>:"|?*%]')


def read_words(path: Path | str) -> list[str]:
    """A list's entries, as ``tidy`` leaves them. Blank lines and ``#`` comments are skipped."""
    path = Path(path)
    try:
        return tidy(_column(read_text(path), spreadsheet=path.suffix.lower() in {".csv", ".tsv"}))
    except (csv.Error, _BadList) as error:
        raise ValueError(f"{path}: {error}") from error


def tidy(entries: Iterable[str]) -> list[str]:
    """The entries in order, each once, with plain spaces and composed accents."""
    if isinstance(entries, str | Path):
        raise _BadList(f"expected a list of words, not {entries!r}; read_words reads a file")
    words = [word for word in dict.fromkeys(map(_plain, entries)) if word]
    if not words:
        raise _BadList("the list has no words")
    if len(words) > MAX_WORDS:
        raise _BadList(f"the list has {len(words):,} words, and the limit is {MAX_WORDS:,}")
    for word in words:
        if len(word) > MAX_CHARACTERS or len(file_name(word).encode()) > 255:
            raise _BadList(f"'{word[:20]}...' is over the limit of {MAX_CHARACTERS} characters")
        if not word.isprintable() or not any(map(str.isalnum, word)):
            raise _BadList(f"{word!r} is not something that can be said")
    return words


def distinct(words: Iterable[str]) -> list[str]:
    """The first entry for each object: "Spiel" and "spiel" are taught as one."""
    first: dict[str, str] = {}
    for word in words:
        first.setdefault(object_id_of(word), word)
    return list(first.values())


def file_name(word: str) -> str:
    """The entry with its unsafe characters percent-encoded, so that no two share a file."""
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0], safe="").replace(".", "%2E"), word) + ".wav"


class _BadList(ValueError):
    """A fault of the list, which ``read_words`` pins on its file."""


def _plain(entry: str) -> str:
    if not entry.isprintable():
        entry = "".join(char for char in entry if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", " ".join(entry.split()))


def _column(text: str, spreadsheet: bool) -> list[str]:
    """The column headed "word", or else the only one."""
    text = re.sub(r"(?m)^([^\S\n]*#|sep=).*", "", re.sub("\r\n?|\x1a", "\n", text))
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=text.count), strict=True)
    rows = [[_plain(cell) for cell in row] for row in reader]
    crowded = [line for line, row in enumerate(rows, 1) if sum(map(bool, row)) > 1]
    if spreadsheet or crowded:
        for line, row in enumerate(rows[:5], 1):
            headed = [column for column, cell in enumerate(row) if _HEADING.fullmatch(cell)]
            if len(headed) > 1:
                raise _BadList(f"line {line} heads several columns as words; keep only one")
            for column in headed:
                return [later[column] for later in rows[line:] if len(later) > column]
            if not crowded and "".join(row).isalpha():
                break  # The list has begun: this is a word, and no title.
    if crowded:
        raise _BadList(
            f"line {crowded[0]} has several entries; put one on each line, or head a column 'word'"
        )
    return ["".join(row) for row in rows]
