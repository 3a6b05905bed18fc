"""A whole sweep, from its file to its tables and plots."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from elija.extras import require
from elija.learning import check_cores
from elija.own_files import check_free, is_own_plot
from elija.runs.folders import Folder, Recipe
from elija.sweeps.grid import Grid, Run, grid_for
from elija.sweeps.infants import MEASURES, Measures, measured
from elija.sweeps.tables import (
    STATISTICS,
    Row,
    columns_of,
    csv_bytes,
    ends_with_columns,
    summarised,
)
from elija_core.files import replace_file

_MANNER = ("response_rate", "strictness", "error_rate")
_PLOTTED = (
    "words_accepted",
    "words_understood",
    "words_written",
    "answered_share",
    "caregiver_hours",
)


@dataclass(frozen=True)
class Results:
    """What a sweep found. Either list of rows can be given to ``pandas.DataFrame``."""

    folder: Path
    factors: list[str]
    table: list[Row]
    """As in table.csv: a row for each condition and measure."""
    runs: list[Row]
    """As in runs.csv: a row for each infant."""


def sweep(
    file: Path | str,
    out: Path | str | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Run or resume the grid in a sweep file, as `elija sweep` does.

    Parameters
    ----------
    file
        The sweep's YAML file.
    out
        Its folder; by default runs/ and the file's name.
    workers, scheduler
        The size of a local cluster, by default one for each core; or a Dask scheduler's address.

    Returns
    -------
    The tables. If a run fails, the rest are written to them, and then ``RuntimeError`` names it.

    >>> sweep("examples/sweep.yaml").table[0]["mean"]  # doctest: +SKIP
    """
    if workers is not None and (workers < 1 or scheduler):
        raise ValueError("--workers sizes the local cluster: give 1 or more, and no --scheduler")
    require("sweep")
    path = Path(out or Path("runs", Path(file).stem))
    grid = grid_for(Path(file), path / "runs")
    for factor in {*grid.factors} & {*STATISTICS, *MEASURES, *_MANNER, "seed", "folder"}:
        raise ValueError(f"{file}: {factor!r} is a column of the tables; rename that factor")
    folders = [Folder((path / "runs" / run.name).resolve()) for run in grid.runs]
    _check_outputs_free(path)
    recipes = {folder: run.recipe for folder, run in zip(folders, grid.runs, strict=True)}
    outcomes: dict[Folder, Measures | Exception] = {
        folder: measures
        for folder, recipe in recipes.items()
        if (measures := measured(folder, recipe, grid.judge))
    }
    undone = {folder: recipe for folder, recipe in recipes.items() if folder not in outcomes}
    _check_before_starting(undone, grid.judge)
    with Folder(path).held():
        (path / "runs").mkdir(exist_ok=True)
        if undone:
            from elija.sweeps.cluster import connected, raise_infants

            with connected(scheduler, workers, len(undone)) as client:
                ending = raise_infants(client, undone, grid.judge)
                done = len(outcomes)
                outcomes.update(tqdm(ending, "infants", done + len(undone), initial=done))
        _check_outputs_free(path)
        results = _write(path, grid, [outcomes[folder] for folder in folders])
    if failed := [folder for folder in undone if isinstance(outcomes[folder], Exception)]:
        raise RuntimeError(
            f"{len(failed)} of {len(outcomes)} runs failed, and are left out of the tables."
            f" {failed[0].path}: {outcomes[failed[0]]!r}"
        )
    return results


def _check_outputs_free(path: Path) -> None:
    """A sweep knows its tables by their columns, and its plots by the table of runs beside them."""
    advice = "give another --out"
    check_free(path / "table.csv", partial(ends_with_columns, STATISTICS), advice)
    check_free(path / "runs.csv", partial(ends_with_columns, ["wall_seconds", "folder"]), advice)
    for measure in _PLOTTED:
        picture = path / "plots" / f"{measure}.png"
        check_free(picture, lambda file: is_own_plot(file) or _has_runs(path, file.stem), advice)


def _has_runs(path: Path, measure: str) -> bool:
    """Whether a sweep has drawn this measure here. Those of format 1 left no mark on a plot."""
    return (path / "runs.csv").is_file() and measure in columns_of(path / "runs.csv")


def _check_before_starting(recipes: Mapping[Folder, Recipe], judge: bool) -> None:
    """Build the cores once for each lesson and ear, whatever the seed and caregiver's manner."""

    def kind(recipe: Recipe) -> str:
        own = {k: v for k, v in recipe.settings["caregiver"].items() if k not in (*_MANNER, "seed")}
        lesson = [recipe.words, recipe.pronunciations, recipe.language_file]
        return json.dumps([recipe.cores, lesson, recipe.settings["perception"], own])

    for recipe in {kind(recipe): recipe for recipe in recipes.values()}.values():
        check_cores(recipe)
    if judge and recipes:
        require("judge")


def _write(path: Path, grid: Grid, outcomes: Sequence[Measures | Exception]) -> Results:
    from elija.sweeps.plots import plot

    runs = [
        _row(run, outcome)
        for run, outcome in zip(grid.runs, outcomes, strict=True)
        if not isinstance(outcome, Exception)
    ]
    table = summarised(runs, grid.factors)
    replace_file(path / "runs.csv", csv_bytes(runs))
    replace_file(path / "table.csv", csv_bytes(table))
    (path / "plots").mkdir(exist_ok=True)
    for measure in _PLOTTED:
        picture = path / "plots" / f"{measure}.png"
        if runs and measure in runs[0]:
            replace_file(picture, plot(measure, table, runs, grid.factors))
        else:
            picture.unlink(missing_ok=True)
    return Results(path, grid.factors, table, runs)


def _row(run: Run, measures: Measures) -> Row:
    manner = {key: run.recipe.settings["caregiver"].get(key) for key in _MANNER}
    return {**run.condition, "seed": run.seed, **manner, **measures, "folder": f"runs/{run.name}"}
