"""The files that are made from a memory, and can always be made again."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from elija.infant import Infant
from elija.own_files import check_free, is_own_sound
from elija.report.page import render
from elija.runs.folders import Folder
from elija.runs.summary import Summary, summarise
from elija_core.audio_files import wav_bytes
from elija_core.files import replace_file
from elija_evaluation.verdicts import Evaluation

_BATCH = 256
_MOVE_IT = "move it out of the run's folder"
_Model = TypeVar("_Model", bound=BaseModel)


def write_report(path: Path | str, *, with_voices: bool = False) -> Path:
    """Make a run's clips, summary and report again from its memory, as `elija report` does.

    Parameters
    ----------
    path
        The run's folder.
    with_voices
        Put in the words of the people who taught it. A simulated caregiver's are always in.

    Returns
    -------
    The path of report.html.

    >>> write_report("runs/first", with_voices=True)  # doctest: +SKIP
    """
    folder = Folder(Path(path))
    with Infant(folder.path) as infant:
        notes = {note.key: note.text for note in infant.record.notes}
        steps = {
            name for name, step in infant.recipe.settings["executive"]["course"].items() if step
        }
    finished = folder.summary.exists() or steps <= set(json.loads(notes.get("finished", "[]")))
    with folder.held():
        write_outputs(folder, time.monotonic(), with_voices=with_voices, finished=finished)
    return folder.report


def write_outputs(
    folder: Folder, started: float, *, with_voices: bool = False, finished: bool = True
) -> Summary:
    """Write the words, the report and, if ``finished``, the summary of a run.

    ``started`` is the monotonic time at which the work on it began.
    """
    earlier = saved_summary(folder)
    with Infant(folder.path) as infant:
        folder.clips.mkdir(exist_ok=True)
        words = infant.words
        for batch in (words[at : at + _BATCH] for at in range(0, len(words), _BATCH)):
            sounds = infant.perform(list(map(infant.pattern, batch)))
            for word, sound in zip(batch, sounds, strict=True):
                is_own = partial(is_own_sound, rate_hz=sound.rate_hz)
                check_free(folder.clip(word), is_own, _MOVE_IT)
                replace_file(folder.clip(word), wav_bytes(sound), durable=False)
        seconds = time.monotonic() - started + (earlier.wall_seconds if earlier else 0)
        summary = summarise(infant, seconds)
        _write_page(infant, summary, with_voices)
    if finished:
        replace_file(folder.summary, summary.model_dump_json(indent=2).encode())
    return summary


def check_clips_free(folder: Folder, untried: Iterable[str]) -> None:
    """A clip of a word that Elija has not tried is someone else's, whatever it looks like."""
    for word in untried:
        check_free(folder.clip(word), lambda _: False, _MOVE_IT)


def current_summary(folder: Folder, *, rewrite: bool) -> Summary | None:
    """The summary of a run that has finished a course, or None.

    A later lesson that was cut short leaves the files behind the memory; ``rewrite`` mends that.
    """
    summary = saved_summary(folder) if folder.memory.exists() else None
    if not (summary and rewrite):
        return summary
    with Infant(folder.path) as infant:
        if summarise(infant, 0).caregiver_seconds == summary.caregiver_seconds:
            return summary
    with folder.held():
        return write_outputs(folder, time.monotonic())


def refresh_report(folder: Folder) -> None:
    """Bring the judge's verdicts into the report, if the folder holds a finished run."""
    if folder.memory.exists() and (summary := saved_summary(folder)):
        with Infant(folder.path) as infant:
            _write_page(infant, summarise(infant, summary.wall_seconds), with_voices=False)


def saved_summary(folder: Folder) -> Summary | None:
    """It is written last, so a folder that has one has finished a course."""
    return saved(folder.summary, Summary)


def saved_evaluation(folder: Folder, file: Path | None = None) -> Evaluation | None:
    """The judge's verdicts, unless they are on other clips than the folder now holds."""
    evaluation = saved(file or folder.evaluation, Evaluation)
    return evaluation if evaluation and evaluation.fingerprint == folder.fingerprint() else None


def saved(path: Path, model: type[_Model]) -> _Model | None:
    """The file as that model, or None if it is missing or is something else."""
    try:
        return model.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def _write_page(infant: Infant, summary: Summary, with_voices: bool) -> None:
    if evaluation := saved_evaluation(infant.folder):  # A word with no clip is a miss.
        evaluation = evaluation.model_copy(update={"words": summary.words_taught})
    page = render(infant, summary, evaluation, with_voices)
    replace_file(infant.folder.report, page.encode(), private=True)
