"""One run of a sweep, as a worker does it, and what is measured of it."""

from __future__ import annotations

import io
import time
from contextlib import redirect_stderr

from elija.files.word_lists import distinct
from elija.judging import judged
from elija.learning import carry_out
from elija.runs.approval import approve_own
from elija.runs.folders import Folder, Recipe
from elija.runs.in_process import Cores
from elija.runs.outputs import refresh_report, saved, saved_evaluation, saved_summary
from elija_core.files import replace_file
from elija_evaluation.verdicts import JUDGE, Evaluation

Measures = dict[str, float]

MEASURES = {
    "words_accepted": "words accepted",
    "words_understood": "words understood by the judge",
    "words_written": "words written down by the judge",
    "words_taught": "words taught",
    "answered_share": "share of babbles answered",
    "utterances": "utterances",
    "caregiver_hours": "caregiver time (hours)",
    "wall_seconds": "computing time (s)",
}
"""Each measure's column, and its name on a plot."""

_SET_APART = "sweep-evaluation.json"
"""Where a run keeps the sweep's verdicts, if evaluation.json has some that were made otherwise."""


def raise_infant(folder: Folder, recipe: Recipe, judge: bool) -> Measures:
    """Do what is still undone of a run."""
    if (earlier := folder.earlier_recipe()) and not _is_as_planned(earlier, recipe):
        raise ValueError("it has been taught outside the sweep; move it away to have it run afresh")
    approve_own(recipe)
    if not saved_summary(folder):
        carry_out(
            folder,
            recipe,
            earlier,
            lambda settings: Cores(recipe.cores, settings).learn(lambda state: None),
            time.monotonic(),
        )
    if judge and not _usual_evaluation(folder, recipe):
        with redirect_stderr(io.StringIO()):  # Its bar would garble the sweep's.
            evaluation = judged(folder)
        file = folder.path / _SET_APART if saved_evaluation(folder) else folder.evaluation
        replace_file(file, evaluation.model_dump_json(indent=2).encode())
        refresh_report(folder)
    measures = measured(folder, recipe, judge)
    assert measures
    return measures


def measured(folder: Folder, recipe: Recipe, judge: bool) -> Measures | None:
    """The measures of a run that has finished as the recipe planned it, or None."""
    summary = saved_summary(folder)
    evaluation = _usual_evaluation(folder, recipe) if judge else None
    as_planned = (stored := saved(folder.recipe, Recipe)) and _is_as_planned(stored, recipe)
    if not summary or not as_planned or (judge and not evaluation):
        return None
    written = evaluation.written if evaluation else None
    return {
        "words_accepted": summary.words_accepted,
        **({"words_understood": evaluation.understood} if evaluation else {}),
        **({"words_written": written} if written is not None else {}),
        "words_taught": summary.words_taught,
        "answered_share": summary.responses / max(summary.babbles, 1),
        "utterances": summary.utterances,
        "caregiver_hours": summary.caregiver_seconds / 3600,
        "wall_seconds": summary.wall_seconds,
    }


def _is_as_planned(stored: Recipe, planned: Recipe) -> bool:
    """`learn` can add words and caregivers to a run, and change nothing else."""
    return (stored.words, stored.caregivers) == (planned.words, planned.caregivers)


def _usual_evaluation(folder: Folder, recipe: Recipe) -> Evaluation | None:
    """The verdicts of the usual judge, in the run's language and among the run's own words."""
    usual = JUDGE, len(distinct(recipe.words)), recipe.language, False
    for file in (folder.evaluation, folder.path / _SET_APART):
        each = saved_evaluation(folder, file)
        if (
            each
            and (each.model, each.candidates, each.language, each.quick) == usual
            and _has_transcripts(each)
        ):
            return each
    return None


def _has_transcripts(evaluation: Evaluation) -> bool:
    """Verdicts from before the judge wrote words down would leave that measure's n short."""
    return all(verdict.transcript is not None for verdict in evaluation.verdicts)
