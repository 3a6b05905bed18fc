"""One run of a sweep, as a worker does it, and what is measured of it."""

from __future__ import annotations

import io
import time
from contextlib import redirect_stderr

from elija.judging import evaluate
from elija.learning import carry_out
from elija.runs.folders import Folder, Recipe
from elija.runs.in_process import Cores
from elija.runs.outputs import saved_evaluation, saved_summary

Measures = dict[str, float]

MEASURES = {
    "words_accepted": "words accepted",
    "words_understood": "words understood by the judge",
    "words_taught": "words taught",
    "answered_share": "share of babbles answered",
    "utterances": "utterances",
    "caregiver_hours": "caregiver time (hours)",
    "wall_seconds": "computing time (s)",
}
"""Each measure's column, and its name on a plot."""


def raise_infant(folder: Folder, recipe: Recipe, judge: bool) -> Measures:
    """Do what is still undone of a run."""
    if not saved_summary(folder):
        carry_out(
            folder,
            recipe,
            folder.earlier_recipe(),
            lambda settings: Cores(recipe.cores, settings).learn(lambda state: None),
            time.monotonic(),
        )
    if judge and not saved_evaluation(folder):
        with redirect_stderr(io.StringIO()):  # Its bar would garble the sweep's.
            evaluate(folder.path)
    measures = measured(folder, judge)
    assert measures
    return measures


def measured(folder: Folder, judge: bool) -> Measures | None:
    """The measures of a finished run, or None."""
    summary = saved_summary(folder)
    evaluation = saved_evaluation(folder) if judge else None
    if not summary or (judge and not evaluation):
        return None
    return {
        "words_accepted": summary.words_accepted,
        **({"words_understood": evaluation.understood} if evaluation else {}),
        "words_taught": summary.words_taught,
        "answered_share": summary.responses / max(summary.babbles, 1),
        "utterances": summary.utterances,
        "caregiver_hours": summary.caregiver_seconds / 3600,
        "wall_seconds": summary.wall_seconds,
    }
