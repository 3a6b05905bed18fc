"""Elija learns with each of the replacement nodes in examples/."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from elija import Infant, learn
from elija.runs.approval import approve
from elija.runs.folders import Folder
from elija.settings import parse_assignments
from elija_core.lesson import TurnKind

EXAMPLES = Path(__file__).parents[1] / "examples"
WORDS = ["ma-ma", "bee", "moo", "eye", "Oh!", "ah", "her"]


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)


def learn_with(example, folder, words=WORDS, **options):
    graph = EXAMPLES / f"{example}.yaml"
    return learn(folder, words, graph=graph, in_process=True, progress=lambda _: None, **options)


def test_the_mfcc_ear_learns_words_and_hears_them_otherwise(learnt, tiny, tmp_path):
    summary = learn_with("mfcc_ear", tmp_path, preset=tiny)
    assert summary.words_accepted > 0
    assert Folder(tmp_path).clip("bee").read_bytes() != Folder(learnt).clip("bee").read_bytes()


def test_the_lip_reward_learns_words_and_favours_the_lips(learnt, tiny, tmp_path):
    def best_closure(folder):
        with Infant(folder) as infant:
            found = [a for a in infant.record.actions if a.shape == "C" and not a.parts]
            best = max(found, key=lambda action: action.value)
            return best.value, infant.synth.render([best.pattern])[0].touch.mean(axis=0)

    assert learn_with("lip_reward", tmp_path, preset=tiny).words_accepted > 0
    value, touch = best_closure(tmp_path)
    assert value > best_closure(learnt)[0] + 0.5 and touch.argmax() == len(touch) - 1


def test_the_choosy_caregiver_answers_only_long_babbles(tiny, tmp_path):
    learn_with("choosy_caregiver", tmp_path, ["bee"], preset=tiny)
    with Infant(tmp_path) as infant:
        patterns = {action.id: action.pattern for action in infant.record.actions}
        said = {
            turn.index: patterns[turn.action]
            for turn in infant.record.turns
            if turn.kind == TurnKind.BABBLE
        }
        seconds = dict(
            zip(said, (s.seconds for s in infant.perform(list(said.values()))), strict=True)
        )
        answered = [seconds[association.turn] for association in infant.record.associations]
    assert min(seconds.values()) < 0.5 <= min(answered)
    assert "taught by the caregiver choosy_caregiver" in Folder(tmp_path).report.read_text()


def test_the_logged_memory_has_a_line_for_each_turn(tmp_path):
    learn_with("logged_memory", tmp_path, ["bee", "moo"], origin="raised")
    rows = list(map(json.loads, (tmp_path / "turns.jsonl").read_text().splitlines()))
    with Infant(tmp_path) as infant:
        assert [row["turn"] for row in rows] == [turn.index for turn in infant.record.turns]
    assert rows[0]["kind"] == "ASK" and rows[0]["heard_s"] > 0.1


def test_vocaltractlab_learns_words_with_its_own_parameters(tmp_path):
    pytest.importorskip("vocaltractlab_cython")
    vowels_alone = [
        "vowels.options={generations: 2, population: 12}",
        "sounds={rounds: 1, babbles: 12, forms: [V], nuclei: [6, 6], margins: [1, 1]}",
        "words.echoes=0",
        *(f"{step}=null" for step in ("closures", "nasals", "few_closures", "few_nasals")),
    ]
    settings = parse_assignments(f"executive.course.{line}" for line in vowels_alone)
    preset = str(EXAMPLES / "vtl_course.yaml")
    summary = learn_with(
        "vtl_synth", tmp_path, ["ah", "oh", "er"], preset=preset, settings=settings
    )
    assert summary.words_accepted > 0
    with Infant(tmp_path) as infant:
        assert infant.pattern("ah").targets.shape[1] == 11
        assert np.abs(infant.say("ah").samples).max() > 0.01


def test_a_memory_from_another_synthesiser_is_refused_by_name(copied, refusal):
    pytest.importorskip("vocaltractlab_cython")
    command = ["learn", "--out", copied, "--in-process"]
    assert "VtlSynthesiser" in refusal(*command, "--graph", EXAMPLES / "vtl_synth.yaml")
    recipe = json.loads((copied / "run.json").read_text())
    recipe["cores"]["synth"], recipe["settings"]["synth"] = "vtl_synth:VtlSynthesiser", {}
    (copied / "run.json").write_text(json.dumps(recipe))
    approve("vtl_synth:VtlSynthesiser")
    assert "MaedaSynthesiser', not 'vtl_synth:VtlSynthesiser" in refusal(*command)
    # A memory that nodes of the user's own launch have made holds no recipe.
    with closing(sqlite3.connect(copied / "memory.sqlite")) as database, database:
        database.execute("DELETE FROM notes WHERE key = 'recipe'")
    with pytest.raises(ValueError, match=r"learnt on the synthesiser 'maeda.*'vocaltractlab"):
        learn(copied, in_process=True)
