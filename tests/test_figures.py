"""The figures of a summary, a report and a sweep's table are those of the memory."""

import json
import re

import pytest

from elija import Infant, learn, write_report
from elija.runs.folders import Folder
from elija.runs.outputs import current_summary, saved_summary
from elija.sweeps.infants import measured, raise_infant
from elija_core.lesson import Signal, TurnKind, object_id_of
from elija_evaluation.verdicts import JUDGE, Evaluation


def test_naming_an_object_is_no_try(learnt):
    summary = saved_summary(Folder(learnt))
    with Infant(learnt) as infant:
        turns = [turn for turn in infant.record.turns if turn.kind == TurnKind.TRY]
    assert 0 < summary.words_accepted < summary.words_taught
    for word in summary.words:
        signals = [turn.signal for turn in turns if turn.object_id == object_id_of(word.word)]
        if word.accepted:
            assert word.tries == word.kept_try == signals.index(Signal.ACCEPT) + 1 < len(signals)
        else:
            assert (word.tries, word.kept_try) == (len(signals), 1)


def test_the_report_says_which_try_it_plays(learnt):
    page = Folder(learnt).report.read_text()
    assert re.search(r"not accepted</span> · try 1 of [2-4]", page) and "final" not in page


def test_discovered_vowels_are_counted_and_drawn_apart_from_shaped_ones(learnt):
    with Infant(learnt) as infant:
        vowels = [a for a in infant.record.actions if a.shape == "V" and a.kept]
    alone = sum(not action.parts for action in vowels)
    page = Folder(learnt).report.read_text()
    assert f"the {alone} vowels that Elija discovered alone" in page
    assert f"the {len(vowels) - alone} vowels that the caregiver" in page
    drawn = [page.count(f'class="vowel {kind}') for kind in ("discovered", "shaped")]
    assert drawn == [alone, len(vowels) - alone]


def test_the_files_of_an_interrupted_run_are_brought_up_to_its_memory(copied):
    folder = Folder(copied)
    taught = saved_summary(folder).words_taught

    seen = 0

    def interrupt(state):
        nonlocal seen
        if state.step == "words" and state.done > taught and (seen := seen + 1) > 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(copied, ["tea", "bye", "no"], in_process=True, progress=interrupt)
    assert current_summary(folder, rewrite=False).words_taught == taught
    summary = current_summary(folder, rewrite=True)
    assert [word.word for word in summary.words[taught:]] == ["tea", "bye"]
    assert folder.clip("tea").exists() and f"of {taught + 2} words" in folder.report.read_text()


@pytest.mark.parametrize(
    ("unusual", "is_tabulated"),
    [
        ({}, True),
        ({"model": "openai/whisper-tiny"}, False),
        ({"candidates": 219}, False),
        ({"language": "fr"}, False),
    ],
)
def test_a_sweep_tabulates_only_the_usual_judges_verdicts(copied, unusual, is_tabulated):
    folder = Folder(copied)
    recipe = folder.read_recipe()
    usual = {"model": JUDGE, "candidates": len(recipe.words), "language": "en"}
    rest = {"verdicts": [], "words": 7, "quick": False, "fingerprint": folder.fingerprint()}
    folder.evaluation.write_text(Evaluation(**usual | unusual, **rest).model_dump_json())
    assert bool(measured(folder, recipe, judge=True)) == is_tabulated


def test_a_sweep_leaves_out_and_leaves_alone_a_run_that_was_taught_more(copied):
    folder = Folder(copied)
    planned = folder.read_recipe()
    learn(copied, ["tea"], in_process=True, progress=lambda state: None)
    assert measured(folder, planned, judge=False) is None
    with pytest.raises(ValueError, match="taught outside the sweep"):
        raise_infant(folder, planned, judge=False)
    assert "tea" in json.loads(folder.recipe.read_text())["words"]


def test_a_report_on_half_a_run_does_not_make_it_finished_for_a_sweep(tmp_path):
    def interrupt(state):
        if state.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(tmp_path, ["tea", "bye"], origin="raised", in_process=True, progress=interrupt)
    folder = Folder(tmp_path)
    assert write_report(tmp_path).exists() and folder.clip("tea").exists()
    assert measured(folder, folder.read_recipe(), judge=False) is None
