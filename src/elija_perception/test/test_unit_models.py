"""Fitting, aligning, decoding and contrasting, on made-up speech whose truth is known."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_core.acoustics import (
    STATES,
    AcousticModel,
    Layer,
    Position,
    Search,
    Span,
    Speaker,
    positions,
)
from elija_perception.units import decoding
from elija_perception.units.adaptation import Adaptation
from elija_perception.units.alignment import align
from elija_perception.units.contrast import frame_errors
from elija_perception.units.decoding import emission_costs, viterbi_decode
from elija_perception.units.network import features
from elija_perception.units.speakers import most_likely_speaker
from elija_perception.units.training import Observed, viterbi_train

SPECTRA = np.random.default_rng(0).normal(size=(7, 16)).astype(np.float32)
SPECTRA[:, 0] = [9, 9, 9, 4, 4, 4, 4]
NUCLEI = {0: [0], 1: [1], 2: [2]}
# What the caregiver hears in each unit: 6 and 7 are alike, and 8 is ambiguous.
MARGINS = {3: [3], 4: [4], 5: [5], 6: [6], 7: [6], 8: [3, 4, 5]}


def speech(sounds, random):
    held = [
        SPECTRA[[sound] * random.integers(*(15, 22) if sound < 3 else (8, 12))] for sound in sounds
    ]
    frames = np.pad(np.concatenate(held), ((8, 8), (0, 0)))
    return (frames + random.normal(0, 0.3, frames.shape)).astype(np.float32)


@pytest.fixture(scope="module")
def fit():
    random, answers = np.random.default_rng(1), []
    for _ in range(300):
        units = [random.choice(list(kind)) for kind in (MARGINS, NUCLEI, MARGINS)]
        heard = [random.choice((NUCLEI | MARGINS)[unit]) for unit in units]
        answers.append(Observed(speech(heard, random), units, "CVC"))
    return viterbi_train(answers, np.arange(-4, 5, 2, dtype=np.int32), "made up")[0]


def test_a_unit_is_confirmed_as_far_as_the_answers_to_it_are_alike(fit):
    model = fit.model
    share = model.confirmed / (model.confirmed + model.refuted)
    assert share[model.units == 8].max() < 0.55 and share[model.units != 8].min() > 0.7


def test_a_stretch_is_nearest_to_the_units_that_draw_its_sound(fit):
    own, nearest = fit.model.units[fit.hmms], fit.distances.argmin(axis=1)
    assert np.mean(nearest[own < 6] == own[own < 6]) > 0.9
    assert set(nearest[own == 7]) == {6, 7}
    assert np.isinf(fit.distances[own < 3, 3:]).all()


def test_a_new_word_is_heard_as_the_units_that_draw_its_sounds(fit):
    model = fit.model.only(range(8))
    heard = features(model.layers, speech([5, 0, 3, 2, 4], np.random.default_rng(2)))
    search = Search(np.zeros(len(model.units), np.float32), 100)
    spans, _ = viterbi_decode(
        emission_costs(heard, model.means, model.silence), model.positions, search
    )
    assert list(dict.fromkeys(model.units[span.hmm] for span in spans)) == [5, 0, 3, 2, 4]


def least_cost(emissions, where, entering):
    """By trying every row of one or two HMMs, and every way to share out the frames."""
    frames, start, pause = len(emissions), len(Position), len(Position) + 1

    def within(hmm, first, end):
        cuts = ((first, a, b, end) for a in range(first + 1, end) for b in range(a + 1, end))
        sums = (
            sum(emissions[x:y, hmm, state].sum() for state, (x, y) in enumerate(pairwise(cut)))
            for cut in cuts
        )
        return entering[hmm] + min(sums, default=np.inf)

    into, out = decoding._TRANSITIONS, decoding._ENDINGS
    spans = [
        (where[hmm], first, end, within(hmm, first, end))
        for hmm, first in product(range(len(where)), range(frames))
        for end in range(first + STATES, frames)
    ]
    rows = [into[start, p] + cost + out[p] for p, _, _, cost in spans]
    for (p, _, end, one), (q, first, _, two) in product(spans, spans):
        if first >= end:
            join = into[p, q] if first == end else out[p] + into[pause, q]
            rows.append(into[start, p] + one + join + two + out[q])
    return min(rows)


@given(st.integers(0, 10**6))
def test_decoding_finds_the_cheapest_row(seed):
    random = np.random.default_rng(seed)
    emissions = random.normal(-20, 40, (8, 3, STATES)).astype(np.float32)
    where, priors = random.integers(0, 7, 3, np.int32), random.random(3, np.float32) * 20
    spans, cost = viterbi_decode(emissions, where, Search(priors, 5))
    assert cost == pytest.approx(least_cost(emissions, where, priors + 5), abs=0.01)
    assert all(a.end <= b.start for a, b in pairwise(spans))


def test_biases_confine_a_search_and_may_allow_nothing():
    emissions, where = np.full((9, 2, STATES), -50, np.float32), np.array([5, 5], np.int32)
    biases = np.full((9, 2), np.inf, np.float32)
    assert viterbi_decode(emissions, where, Search(np.zeros(2), 60, biases)) == ((), np.inf)
    biases[2:6, 1] = 0
    assert viterbi_decode(emissions, where, Search(np.zeros(2), 60, biases)) == (
        (Span(1, 2, 6),),
        -140,
    )
    with pytest.raises(ValueError, match=r"shape \(3, 2\); expected \(9, 2\)"):
        viterbi_decode(emissions, where, Search(np.zeros(2), 60, biases[:3]))


def test_a_network_adds_each_block_to_its_state_and_gives_two_frames_a_step():
    def layer(offsets, *rows):
        return Layer(np.array(offsets, np.int32), np.array(rows, np.float32))

    # The state is (x, -x). It is normalised to (1, 0) for a positive x, and else to (0, 1).
    first = layer([0], [1, -1], [0, 0])
    turn_by_the_next = layer([1], [9, -9], [-9, 9], [0, 0])
    last = layer([0], [1, 2], [3, 4], [10, 10])
    heard = np.array([[5], [0], [-5], [0], [5]], np.float32)
    np.testing.assert_allclose(features([first, last], heard).ravel(), [11, 12, 13, 14, 11], 1e-4)
    turned = features([first, turn_by_the_next, last], heard).ravel()
    np.testing.assert_allclose(turned, [13, 14, 11, 12, 11], 1e-4)


@given(st.lists(st.lists(st.integers(1, 6), min_size=11, max_size=11), min_size=1, max_size=5))
def test_alignment_finds_every_state_whatever_else_is_in_the_batch(lengths):
    sequence = np.eye(2 + 3 * STATES, dtype=np.float32)
    truths = [np.repeat(np.arange(len(sequence)), each) for each in lengths]
    paths = align([sequence[truth] for truth in truths], [sequence] * len(truths))
    assert [path.tolist() for path in paths] == [truth.tolist() for truth in truths]


def test_a_unit_that_was_not_heard_is_left_out():
    sequence = 9 * np.eye(2 + 2 * STATES, dtype=np.float32)
    truth = np.repeat([0, 4, 5, 6, 7], 3)
    assert align([sequence[truth]], [sequence])[0].tolist() == truth.tolist()


def test_an_answer_differs_only_where_it_has_another_sound():
    sounds = 10 * np.eye(4, dtype=np.float32)
    word = sounds[[0] * 8 + [1] * 15 + [2] * 8]
    assert frame_errors(word, sounds[[0] * 11 + [1] * 12 + [2] * 9]).sum() == 0
    found = frame_errors(word, sounds[[0] * 8 + [1] * 15 + [3] * 8])
    assert found.tolist() == [0] * 23 + [1] * 8


def test_positions_follow_from_the_nuclei():
    assert positions("FCVNVG") == [
        Position.INITIAL,
        Position.INITIAL,
        Position.FIRST_NUCLEUS,
        Position.MEDIAL,
        Position.LATER_NUCLEUS,
        Position.FINAL,
    ]


def adaptable(dimensions=2):
    """Features are the observations, and the one unit's states lie far apart on the first axis."""
    same = Layer(np.zeros(1, np.int32), np.eye(dimensions + 1, dimensions, dtype=np.float32))
    means, one = np.float32([[20, 0], [40, 0], [60, 0]]), np.ones(1, np.float32)
    hmms = np.int32([7]), np.int32([Position.FIRST_NUCLEUS]), means, one, one
    voices = np.float32([50, 0]), np.zeros((7, 2), np.float32), np.float32([50, 50])
    return AcousticModel("made up", (same,), np.zeros(2, np.float32), *hmms, *voices)


