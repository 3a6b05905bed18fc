"""Finding the words in a spreadsheet: its only column, a headed one, or a CDI form's.

A column of pronunciations may stand beside them.
"""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Sequence

from elija_core.entries import word_meant

Row = Sequence[str]
Cells = list[tuple[str, str]]
"""Each word, with its pronunciation or ""."""

_HEADING = re.compile(
    r"((target|english|first)[ _])?words?([ _]?list)?|(liste de )?mots?|(wort|wörter)(liste)?"
    r"|stimul(us|i)",
    re.IGNORECASE,
)
_IPA = re.compile(r"ipa|(ipa[ _])?pronunciations?( ?\(ipa\)|[ _]ipa)?", re.IGNORECASE)
_HEADING_WITHIN = 5
"""Rows, for a title may stand above it."""
_TITLE = re.compile(r".*[\d:].*|(\S+ ){3}.*")
"""What is surely a title, and no entry."""
# The MacArthur-Bates Communicative Development Inventories, as Wordbank lays them out.
_CDI_WORD = re.compile(r"(item[ _]?)?definition", re.IGNORECASE)
_CDI_KIND = re.compile(r"type|item[ _]?kind", re.IGNORECASE)
_CDI_ITEM = re.compile(r"item[ _]?(id)?|category", re.IGNORECASE)
_CDI_BLANK = re.compile(r".+['\u2019]s (own )?name", re.IGNORECASE)
"""Such as "pet's name", which each family fills in."""


def entries_in(rows: Sequence[Row], spreadsheet: bool) -> Cells:
    """The cells that hold the words. A plain list of one column has no heading."""
    if crowded := [line for line, row in enumerate(rows, 1) if sum(map(bool, row)) > 1]:
        return _of_table(rows, crowded[0])
    cells = ["".join(row) for row in rows]
    if spreadsheet and _IPA.fullmatch(next(filter(None, cells), "")):
        raise ValueError("it has only pronunciations; put a column headed 'word' beside them")
    return [(cell, "") for cell in cells[_heading_lines(cells) if spreadsheet else 0 :]]


def _of_table(rows: Sequence[Row], first_crowded: int) -> Cells:
    for line, row in enumerate(rows[: max(first_crowded, _HEADING_WITHIN)], 1):
        below, headed = rows[line:], _columns(row, _HEADING)
        if len(headed) > 1:
            raise ValueError(f"line {line} heads several columns as words; keep only one")
        if len(ipa := _columns(row, _IPA)) > 1:
            raise ValueError(f"line {line} heads several columns as pronunciations; keep only one")
        if headed and _is_a_kind(_cells(rows[line - 1 :], headed[0]), line > first_crowded):
            break
        if headed:
            return _with_ipa(below, headed[0], ipa)
        kinds, words = _columns(row, _CDI_KIND), _columns(row, _CDI_WORD)
        if words and (kinds or _columns(row, _CDI_ITEM)):
            return _of_cdi_form(below, words[0], kinds, ipa)
    raise ValueError(
        f"line {first_crowded} has several entries; put one on each line, or head a column 'word'"
    )


def _is_a_kind(column: Sequence[str], under_a_row: bool) -> bool:
    """A column of "word", "word", "phrase" says what its rows are, and holds no list.

    Where its seeming heading stands under another row of the table, any repeats give it away.
    """
    heading, *cells = filter(None, column)
    repeats = len(cells) + 1 - len({heading, *cells}) if under_a_row else cells.count(heading)
    return 2 * repeats >= len(cells) > 0


def _of_cdi_form(
    rows: Sequence[Row], column: int, kinds: Sequence[int], ipa: Sequence[int]
) -> Cells:
    """Its vocabulary checklist, without the items on gestures and grammar."""
    for kind in kinds:
        named = [
            unicodedata.normalize("NFKC", cell).lower().strip(".") for cell in _cells(rows, kind)
        ]
        if others := sorted(set(named) - {"word", ""}):
            print(f"Left out, since they are no words: {', '.join(others)}.", file=sys.stderr)
        rows = [row for row, name in zip(rows, named, strict=True) if name not in others]
    words = [(word_meant(word), sounds) for word, sounds in _with_ipa(rows, column, ipa)]
    if blanks := [word for word, _ in words if _CDI_BLANK.fullmatch(word)]:
        print(f"Left out, since they stand for names: {', '.join(blanks)}.", file=sys.stderr)
    return [(word, sounds) for word, sounds in words if word not in blanks]


def _with_ipa(rows: Sequence[Row], column: int, ipa: Sequence[int]) -> Cells:
    """``ipa`` has the column of pronunciations, if there is one."""
    sounds = _cells(rows, ipa[0]) if ipa else [""] * len(rows)
    return list(zip(_cells(rows, column), sounds, strict=True))


def _heading_lines(cells: Sequence[str]) -> int:
    """How many lines the title and the heading of a single column take."""
    for line, cell in enumerate(cells[:_HEADING_WITHIN], 1):
        if not _HEADING.fullmatch(cell):
            continue
        above = list(filter(None, cells[: line - 1]))
        if not above or not cell.isalpha() or not cells[line - 2] or _TITLE.fullmatch(above[0]):
            return line
        if above[0].isalpha() or above[0].islower():
            return 0  # The list has begun.
        raise ValueError(
            f"{cell!r} on line {line} may be a heading or an entry; put a heading on line 1"
        )
    return 0


def _columns(row: Row, heading: re.Pattern[str]) -> list[int]:
    return [column for column, cell in enumerate(row) if heading.fullmatch(cell)]


def _cells(rows: Sequence[Row], column: int) -> list[str]:
    return [row[column] if column < len(row) else "" for row in rows]
