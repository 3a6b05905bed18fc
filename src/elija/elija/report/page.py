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
from elija.report import charts, curves
from elija.report.charts import BOTTOM, LEFT, RIGHT, TOP, Axis
from elija.runs.summary import Summary
from elija_core.audio_files import read_sound
from elija_core.motor import MotorPattern
from elija_core.pcm import to_pcm
from elija_core.sound import NO_SOUND, Sound
from elija_evaluation.verdicts import Evaluation, Verdict

_MOST_VOWELS = 150
_VOWEL_SECONDS = 0.2
_LANGUAGES = {"en": "English", "fr": "French", "de": "German"}


@dataclass(frozen=True)
class _Word:
    name: str
    hers: Sound
    its: Sound
    accepted: bool
    tries: int


@dataclass(frozen=True)
class _Vowel:
    f1_hz: float
    f2_hz: float
    in_words: bool
    sound: Sound


def render(infant: Infant, summary: Summary, evaluation: Evaluation | None) -> str:
    """The page, with the clips that the folder holds."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("elija", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"duration": _duration, "count": "{:,}".format}
    templates.globals |= {"box": charts, "waveform": charts.waveform, "data_url": _data_url}
    verdicts = evaluation.verdicts if evaluation else []
    vowels = _vowels(infant)
    return templates.get_template("report.html").render(
        recipe=infant.recipe,
        language=_LANGUAGES.get(infant.recipe.language, infant.recipe.language),
        settings=yaml.safe_dump(infant.recipe.settings, sort_keys=False, allow_unicode=True),
        preset=Path(infant.recipe.preset).stem,
        summary=summary,
        simulated="simulated" in infant.recipe.caregivers
        and "Simulated" in infant.recipe.cores.get("caregiver", ""),
        words=_words(infant, summary),
        babbling=curves.babbling(infant.record),
        curve=curves.words(infant.record),
        vowels=vowels,
        vowel_axes=vowels and _vowel_axes(vowels),
        evaluation=evaluation,
        verdicts={verdict.word: verdict for verdict in verdicts},
        confusions=_confusions(verdicts),
    )


def _words(infant: Infant, summary: Summary) -> Iterator[_Word]:
    return (
        _Word(
            name=word.word,
            hers=infant.model(word.word),
            its=_final_try(infant.folder.clip(word.word)),
            accepted=word.accepted,
            tries=word.tries,
        )
        for word in summary.words
    )


def _final_try(clip: Path) -> Sound:
    return read_sound(clip, allow_silent=True) if clip.exists() else NO_SOUND


def _vowels(infant: Infant) -> list[_Vowel]:
    """The discovered vowels, those used in words last, if the synthesiser gives formants."""
    if not hasattr(infant.synth, "formants_hz"):
        return []
    actions = infant.record.actions
    said = {word.action for word in infant.record.words}
    used = {part for action in actions if action.id in said for part in action.parts or [action.id]}
    found = [a for a in actions if a.shape == "V" and (a.kept or a.id in used)]
    found = sorted(found, key=lambda action: action.id in used)[-_MOST_VOWELS:]
    postures = [action.pattern.targets[0] for action in found]
    sounds = infant.perform([MotorPattern.of(posture, _VOWEL_SECONDS) for posture in postures])
    formants = map(infant.synth.formants_hz, postures)
    return [
        _Vowel(hz[0], hz[1], action.id in used, sound)
        for action, hz, sound in zip(found, formants, sounds, strict=True)
        if len(hz) > 1
    ]


def _vowel_axes(vowels: Sequence[_Vowel]) -> dict[str, Axis]:
    """As phoneticians draw it: front vowels on the left, and close ones at the top."""
    return {
        "x": Axis.around("front ← F2 (Hz) → back", [v.f2_hz for v in vowels], RIGHT, LEFT),
        "y": Axis.around("open ← F1 (Hz) → close", [v.f1_hz for v in vowels], TOP, BOTTOM),
    }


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
