"""The files that are made from a memory, and can always be made again."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from elija.infant import Infant
from elija.report.page import render
from elija.runs.folders import Folder
from elija.runs.summary import Summary, summarise
from elija_core.audio_files import wav_bytes
from elija_core.files import replace_file
from elija_evaluation.verdicts import Evaluation

_BATCH = 256
_Model = TypeVar("_Model", bound=BaseModel)


def write_outputs(folder: Folder, started: float) -> Summary:
    """Write the words, the summary and the report of a run begun at this monotonic time."""
    earlier = saved_summary(folder)
    with Infant(folder.path) as infant:
        folder.clips.mkdir(exist_ok=True)
        words = infant.words
        for batch in (words[at : at + _BATCH] for at in range(0, len(words), _BATCH)):
            sounds = infant.perform(list(map(infant.pattern, batch)))
            for word, sound in zip(batch, sounds, strict=True):
                replace_file(folder.clip(word), wav_bytes(sound), durable=False)
        seconds = time.monotonic() - started + (earlier.wall_seconds if earlier else 0)
        summary = summarise(infant, seconds)
        _write_report(infant, summary)
    replace_file(folder.summary, summary.model_dump_json(indent=2).encode())
    return summary


def refresh_report(folder: Folder) -> None:
    """Bring the judge's verdicts into the report, if the folder holds a finished run."""
    if folder.memory.exists() and (summary := saved_summary(folder)):
        with Infant(folder.path) as infant:
            _write_report(infant, summary)


def saved_summary(folder: Folder) -> Summary | None:
    """It is written last, so a folder that has one has finished a course."""
    return _saved(folder.summary, Summary)


def saved_evaluation(folder: Folder) -> Evaluation | None:
    """The judge's verdicts, unless they are on other clips than the folder now holds."""
    evaluation = _saved(folder.evaluation, Evaluation)
    return evaluation if evaluation and evaluation.fingerprint == folder.fingerprint() else None


def _write_report(infant: Infant, summary: Summary) -> None:
    page = render(infant, summary, saved_evaluation(infant.folder))
    replace_file(infant.folder.report, page.encode())


def _saved(path: Path, model: type[_Model]) -> _Model | None:
    try:
        return model.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
