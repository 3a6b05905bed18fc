"""The acoustic model: how the caregiver's answer to each of Elija's units sounds.

A unit is one motor target. Each has a left-to-right hidden Markov model (HMM) for each position in
which it has been answered. Perception fits and uses these records, and the memory keeps them.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from elija_core.sound import Floats, Ints, Sound

STATES = 3
"""In each HMM: the beginning, middle and end of a unit's stretch of speech."""
NUCLEUS = "V"
"""The shape of a unit that is an open posture, held. Any other unit is a margin."""


class Position(IntEnum):
    """Where a unit stands in a babble or a word. An answer to it sounds different in each."""

    INITIAL = 0
    """Before the first nucleus."""
    MEDIAL = 1
    FINAL = 2
    """After the last nucleus."""
    FIRST_NUCLEUS = 3
    LATER_NUCLEUS = 4
    FIRST_NUCLEUS_AT_END = 5
    LATER_NUCLEUS_AT_END = 6


def positions(shape: str) -> list[Position]:
    """The position of each unit in a row that has these shapes."""
    found = []
    for at, letter in enumerate(shape):
        before, after = NUCLEUS in shape[:at], NUCLEUS in shape[at + 1 :]
        if letter == NUCLEUS:
            found.append(Position(Position.FIRST_NUCLEUS + before + 2 * (at == len(shape) - 1)))
        elif before:
            found.append(Position.MEDIAL if after else Position.FINAL)
        else:
            found.append(Position.INITIAL)
    return found


def _no_vector() -> Floats:
    return np.zeros(0, np.float32)


def _no_matrix() -> Floats:
    return np.zeros((0, 0), np.float32)


@dataclass(frozen=True, eq=False)
class Layer:
    """An affine map of each frame with its neighbours, as in a time-delay neural network."""

    offsets: Ints
    """(taps,): the neighbours, in frames."""
    weights: Floats
    """(taps * inputs + 1, outputs). The last row is the bias."""


@dataclass(frozen=True, eq=False)
class AcousticModel:
    """Layers that turn observations into features, and each HMM state's mean in those features."""

    front_end: str
    """The identity of the front end whose observations it takes."""
    layers: tuple[Layer, ...]
    """One, if it is a linear discriminant analysis (LDA); more, if it is a network."""
    silence: Floats
    """(features,)"""
    units: Ints
    """(hmms,): each HMM's unit, as the id of an action."""
    positions: Ints
    means: Floats
    """(hmms * STATES, features)"""
    confirmed: Floats
    """(hmms,): how many answers agreed with the HMM."""
    refuted: Floats
    usual: Floats = field(default_factory=_no_vector)
    """(observations,): the mean over all the speakers that it was fitted to, if they were many."""
    voiceprints: Floats = field(default_factory=_no_matrix)
    """The affine map that tells those speakers apart. Without it, all speech is one speaker's."""
    voice_variances: Floats = field(default_factory=_no_vector)
    """Between speakers, along each axis of a voiceprint. Within a speaker it is 1."""

    @property
    def is_network(self) -> bool:
        return len(self.layers) > 1

    def only(self, units: Collection[int]) -> AcousticModel:
        """Without the HMMs of any other units."""
        kept = np.isin(self.units, list(units))
        return replace(
            self,
            units=self.units[kept],
            positions=self.positions[kept],
            means=self.means[kept.repeat(STATES)],
            confirmed=self.confirmed[kept],
            refuted=self.refuted[kept],
        )


@dataclass(frozen=True, eq=False)
class Speaker:
    """One voice that an acoustic model has met, as sums over all that has been heard of it."""

    id: int
    front_end: str
    """Names the acoustic model."""
    turn: int = -1
    """The last in which this speaker was heard."""
    utterances: int = 0
    voiceprint: Floats = field(default_factory=_no_vector)
    observation: Floats = field(default_factory=_no_vector)
    """The sum over the utterances of each one's mean observation."""
    occupancy: Floats = field(default_factory=_no_vector)
    """(units * STATES,): the weight of the frames aligned with each state, units in order of id."""
    residuals: Floats = field(default_factory=_no_matrix)
    """(units * STATES, features): the sum of those frames' features, less the state's mean."""


@dataclass(frozen=True, eq=False)
class Answer:
    """What the caregiver said in a turn, and the row of units that it stands for."""

    turn: int
    sound: Sound
    units: tuple[int, ...]
    """Empty if they are unknown, as for a word of which she has accepted no try."""
    shape: str
    """A letter for each unit."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A model, and how it explains each stretch: the part of one answer that goes with one unit."""

    model: AcousticModel
    hmms: Ints
    """(stretches,): its own HMM. Stretches are in the order of the answers and of their units."""
    frames: Ints
    """The fewest that any of its states has: 0 where the answer has nothing for the unit."""
    distances: Floats
    """(stretches, units), with the model's units in order of id: the squared distance from each
    unit's HMM in the same position, or infinity where there is none."""
    agreement: Floats
    """From 0 to 1: whether no other HMM is much nearer than its own."""


@dataclass(frozen=True, eq=False)
class Search:
    """What to favour in decoding. Costs are squared distances between features."""

    priors: Floats
    """(hmms,): the cost of using each HMM."""
    insertion: float
    """The cost of every unit, which keeps a reading from breaking into scraps."""
    biases: Floats = field(default_factory=_no_matrix)
    """(frames, hmms), or empty: an extra cost for each frame that an HMM explains."""


@dataclass(frozen=True)
class Span:
    """The HMM that explains the frames from ``start`` up to ``end``."""

    hmm: int
    start: int
    end: int


@dataclass(frozen=True)
class Decoding:
    """The cheapest row of units for a sound. It has no spans if the search allows none."""

    spans: tuple[Span, ...]
    cost: float
    frames: int
    hop_s: float
