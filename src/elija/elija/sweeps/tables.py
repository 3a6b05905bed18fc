"""A sweep's results as tidy tables."""

from __future__ import annotations

import csv
import io
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from scipy.special import stdtrit

from elija.sweeps.infants import MEASURES

Row = dict[str, Any]

STATISTICS = ("measure", "n", "mean", "sd", "ci_low", "ci_high")

_LONGEST_HEADING = 100_000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?(e[-+]?\d+)?")


def summarised(runs: Sequence[Row], factors: Sequence[str]) -> list[Row]:
    """A row for each condition and measure, with the mean over seeds and its 95% interval."""
    samples = defaultdict(list)
    for run in runs:
        for measure in filter(run.__contains__, MEASURES):
            samples[*(run[factor] for factor in factors), measure].append(run[measure])
    return [
        dict(zip([*factors, *STATISTICS], [*key, *_estimate(values)], strict=True))
        for key, values in samples.items()
    ]


def _estimate(values: Sequence[float]) -> tuple[float | None, ...]:
    """Student's t interval. One seed says nothing of the spread."""
    count, mean = len(values), statistics.fmean(values)
    if count == 1:
        return count, mean, None, None, None
    spread = statistics.stdev(values)
    margin = float(stdtrit(count - 1, 0.975)) * spread / math.sqrt(count)
    return count, mean, spread, mean - margin, mean + margin


def csv_bytes(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """UTF-8 with the mark that Excel needs, and with no text that a spreadsheet would run."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines: list[list[Any]] = [columns, *([row.get(column) for column in columns] for row in rows)]
    file = io.StringIO()
    csv.writer(file).writerows(map(_cell, line) for line in lines)
    return file.getvalue().encode("utf-8-sig")


def columns_of(path: Path) -> list[str]:
    """The first row of a file that `csv_bytes` may have written."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return next(csv.reader(io.StringIO(file.read(_LONGEST_HEADING))), [])


def ends_with_columns(columns: Sequence[str], path: Path) -> bool:
    """Whether a table's last columns are these. One with no rows has no columns."""
    found = columns_of(path)
    return found[-len(columns) :] == list(columns) or path.read_bytes() == csv_bytes([])


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value
