"""Putting a folder's clips before the judges."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import unquote

from tqdm import tqdm

from elija.extras import require
from elija.files.word_lists import distinct, tidy
from elija.runs.folders import Folder
from elija.runs.outputs import refresh_report
from elija_core.audio_files import read_sound
from elija_core.files import replace_file
from elija_core.lesson import object_id_of
from elija_core.sound import Floats, Sound
from elija_evaluation.clips import MAX_SECONDS
from elija_evaluation.verdicts import Evaluation, Opinion, Verdict


def evaluate(
    path: Path | str,
    candidates: Sequence[str] | None = None,
    *,
    language: str | None = None,
    quick: bool = False,
    second_opinion: bool = False,
    model: str | None = None,
) -> Evaluation:
    """Judge ``path/words/<word>.wav``, and unless ``quick`` save the result in the folder.

    The candidates and the language default to the run's own or, in a folder that `learn` did not
    write, to the clips' names and English.
    """
    folder = Folder(Path(path))
    files = {unquote(file.stem): file for file in sorted(folder.clips.glob("*.wav"))}
    if not files:
        raise ValueError(f"{folder.clips} has no .wav files to judge")
    files = {unicodedata.normalize("NFC", word): file for word, file in files.items()}
    recipe = folder.read_recipe() if folder.recipe.exists() else None
    words = distinct(recipe.words if recipe else files)
    language = language or (recipe.language if recipe else "en")
    if second_opinion and language != "en":
        raise ValueError("the second opinion's model knows only English")
    choices = distinct(tidy(candidates or words))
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

    def verdicts(scores: Callable[[Sound], Floats], label: str) -> list[Verdict]:
        bar = tqdm(clips.items(), label, unit="clip", disable=None)
        return [Verdict.of(word, names, scores(sound)) for word, sound in bar]

    model = model or judge.MODEL
    whisper = judge.Judge(choices, language, quick=quick, model=model)
    second = ctc.CtcJudge(whisper.spellings) if second_opinion else None
    evaluation = Evaluation(
        model=model,
        verdicts=verdicts(whisper.scores, "judging"),
        words=len(words),
        candidates=len(choices),
        language=language,
        quick=quick,
        fingerprint=fingerprint,
    )
    if second:
        found = verdicts(second.scores, "second opinion")
        evaluation.second_opinion = Opinion(model=ctc.MODEL, verdicts=found)
    if not quick:
        replace_file(folder.evaluation, evaluation.model_dump_json(indent=2).encode())
        refresh_report(folder)
    return evaluation
