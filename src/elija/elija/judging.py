"""Putting a folder's clips before the judges."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast
from urllib.parse import unquote

from tqdm import tqdm

from elija.extras import require
from elija.files.languages import is_language_file, read_language
from elija.files.word_lists import distinct, tidy
from elija.own_files import check_free
from elija.runs.folders import Folder, Recipe
from elija.runs.outputs import current_summary, refresh_report, saved
from elija_core.audio_files import read_sound
from elija_core.files import replace_file
from elija_core.lesson import object_id_of
from elija_core.sound import Sound
from elija_evaluation.clips import MAX_SECONDS
from elija_evaluation.transcripts import Reader
from elija_evaluation.verdicts import JUDGE, Evaluation, Opinion, Verdict


def evaluate(
    path: Path | str,
    candidates: Sequence[str] | None = None,
    *,
    language: str | None = None,
    quick: bool = False,
    second_opinion: bool = False,
    model: str | None = None,
) -> Evaluation:
    """Have the blind judge pick, and write down, the word of each ``path/words/<word>.wav``.

    Parameters
    ----------
    path
        A run's folder, or any folder with clips in ``words``.
    candidates
        The words to choose among. By default the run's list, or else the clips' names.
    language
        A code, or a language file. By default the run's, or else English.
    quick
        Give a close estimate, for tuning. It is not saved.
    second_opinion
        Ask wav2vec2 as well. It knows only English.
    model
        A Whisper model's folder, or its name on the hub.

    Returns
    -------
    The verdicts. Unless ``quick``, they are also in evaluation.json and in the run's report.

    >>> evaluate("runs/first").understood  # doctest: +SKIP
    """
    folder = Folder(Path(path))
    if not quick:
        check_free(folder.evaluation, lambda file: bool(saved(file, Evaluation)), "move it away")
    evaluation = judged(folder, candidates, language, quick, second_opinion, model or JUDGE)
    if not quick:
        replace_file(folder.evaluation, evaluation.model_dump_json(indent=2).encode())
        refresh_report(folder)
    return evaluation


def judged(
    folder: Folder,
    candidates: Sequence[str] | None = None,
    language: str | None = None,
    quick: bool = False,
    second_opinion: bool = False,
    model: str = JUDGE,
) -> Evaluation:
    """The verdicts of `evaluate`, unsaved. A run is judged on the words that it has been taught."""
    recipe = folder.read_recipe() if folder.recipe.exists() else None
    summary = current_summary(folder, rewrite=not quick) if recipe else None
    files = _clips(folder)
    listed = distinct(recipe.words if recipe else files)
    words = [result.word for result in summary.words] if summary else listed
    language, voice = _code_and_voice(language, recipe)
    if second_opinion and language.partition("-")[0] != "en":
        raise ValueError("the second opinion's model knows only English")
    choices = distinct(tidy(candidates or listed))
    places = {object_id_of(choice): place for place, choice in enumerate(choices)}
    for word in words:
        if object_id_of(word) not in places:
            raise ValueError(f"{word!r} is not among the candidates")
    clips = {
        word: read_sound(files[word], max_seconds=MAX_SECONDS, allow_silent=True)
        for word in words
        if word in files
    }
    fingerprint = folder.fingerprint()

    require("judge")
    import transformers

    from elija_evaluation import judge
    from elija_evaluation import second_opinion as ctc

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]

    own_names = {places[object_id_of(word)]: word for word in words}
    names = [own_names.get(place, choice) for place, choice in enumerate(choices)]

    def each_clip(label: str) -> Iterable[tuple[str, Sound]]:
        return cast(
            Iterable[tuple[str, Sound]], tqdm(clips.items(), label, unit="clip", disable=None)
        )

    whisper = judge.Judge(choices, language, quick=quick, model=model)
    second = ctc.CtcJudge(whisper.spellings) if second_opinion else None
    verdicts = []
    for word, sound in each_clip("judging"):
        scores, transcript = whisper.listen(sound)
        verdicts.append(
            Verdict.of(word, names, scores).model_copy(update={"transcript": transcript})
        )
    _mark_written(verdicts, [whisper.spellings[places[object_id_of(w)]] for w in clips], voice)
    evaluation = Evaluation(
        model=model,
        verdicts=verdicts,
        words=len(words),
        candidates=len(choices),
        language=language,
        quick=quick,
        fingerprint=fingerprint,
    )
    if second:
        found = [Verdict.of(w, names, second.scores(s)) for w, s in each_clip("second opinion")]
        evaluation.second_opinion = Opinion(model=ctc.MODEL, verdicts=found)
    return evaluation


def _code_and_voice(name: str | None, recipe: Recipe | None) -> tuple[str, str]:
    """The judge's language, and the espeak-ng voice that reads its transcripts."""
    if name and is_language_file(name):
        language = read_language(Path(name))
    elif recipe and recipe.language_file and name in (None, recipe.language):
        language = recipe.spoken()
    else:
        code = name or (recipe.language if recipe else "en")
        return code, code
    return language.code, language.voice


def _mark_written(verdicts: Sequence[Verdict], spellings: Sequence[str], language: str) -> None:
    """The pick needs no espeak-ng, so a machine with none still gets that."""
    try:
        reader = Reader(language)
    except ValueError as error:
        print(f"The words written down are not counted: {error}.", file=sys.stderr)
        return
    alike = reader.sound_alike([verdict.transcript or "" for verdict in verdicts], spellings)
    for verdict, written in zip(verdicts, alike, strict=True):
        verdict.written = written


def _clips(folder: Folder) -> dict[str, Path]:
    """Each clip, by the word that its name spells."""
    files: dict[str, Path] = {}
    for file in folder.clip_files():
        word = unicodedata.normalize("NFC", unquote(file.stem))
        if files.setdefault(word, file) != file:
            raise ValueError(f"{files[word]} and {file.name} are clips of one word; keep one")
    if not files:
        raise ValueError(f"{folder.clips} has no .wav files to judge")
    return files