def test_words_alone_take_off_the_speakers_mean_and_leave_the_means():
    model, speaker = adaptable(), Speaker(0, "made up")
    word = np.float32([[50, 6]] * 10)
    for _ in range(40):
        speaker = Adaptation(model, speaker).updated(word, word, ())
    assert Adaptation(model, speaker).offset() == pytest.approx([0, 3])
    assert Adaptation(model, speaker).means() is model.means


def test_answers_move_each_state_by_its_map_estimate():
    model = adaptable()
    answer = np.float32(
        [[0, 0]] * 3 + [[20, 0]] * 5 + [[40, 3]] * 30 + [[60, 0]] * 5 + [[0, 0]] * 3
    )
    speaker = Adaptation(model, Speaker(0, "made up")).updated(answer, answer, [7])
    assert speaker.occupancy.tolist() == [5, 30, 5]
    moved = Adaptation(model, speaker).means() - model.means
    assert moved == pytest.approx(np.float32([[0, 0], [0, 3 * 30 / (30 + 60)], [0, 0]]), abs=1e-3)


@pytest.mark.parametrize(
    ("heard", "expected"), [((10, 0), 0), ((-10, 0), 1), ((1, 0), 1), ((0, 15), None)]
)
def test_a_voice_is_the_nearest_speakers_or_the_last_ones_or_a_strangers(heard, expected):
    speakers = [
        Speaker(id_, "made up", turn=id_, utterances=9, voiceprint=np.float32([9 * x, 0]))
        for id_, x in enumerate((10, -3 if heard[0] == 1 else -10))
    ]
    found = most_likely_speaker(np.float32(heard), speakers, adaptable())
    assert (found and found.id) == expected
