"""A sweep's results as pictures."""

from __future__ import annotations

import io
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from elija.own_files import PLOT_MARK
from elija.sweeps.infants import MEASURES
from elija.sweeps.tables import Row

_MOST_INCHES = 100


def plot(measure: str, table: Sequence[Row], runs: Sequence[Row], factors: Sequence[str]) -> bytes:
    """A PNG with a line for each condition: its runs, their mean and the mean's 95% interval."""
    rows = [row for row in table if row["measure"] == measure]
    places = {_condition(row, factors): place for place, row in enumerate(rows)}
    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}):
        figure = Figure((7, min(1.5 + 0.32 * len(rows), _MOST_INCHES)), dpi=130)
        axes = figure.subplots()
        axes.plot(
            [run[measure] for run in runs],
            [places[_condition(run, factors)] + 0.22 for run in runs],
            ".",
            color="#6b6358",
            alpha=0.5,
            label="one infant",
        )
        means, highs = (np.array([row[key] for row in rows], float) for key in ("mean", "ci_high"))
        axes.errorbar(
            means,
            range(len(rows)),
            xerr=highs - means,
            fmt="o",
            color="#b8461b",
            label="mean and 95% interval",
        )
        axes.set_yticks(range(len(rows)), [" · ".join(levels) or "all" for levels in places])
        axes.set(xlabel=MEASURES[measure], ylim=(len(rows) - 0.4, -0.6))
        right = axes.get_xlim()[1]
        axes.set_xlim(left=max(axes.get_xlim()[0], -0.02 * right))
        axes.set_title(" · ".join(factors), loc="left", fontsize=10, pad=22)
        axes.grid(axis="x", color="#e6dfd3")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(
            loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False, borderaxespad=0
        )
        file = io.BytesIO()
        figure.savefig(file, format="png", bbox_inches="tight", metadata=PLOT_MARK)
    return file.getvalue()


def _condition(row: Row, factors: Sequence[str]) -> tuple[str, ...]:
    return tuple(row[factor] for factor in factors)
