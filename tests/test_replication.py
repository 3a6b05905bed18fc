"""The studies behind `elija replicate`, in small."""

import json

import numpy as np
import pytest

from elija import learn
from elija.cli import main
from elija.graph.description import read_graph
from elija.infant import Infant
from elija.settings import merged, read_preset
from elija_core.lesson import TurnKind
from elija_core.motor import MotorPattern
from elija_evaluation.replication import coverage
from elija_evaluation.replication.ablations import CLAIMS, ablations
from elija_evaluation.replication.cells import Consonant, cells_of
from elija_evaluation.replication.solitude import discovery, solitude
from elija_synth.core import MaedaSynthesiser

BRIEF = {"rounds": 2, "options": {"starts": 5, "iterations": 1}, "seconds": [0.15, 0.2]}
ANY = {"loudness": [0, 1], "voicing_effort": [0, 1], "sensitivity": [0, 9]}
SMALL = {
    "vowels": BRIEF | {"attention": {"sensitivity": 0}, "steadiest": 0.5},
    "plosives": BRIEF,
    "fricatives": BRIEF,
    "recombine": {"counts": {"VV": 2, "CV": 6, "VC": 0, "CVV": 0, "FV": 4, "VF": 0, "NV": 0}},
}


def preset(name, course=None):
    return merged(read_preset(name, read_graph()), {"executive": {"course": course or {}}})


def run(folder, words, **options):
    settings = {"executive": {"course": SMALL}}
    learn(folder, words, preset="paper", settings=settings, in_process=True, progress=id, **options)
    return folder


def replicate(capsys, *arguments):
    assert main(["replicate", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    return run(tmp_path_factory.mktemp("paper") / "en", ["bee", "ah", "who"])


@pytest.mark.parametrize("claim", CLAIMS[:-2], ids=lambda claim: f"{claim.step}-{claim.terms}")
def test_removing_a_term_has_the_effect_that_the_papers_claim(claim):
    """To need few starts, the term has only one other beside it."""
    chosen = preset("paper")
    step = discovery(chosen)[claim.step]
    terms = {term: 10 * np.sign(step["attention"][term]) for term in claim.terms.split()}
    other = "motor_diversity" if terms.keys() & {"power", "low_balance"} else "power"
    step |= {"attention": terms | {other: 1}, "keep": {}, "trial_s": 0.04}
    [row] = ablations(chosen, 16, 0, [claim])
    assert row["without"] > row["with"] if claim.rises else row["without"] < row["with"]


def test_with_no_voicing_effort_voicing_goes_to_its_maximum():
    [row] = ablations(preset("paper"), 16, 0, CLAIMS[-1:])
    assert row["does"] and row["without"] > 0.8 and row["with"] < 0.5


def test_cells_name_place_manner_and_voicing():
    synth = MaedaSynthesiser(MaedaSynthesiser.Settings())
    space = synth.motor_space()
    changes = [
        {"lip_height": -1},
        {"back": 1, "nasality": 1},
        {"tip": 1, "groove": 1, "voicing": -1},
        {"voicing": -1},
        {},
        {"jaw": -0.8},
    ]
    rest = dict(zip(space.names, space.rest, strict=True))
    *others, mid, low = cells_of(synth, np.float32([[*(rest | each).values()] for each in changes]))
    assert others == [(5, "stop", True), (1, "nasal", True), (4, "narrow", False), None]
    assert low.f1_bark > mid.f1_bark


def test_quality_diversity_finds_velars_and_sibilants_and_keeps_them():
    chosen = preset("discovery-quick", dict.fromkeys(["vowels", "nasals"]))
    with solitude(chosen, 7) as elija:
        elija.play(chosen["executive"]["course"])
        kept = MotorPattern.join([each.pattern for each in elija.postures() if each.kept])
        cells = set(cells_of(elija.synth, kept.targets))
    for voiced in (True, False):
        assert {Consonant(place, "stop", voiced) for place in (1, 4, 5)} <= cells
        assert {Consonant(place, "narrow", voiced) for place in (4, 5)} <= cells


def test_coverage_gives_the_paper_preset_at_least_the_same_budget(monkeypatch):
    monkeypatch.setattr(coverage, "_RANDOM_POSTURES", 100)
    tiny = {"options": {"generations": 2, "population": 32}}
    default = preset("default", dict.fromkeys(discovery(preset("default")), tiny))
    paper = preset(
        "paper", dict.fromkeys(["vowels", "plosives", "fricatives"], BRIEF | {"keep": ANY})
    )
    ours, theirs, *reach = coverage.coverage(default, paper, 1)
    assert 1 <= theirs["seconds synthesised"] / ours["seconds synthesised"] < 1.5
    for found, reachable in zip((ours, theirs), reach, strict=True):
        assert 0 < found["consonant cells"] <= reachable["consonant cells"] <= 30


def test_the_figures_are_the_runs_own(english, capsys):
    ours = {row["figure"]: row["ours"] for row in replicate(capsys, "figures", english)}
    with Infant(english) as infant:
        babbles = [turn.index for turn in infant.record.turns if turn.kind == TurnKind.BABBLE]
        answers = [len(sound.samples) > 0 for sound in infant.memory.sounds(tuple(babbles))]
    assert ours["first syllables answered"] == f"{sum(answers[:20])} of 20"
    assert ours["recombinations answered"] == f"{sum(answers[20:])} of {len(answers) - 20}"
    assert ours["vowels kept"].endswith(" of 10")
    assert ours["object names accepted"].endswith(" of 3")


def test_one_repertoire_serves_another_language(english, tmp_path, capsys):
    french = run(tmp_path / "fr", ["oui", "eau", "nu"], language="fr", repertoire=english)
    [row] = replicate(capsys, "languages", english, french)
    assert 0 < row["distance"] <= 1 and 0 < row["p"] <= 1
    assert json.loads((french / "summary.json").read_text())["stage_seconds"]["discovery"] == 0


def test_runs_that_share_no_discovery_are_not_compared(english, tmp_path, capsys):
    other = run(tmp_path / "other", ["bee"], seed=1)
    assert main(["replicate", "languages", str(english), str(other)]) == 1
    assert "share one with --repertoire" in capsys.readouterr().err
