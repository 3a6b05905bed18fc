"""Word lists: one entry a line, or a spreadsheet's column."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Self
from urllib.parse import quote

from elija.files.columns import entries_in
from elija.files.text import read_text
from elija_core.entries import MAX_CHARACTERS
from elija_core.lesson import object_id_of

MAX_WORDS = 10_000

_UNSAFE = re.compile(r'^\.|[/\\<>:"|?*%]')


class Entry(str):
    """A word with its pronunciation in IPA, which only the simulated caregiver is given.

    It is a ``str``, the spelling, so it can stand in any list of words.

    >>> words = ["chat", Entry("pull", "pyl")]
    """

    ipa: str

    def __new__(cls, spelling: str, ipa: str = "") -> Self:
        entry = super().__new__(cls, spelling)
        entry.ipa = _plain(ipa)
        return entry


def read_words(path: Path | str) -> list[str]:
    """Read a word list: one entry a line, a spreadsheet's column headed "word", or a CDI form.

    Returns the entries in order, each once. Blank lines and ``#`` comments are skipped. One with a
    cell in a column headed "ipa" or "pronunciation" is an `Entry`. Raises ``ValueError`` with the
    line or the entry, if the file is ambiguous or past a limit.

    >>> read_words("words.txt")[:2]  # doctest: +SKIP
    """
    path = Path(path)
    text = read_text(path)
    try:
        cells = entries_in(_rows(text), spreadsheet=path.suffix.lower() in {".csv", ".tsv"})
        return tidy(Entry(word, ipa) if ipa else word for word, ipa in cells)
    except (csv.Error, ValueError) as error:
        raise ValueError(f"{path}: {error}") from error


def tidy(entries: Iterable[str]) -> list[str]:
    """The entries in order, each once, with plain spaces and composed accents."""
    if isinstance(entries, str | Path):
        raise ValueError(f"expected a list of words, not {entries!r}; read_words reads a file")
    entries = list(entries)
    ipa = pronunciations(entries)
    words = [word for word in dict.fromkeys(map(_plain, entries)) if word]
    if not words:
        raise ValueError("the list has no words")
    if len(words) > MAX_WORDS:
        raise ValueError(f"the list has {len(words):,} words, and the limit is {MAX_WORDS:,}")
    for word in words:
        if len(word) > MAX_CHARACTERS or len(file_name(word).encode()) > 255:
            raise ValueError(f"'{word[:20]}...' is over the limit of {MAX_CHARACTERS} characters")
        if not word.isprintable() or not any(map(str.isalnum, word)):
            raise ValueError(f"{word!r} is not something that can be said")
    return [Entry(word, ipa[word]) if word in ipa else word for word in words]


def pronunciations(entries: Iterable[str]) -> dict[str, str]:
    """The IPA of the entries that have it, by spelling. One object can have only one."""
    entries, by_object = list(entries), dict[str, str]()
    for entry in entries:
        if not (isinstance(entry, Entry) and entry.ipa):
            continue
        if not _plain(entry):
            raise ValueError(f"the pronunciation {entry.ipa!r} has no word")
        if (first := by_object.setdefault(object_id_of(_plain(entry)), entry.ipa)) != entry.ipa:
            raise ValueError(
                f"{entry!r} has two pronunciations, {first} and {entry.ipa}; to teach both, add a"
                f" gloss to one, as in '{entry} (verb)'"
            )
    objects = {word: object_id_of(word) for word in map(_plain, entries if by_object else ())}
    return {word: by_object[each] for word, each in objects.items() if each in by_object}


def distinct(words: Iterable[str]) -> list[str]:
    """The first entry for each object: "Spiel" and "spiel" are taught as one."""
    first: dict[str, str] = {}
    for word in words:
        first.setdefault(object_id_of(word), word)
    return list(first.values())


def file_name(word: str) -> str:
    """The entry with its unsafe characters percent-encoded, so that no two share a file."""
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0], safe="").replace(".", "%2E"), word) + ".wav"


def _plain(entry: str) -> str:
    if not entry.isprintable():
        entry = "".join(char for char in entry if unicodedata.category(char) != "Cf")
    return str(unicodedata.normalize("NFC", " ".join(entry.split())))


def _rows(text: str) -> list[list[str]]:
    text = re.sub(r"(?m)^([^\S\n]*#|sep=).*", "", re.sub("\r\n?|\x1a", "\n", text))
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=text.count), strict=True)
    return [[_plain(cell) for cell in row] for row in reader]
