"""Viterbi training of unit HMMs with LDA (Juang and Rabiner, 1990; Haeb-Umbach and Ney, 1992).

From a flat start, each pass averages the frames that are aligned with each state, fits an LDA whose
classes are those states, and aligns again. Every state is a Gaussian of unit variance in the LDA's
features. A stretch is the part of one answer that goes with one unit. Each is weighted by its
agreement (our own), so that what the caregiver misheard or made up counts little:

    agreement = exp(-max(0, d(own HMM) - min d(any HMM in that position) - 2) / 4)

where d is the mean over the states of the squared distance from the stretch's mean frame.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from elija_core.acoustics import (
    NUCLEUS,
    STATES,
    AcousticModel,
    Fit,
    Layer,
    Position,
    positions,
)
from elija_core.sound import Floats, Ints
from elija_perception.units.alignment import align
from elija_perception.units.arrays import squared_distances, sums_by
from elija_perception.units.network import spliced

_FEATURES = 24
_TIED_PASSES, _UNTIED_PASSES = 3, 5
"""In the first passes all units of a shape share one HMM, so that the alignments settle."""
_TOLERANCE, _AGREEMENT_SCALE = 2.0, 4.0
_PRIOR_ANSWERS = 1.5
"""How many answers the mean of its shape counts for, in each HMM."""
_SILENT_FRAMES = 7
_DECIMALS = 4
"""As format 1 kept a model, so that a lesson recorded then is replayed as it went."""


@dataclass(frozen=True, eq=False)
class Observed:
    """An answer as observations (frames, width), with its babble's units and their shapes."""

    observations: Floats
    units: Sequence[int]
    shape: str


def viterbi_train(
    answers: Sequence[Observed], offsets: Ints, front_end: str
) -> tuple[Fit, list[Ints]]:
    """The fitted model, and each answer's alignment (frames,) as `align` gives it.

    The LDA reads the frames at ``offsets`` (taps,) together. ``front_end`` names the model.
    """
    data = _Corpus(answers, offsets)
    paths = [_flat_start(answer) for answer in answers]
    agreement = np.ones(len(data.hmms), np.float32)
    for iteration in range(_TIED_PASSES + _UNTIED_PASSES):
        untied = iteration >= _TIED_PASSES
        sums, counts, state_of = data.state_sums(paths)
        frames = counts[1:].reshape(-1, STATES).min(axis=1).astype(np.int32)
        heard = frames > 0
        weights = np.r_[1, np.repeat(agreement * heard, STATES)].astype(np.float32)
        means, share = data.means(sums, counts, weights, untied)
        silence = sums[0] / counts[0]
        projection = data.lda(np.vstack([silence, *means[data.hmms]]), weights, state_of)
        means, silence = means @ projection, silence @ projection
        if untied:
            own = (sums[1:] @ projection / counts[1:, None].clip(1)).reshape(len(heard), -1)
            distances = data.distances(own, means.reshape(len(means), -1), share)
            excess = distances[np.arange(len(own)), data.hmms] - distances.min(axis=1)
            agreement = np.exp(-(excess - _TOLERANCE).clip(0) / _AGREEMENT_SCALE) * heard
        sequences = [np.vstack([silence, *means[each], silence]) for each in data.by_answer]
        paths = align(np.split(data.rows @ projection, data.frame_ends[:-1]), sequences)
    confirmed, seen = (np.bincount(data.hmms, w).astype(np.float32) for w in (agreement, None))
    model = AcousticModel(
        front_end=front_end,
        layers=(Layer(offsets, _rounded(np.pad(projection, ((0, 1), (0, 0))))),),
        silence=_rounded(silence),
        units=data.units,
        positions=data.positions,
        means=_rounded(means.reshape(STATES * len(means), -1)),
        confirmed=_rounded(confirmed),
        refuted=_rounded(seen - confirmed),
    )
    by_unit = np.minimum.reduceat(distances, np.unique(data.units, return_index=True)[1], axis=1)
    return Fit(model, data.hmms, frames, by_unit, agreement), paths


