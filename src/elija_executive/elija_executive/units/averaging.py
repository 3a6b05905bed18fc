"""From babbles and her answers to prototypes: align, average, and again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.sparse import csr_array

from elija_core.sound import Floats, Ints
from elija_executive.units.alignment import PHASES, align
from elija_executive.units.frames import MARGIN, Speech
from elija_executive.units.prototypes import Prototypes
from elija_executive.units.syllables import NUCLEUS, Place, places

_FEATURES = 24
_COARSE_PASSES, _FINE_PASSES = 3, 5
_SLACK, _FADE = 2.0, 4.0
"""Agreement is whole until another prototype is nearer by the slack, and then fades by e."""
_PRIOR = 1.5
"""How many answers the mean of its kind counts for, in each prototype."""
_QUIET_FRAMES = MARGIN + 4


@dataclass(frozen=True, eq=False)
class Answer:
    """What she said to a babble, and the babble's units with their shapes."""

    speech: Speech
    units: Sequence[int]
    shape: str


@dataclass(frozen=True, eq=False)
class Stretches:
    """One row for each unit of each answer, in order."""

    entries: Ints
    """The prototype that the stretch should be like."""
    heard: NDArray[np.bool_]
    """False where her answer has nothing for the unit."""
    distances: Floats
    """(stretches, entries): from each prototype, and infinite from those of other places."""
    agreement: Floats
    """From 0 to 1: whether no other prototype is much nearer than its own."""


def average(
    answers: Sequence[Answer], efforts: Mapping[int, float]
) -> tuple[Prototypes, Stretches]:
    """The first passes pool all units of a shape, so that the stretches settle before they part."""
    data = _Answers(answers)
    paths = [_even_path(answer) for answer in answers]
    agreement = np.ones(len(data.entries), np.float32)
    for turn in range(_COARSE_PASSES + _FINE_PASSES):
        fine = turn >= _COARSE_PASSES
        sums, counts, phase_of = data.phase_sums(paths)
        heard = counts[1:].reshape(-1, PHASES).min(axis=1) > 0
        weights = np.r_[1, np.repeat(agreement * heard, PHASES)].astype(np.float32)
        means, share = data.means(sums, counts, weights, fine)
        quiet = sums[0] / counts[0]
        projection = data.discriminants(np.vstack([quiet, *means[data.entries]]), weights, phase_of)
        means, quiet = means @ projection, quiet @ projection
        if fine:
            own = (sums[1:] @ projection / counts[1:, None].clip(1)).reshape(len(heard), -1)
            distances = data.distances(own, means.reshape(len(means), -1), share)
            excess = distances[np.arange(len(own)), data.entries] - distances.min(axis=1)
            agreement = np.exp(-(excess - _SLACK).clip(0) / _FADE) * heard
        chains = [np.vstack([quiet, *means[each], quiet]) for each in data.by_answer(data.entries)]
        paths = align(np.split(data.rows @ projection, data.frame_ends[:-1]), chains)
    confirmed, seen = (np.bincount(data.entries, w).astype(np.float32) for w in (agreement, None))
    effort = np.array([efforts[unit] for unit in data.units.tolist()], np.float32)
    prototypes = Prototypes(
        projection, quiet, data.units, data.places, means, confirmed, seen - confirmed, effort
    )
    return prototypes, Stretches(data.entries, heard, distances, agreement)


