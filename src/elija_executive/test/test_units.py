"""The learner's parts, on made-up speech whose truth is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_executive.units import selection
from elija_executive.units.alignment import PHASES, align
from elija_executive.units.averaging import Answer, average
from elija_executive.units.echo import differences
from elija_executive.units.frames import Speech
from elija_executive.units.parsing import frame_costs, parse
from elija_executive.units.prototypes import Prototypes
from elija_executive.units.syllables import Place, places

SPECTRA = np.random.default_rng(0).normal(size=(7, 16)).astype(np.float32)
SPECTRA[:, 0] = [9, 9, 9, 4, 4, 4, 4]
NUCLEI = {0: [0], 1: [1], 2: [2]}
# What she hears in each unit: 6 and 7 are alike to her, and she can't decide about 8.
MARGINS = {3: [3], 4: [4], 5: [5], 6: [6], 7: [6], 8: [3, 4, 5]}


def speech(sounds, random):
    held = [
        SPECTRA[[sound] * random.integers(*(15, 22) if sound < 3 else (8, 12))] for sound in sounds
    ]
    frames = np.pad(np.concatenate(held), ((8, 8), (0, 0)))
    return Speech((frames + random.normal(0, 0.3, frames.shape)).astype(np.float32), 0.01)


@pytest.fixture(scope="module")
def weighed():
    random, answers = np.random.default_rng(1), []
    for _ in range(300):
        units = [random.choice(list(kind)) for kind in (MARGINS, NUCLEI, MARGINS)]
        heard = [random.choice((NUCLEI | MARGINS)[unit]) for unit in units]
        answers.append(Answer(speech(heard, random), units, "CVC"))
    return average(answers, dict.fromkeys(NUCLEI | MARGINS, 1.0))


def test_a_unit_is_as_strong_as_her_answers_to_it_are_alike(weighed):
    prototypes, _ = weighed
    assert prototypes.strengths[prototypes.units == 8].max() < 0.55
    assert prototypes.strengths[prototypes.units != 8].min() > 0.7


def test_one_unit_is_kept_for_each_of_her_sounds(weighed):
    assert selection.chosen(*weighed, list(MARGINS), 4) in ([3, 4, 5, 6], [3, 4, 5, 7])


def test_a_new_word_is_heard_as_the_units_that_draw_its_sounds(weighed):
    prototypes = Prototypes.from_note(weighed[0].as_note())
    features = prototypes.features(speech([5, 0, 3, 2, 4], np.random.default_rng(2)))
    pieces, _ = parse(prototypes, frame_costs(prototypes, features))
    units = [prototypes.units[piece.entry] for piece in pieces]
    assert list(dict.fromkeys(units)) == [5, 0, 3, 2, 4]


def test_verdicts_move_a_units_strength(weighed):
    before = weighed[0]
    gain = before.after([(3, 0, 10), (8, 10, 0)]).strengths - before.strengths
    assert set(before.units[gain < 0]) == {3} and set(before.units[gain > 0]) == {8}


@given(st.lists(st.lists(st.integers(1, 6), min_size=11, max_size=11), min_size=1, max_size=5))
def test_alignment_finds_every_phase_whatever_else_is_in_the_batch(lengths):
    chain = np.eye(2 + 3 * PHASES, dtype=np.float32)
    truths = [np.repeat(np.arange(len(chain)), each) for each in lengths]
    paths = align([chain[truth] for truth in truths], [chain] * len(truths))
    assert [path.tolist() for path in paths] == [truth.tolist() for truth in truths]


def test_a_unit_that_she_did_not_hear_is_left_out():
    chain = 9 * np.eye(2 + 2 * PHASES, dtype=np.float32)
    truth = np.repeat([0, 4, 5, 6, 7], 3)
    assert align([chain[truth]], [chain])[0].tolist() == truth.tolist()


def test_an_echo_differs_only_where_she_heard_another_sound():
    sounds = 10 * np.eye(4, dtype=np.float32)
    word = sounds[[0] * 8 + [1] * 15 + [2] * 8]
    assert differences(word, sounds[[0] * 11 + [1] * 12 + [2] * 9]).sum() == 0
    found = differences(word, sounds[[0] * 8 + [1] * 15 + [3] * 8])
    assert found.tolist() == [0] * 23 + [1] * 8


def test_places_follow_from_the_nuclei():
    assert places("FCVNVG") == [
        Place.OPENING,
        Place.OPENING,
        Place.FIRST_NUCLEUS,
        Place.BETWEEN,
        Place.LATER_NUCLEUS,
        Place.CLOSING,
    ]