def _flat_start(answer: Observed) -> Ints:
    """A first alignment, in which a nucleus takes twice the time of anything else."""
    lengths = np.repeat([2 if letter == NUCLEUS else 1 for letter in answer.shape], STATES)
    frames = len(answer.observations)
    silent = min(_SILENT_FRAMES, frames // 4)
    edges = silent + (frames - 2 * silent) * np.r_[0, lengths.cumsum()] / lengths.sum()
    return np.searchsorted(edges, np.arange(frames) + 0.5).astype(np.int32)


class _Corpus:
    """All the answers as flat arrays. State 0 is silence; those of every stretch follow it."""

    def __init__(self, answers: Sequence[Observed], offsets: Ints) -> None:
        self.rows = np.concatenate([spliced(each.observations, offsets) for each in answers])
        self.frame_ends = np.cumsum([len(answer.observations) for answer in answers])
        self._stretch_ends = np.cumsum([len(answer.units) for answer in answers])
        slots = [
            (unit, position, ord(letter))
            for answer in answers
            for unit, position, letter in zip(
                answer.units, positions(answer.shape), answer.shape, strict=True
            )
        ]
        keys, hmms = np.unique(np.array(slots, np.int32), axis=0, return_inverse=True)
        self.hmms: Ints = hmms.astype(np.int32).ravel()
        self.by_answer: list[Ints] = np.split(self.hmms, self._stretch_ends[:-1])
        self.units, self.positions, shapes = keys.T
        self._same_shape = _groups(shapes * len(Position) + self.positions)
        self._same_unit = _groups(self.units)

    def state_sums(self, paths: Sequence[Ints]) -> tuple[Floats, Floats, Ints]:
        """The sum and the count of the rows in each state, and each row's state."""
        starts = STATES * np.r_[0, self._stretch_ends]
        state_of = np.concatenate(
            [
                np.where((path > 0) & (path <= end - start), path + start, 0)
                for path, start, end in zip(paths, starts, starts[1:], strict=False)
            ]
        )
        counts = np.bincount(state_of, minlength=starts[-1] + 1).astype(np.float32)
        return sums_by(self.rows, state_of, len(counts)), counts, state_of

    def means(
        self, sums: Floats, counts: Floats, weights: Floats, untied: bool
    ) -> tuple[Floats, Floats]:
        """Each HMM's means (hmms, STATES, row), and each stretch's share (stretches,) in them.

        They are MAP estimates (Gauvain and Lee, 1994), from stretches with mean rows x and weights
        w:

            m = (sum w x + 1.5 prior) / (sum w + 1.5)

        The prior (our own) is the mean of all units of that shape in that position, plus 0.7 of how
        this unit differs from its shape in other positions. Unless ``untied``, m is that mean
        alone.
        """
        own = (sums[1:] / counts[1:, None].clip(1)).reshape(len(self.hmms), -1)
        weight = weights[1::STATES, None]
        total = sums_by(weight * own, self.hmms, len(self.units))
        count = sums_by(weight, self.hmms, len(self.units))
        means = _pooled(total, self._same_shape) / _pooled(count, self._same_shape).clip(1e-6)
        if untied:
            apart = total - count * means
            others = _pooled(count, self._same_unit) - count
            means += (_pooled(apart, self._same_unit) - apart) / (others + _PRIOR_ANSWERS) * 0.7
            means = (total + _PRIOR_ANSWERS * means) / (count + _PRIOR_ANSWERS)
        share = weight[:, 0] / (count[self.hmms, 0] + _PRIOR_ANSWERS)
        return means.reshape(len(means), STATES, -1), share

    def lda(self, means: Floats, weights: Floats, state_of: Ints) -> Floats:
        """The projection (row, features): the leading v of B v = k W v (Fisher, 1936).

        B is the weighted scatter between the states' means, and W that within the states, with
        0.003 of its mean diagonal added. v' W v = 1, so each feature has unit variance within a
        state.
        """
        stride = 1 + len(state_of) // 60_000
        states = state_of[::stride]
        weight = np.where(states, weights[states], 0.1)[:, None].astype(np.float32)
        state_means = means[states]
        within = (self.rows[::stride] - state_means) * np.sqrt(weight)
        between = (state_means - (state_means * weight).sum(axis=0) / weight.sum()) * np.sqrt(
            weight
        )
        scatter = (within.T @ within / weight.sum()).astype(float)
        scatter += np.eye(len(scatter)) * (0.003 * np.trace(scatter) / len(scatter) + 1e-6)
        directions = eigh((between.T @ between).astype(float), scatter)[1]
        return np.ascontiguousarray(directions[:, -_FEATURES:], np.float32)

    def distances(self, own: Floats, means: Floats, share: Floats) -> Floats:
        """(stretches, hmms): mean squares over the states. A stretch is left out of its own HMM."""
        distances = squared_distances(own, means)
        distances /= STATES
        distances[np.arange(len(own)), self.hmms] /= np.square(1 - share)
        distances[self.positions[self.hmms, None] != self.positions] = np.inf
        return distances


def _groups(keys: Ints) -> Ints:
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)


def _pooled(rows: Floats, groups: Ints) -> Floats:
    """Each row replaced by the sum of its group."""
    return sums_by(rows, groups, groups.max() + 1)[groups]


def _rounded(values: Floats) -> Floats:
    return values.astype(float).round(_DECIMALS).astype(np.float32)