def _even_path(answer: Answer) -> Ints:
    """A first guess, in which a nucleus takes twice the time of anything else."""
    lengths = np.repeat([2 if letter == NUCLEUS else 1 for letter in answer.shape], PHASES)
    frames = len(answer.speech)
    quiet = min(_QUIET_FRAMES, frames // 4)
    edges = quiet + (frames - 2 * quiet) * np.r_[0, lengths.cumsum()] / lengths.sum()
    return np.searchsorted(edges, np.arange(frames) + 0.5).astype(np.int32)


class _Answers:
    """All the answers as flat arrays. Phase 0 is quiet; those of every stretch follow it."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self.rows = np.concatenate([answer.speech.rows() for answer in answers])
        self.frame_ends = np.cumsum([len(answer.speech) for answer in answers])
        self._stretch_ends = np.cumsum([len(answer.units) for answer in answers])
        slots = [
            (unit, place, ord(letter))
            for answer in answers
            for unit, place, letter in zip(
                answer.units, places(answer.shape), answer.shape, strict=True
            )
        ]
        keys, entries = np.unique(np.array(slots, np.int32), axis=0, return_inverse=True)
        self.entries: Ints = entries.astype(np.int32).ravel()
        self.units, self.places, shapes = keys.T
        self._kinds = _groups(shapes * len(Place) + self.places)
        self._kin = _groups(self.units)

    def by_answer(self, values: Ints) -> list[Ints]:
        return np.split(values, self._stretch_ends[:-1])

    def phase_sums(self, paths: Sequence[Ints]) -> tuple[Floats, Floats, Ints]:
        """The sum and the count of the rows in each phase, and each row's phase."""
        starts = PHASES * np.r_[0, self._stretch_ends]
        phase_of = np.concatenate(
            [
                np.where((path > 0) & (path <= end - start), path + start, 0)
                for path, start, end in zip(paths, starts, starts[1:], strict=False)
            ]
        )
        counts = np.bincount(phase_of, minlength=starts[-1] + 1).astype(np.float32)
        return _sums(self.rows, phase_of, len(counts)), counts, phase_of

    def means(
        self, sums: Floats, counts: Floats, weights: Floats, fine: bool
    ) -> tuple[Floats, Floats]:
        """Each entry's mean phases, and each stretch's share in them.

        An entry with few answers leans on its shape's mean, and on its unit's other places.
        """
        own = (sums[1:] / counts[1:, None].clip(1)).reshape(len(self.entries), -1)
        weight = weights[1::PHASES, None]
        total = _sums(weight * own, self.entries, len(self.units))
        count = _sums(weight, self.entries, len(self.units))
        means = _pooled(total, self._kinds) / _pooled(count, self._kinds).clip(1e-6)
        if fine:
            apart = total - count * means
            others = _pooled(count, self._kin) - count
            means += (_pooled(apart, self._kin) - apart) / (others + _PRIOR) * 0.7
            means = (total + _PRIOR * means) / (count + _PRIOR)
        share = weight[:, 0] / (count[self.entries, 0] + _PRIOR)
        return means.reshape(len(means), PHASES, -1), share

    def discriminants(self, means: Floats, weights: Floats, phase_of: Ints) -> Floats:
        """Fisher's directions, scaled so that answers to one unit vary by 1 along each."""
        stride = 1 + len(phase_of) // 60_000
        phases = phase_of[::stride]
        weight = np.where(phases, weights[phases], 0.1)[:, None].astype(np.float32)
        usual = means[phases]
        within = (self.rows[::stride] - usual) * np.sqrt(weight)
        between = (usual - (usual * weight).sum(axis=0) / weight.sum()) * np.sqrt(weight)
        scatter = (within.T @ within / weight.sum()).astype(float)
        scatter += np.eye(len(scatter)) * (0.003 * np.trace(scatter) / len(scatter) + 1e-6)
        directions = eigh((between.T @ between).astype(float), scatter)[1]
        return np.ascontiguousarray(directions[:, -_FEATURES:], np.float32)

    def distances(self, own: Floats, means: Floats, share: Floats) -> Floats:
        """Mean squares over the phases. A stretch is left out of its own prototype."""
        squares = np.square(own).sum(axis=1)[:, None] + np.square(means).sum(axis=1)
        distances: Floats = (squares - 2 * own @ means.T) / PHASES
        distances[np.arange(len(own)), self.entries] /= np.square(1 - share)
        distances[self.places[self.entries, None] != self.places] = np.inf
        return distances


def _groups(keys: Ints) -> Ints:
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)


def _sums(rows: Floats, groups: Ints, count: int) -> Floats:
    ones, columns = np.ones(len(rows), np.float32), np.arange(len(rows))
    return np.asarray(csr_array((ones, (groups, columns)), (count, len(rows))) @ rows)


def _pooled(rows: Floats, groups: Ints) -> Floats:
    """Each row replaced by the sum of its group."""
    return _sums(rows, groups, groups.max() + 1)[groups]
