"""Filling the report's template from a memory."""

from __future__ import annotations

import base64
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import soundfile
import yaml

from elija.infant import Infant
from elija.report import charts, curves, provenance
from elija.report.vowels import vowel_chart
from elija.runs.folders import Recipe
from elija.runs.summary import Summary, WordResult
from elija_caregiver.languages import shipped_codes
from elija_core.audio_files import read_sound
from elija_core.pcm import to_pcm
from elija_core.sound import NO_SOUND, Sound
from elija_evaluation.verdicts import Evaluation, Verdict


@dataclass(frozen=True)
class _Card:
    result: WordResult
    caregiver: Sound | None
    elija: Sound


def render(
    infant: Infant, summary: Summary, evaluation: Evaluation | None, with_voices: bool
) -> str:
    """The page, with the clips that the folder holds, and a person's only ``with_voices``."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("elija", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"duration": _duration, "count": "{:,}".format}
    templates.filters["without_paths"] = provenance.without_paths
    templates.globals |= {"box": charts, "waveform": charts.waveform, "data_url": _data_url}
    verdicts = evaluation.verdicts if evaluation else []
    with_caregiver = with_voices or provenance.only_simulated(infant.recipe)
    return templates.get_template("report.html").render(
        recipe=infant.recipe,
        language=_language_name(infant.recipe),
        settings=yaml.safe_dump(
            provenance.settings_shown(infant.recipe), sort_keys=False, allow_unicode=True
        ),
        preset=Path(infant.recipe.preset).stem,
        summary=summary,
        caregivers=provenance.caregivers(infant.recipe),
        with_caregiver=with_caregiver,
        cards=_cards(infant, summary, with_caregiver),
        babbling=curves.babbling(infant.record),
        curve=curves.words(infant.record),
        vowels=vowel_chart(infant),
        evaluation=evaluation,
        verdicts={verdict.word: verdict for verdict in verdicts},
        confusions=_confusions(verdicts),
    )


def _language_name(recipe: Recipe) -> str:
    """A caregiver of the user's own may speak a language that has only a code."""
    known = recipe.language_file or recipe.language in shipped_codes()
    return recipe.spoken().name if known else recipe.language


def _cards(infant: Infant, summary: Summary, with_caregiver: bool) -> Iterator[_Card]:
    for result in summary.words:
        clip = infant.folder.clip(result.word)
        yield _Card(
            result,
            caregiver=infant.model(result.word) if with_caregiver else None,
            elija=read_sound(clip, allow_silent=True) if clip.exists() else NO_SOUND,
        )


def _confusions(verdicts: Sequence[Verdict]) -> list[tuple[str, list[Verdict]]]:
    """The misses by what was heard, commonest first."""
    misses = defaultdict(list)
    for verdict in sorted(verdicts, key=lambda verdict: verdict.rank):
        if verdict.rank > 1:
            misses[verdict.heard].append(verdict)
    return sorted(misses.items(), key=lambda pair: -len(pair[1]))


def _data_url(sound: Sound) -> str:
    """FLAC is lossless, so the reader hears what the judge heard."""
    with tempfile.TemporaryFile() as file:  # Into a buffer, soundfile would swallow a Ctrl-C.
        soundfile.write(file.fileno(), to_pcm(sound), sound.rate_hz, format="FLAC", closefd=False)
        file.seek(0)
        return "data:audio/flac;base64," + base64.b64encode(file.read()).decode()


def _duration(seconds: float) -> str:
    if seconds >= 5400:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 60:.0f} min" if seconds >= 120 else f"{seconds:.1f} s"
