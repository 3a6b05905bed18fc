"""The default course's own steps, in whole lessons: attuning the units, and learning prosody."""

import shutil

import numpy as np
import pytest

from benchmarks.prosody import marks
from elija import Infant, learn
from elija_core.acoustics import Position
from elija_evaluation.contracts.peers import same
from elija_executive.units.syllables import GLIDE, ONSET, is_diphthong

QUIETLY = {"in_process": True, "progress": lambda state: None}
RISING = ["moon?", "baby?", "shoe?", "daddy?", "no?", "sun?"]
TROCHEES = ["mummy", "water", "doggy", "teddy", "kitten", "bunny"]
IAMBS = ["today", "again", "machine", "guitar", "begin", "cartoon"]
BRIEF = {
    "sounds": {"stage": "attune", "rounds": 4, "babbles": 25},
    "tunes": {"stage": "intone", "babbles": 150},
}


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    course = {"tunes": {"babbles": 300}, "words": {"echoes": 0, "tries": 1}, "naming": None}
    words = [*RISING, *TROCHEES, *IAMBS, "eye", "egg", "up"]
    learn(folder, words, preset="quick", settings={"executive": {"course": course}}, **QUIETLY)
    return folder


def test_stress_and_a_final_rise_come_back(taught):
    share = {
        test: np.mean(passes) for (test, who), passes in marks(taught).items() if who == "Elija"
    }
    assert len(share) == 4 and min(share.values()) > 0.6, share


def test_it_ends_with_an_onset_glides_and_diphthongs(taught):
    with Infant(taught) as infant:
        [model], actions = infant.record.models, {each.id: each for each in infant.record.actions}
    units = [actions[unit] for unit in model.units]
    onsets = [at for unit, at in zip(units, model.positions, strict=True) if unit.shape == ONSET]
    assert onsets == [Position.INITIAL]
    assert any(map(is_diphthong, units)) and any(unit.shape == GLIDE for unit in units)


def test_an_heir_has_the_prosody_without_babbling(taught, tmp_path):
    learn(tmp_path, ["moon?"], origin=taught, preset="quick", **QUIETLY)
    with Infant(taught) as source, Infant(tmp_path) as heir:
        assert same(heir.record.models[0].prosody, source.record.models[0].prosody)
        assert len(heir.record.turns) < 20


@pytest.fixture(scope="module")
def brief(tiny, tmp_path_factory):
    options = {"preset": tiny, "settings": {"executive": {"course": BRIEF}}}
    learn(folder := tmp_path_factory.mktemp("brief"), ["baby?", "eye"], **options, **QUIETLY)
    return folder, options


def learnt_in(folder):
    with Infant(folder) as infant:
        return infant.record.actions, infant.record.words, infant.record.models


@pytest.mark.parametrize(("step", "done"), [("sounds", 26), ("sounds", 60), ("tunes", 11)])
def test_a_lesson_that_is_stopped_goes_on_the_same(brief, tmp_path, step, done):
    def stop(state):
        if (state.step, state.done) == (step, done):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(tmp_path, ["baby?", "eye"], **brief[1], in_process=True, progress=stop)
    learn(tmp_path, **QUIETLY)
    assert same(learnt_in(tmp_path), learnt_in(brief[0]))


def test_the_graph_learns_the_same(brief, tmp_path):
    pytest.importorskip("rclpy")
    learn(tmp_path, ["baby?", "eye"], **brief[1], progress=lambda state: None)
    assert learnt_in(brief[0])[2][0].prosody.any()
    assert same(learnt_in(tmp_path), learnt_in(brief[0]))


def test_an_heir_keeps_the_edition_of_the_tract(tiny, tmp_path):
    first = {"synth": {"edition": 1}}
    learn(source := tmp_path / "source", ["bee"], preset=tiny, settings=first, **QUIETLY)
    learn(tmp_path / "from", ["bee"], origin=source, **QUIETLY)
    learn(tmp_path / "repertoire", ["bee"], preset=tiny, repertoire=source, **QUIETLY)
    learn(shutil.copytree(source, tmp_path / "resumed"), ["moo"], preset=tiny, **QUIETLY)
    for name in "from", "repertoire", "resumed":
        with Infant(tmp_path / name) as heir:
            assert heir.synth.motor_space().identity.startswith("maeda-1 ")
