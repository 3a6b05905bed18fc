"""The acoustic model: how the caregiver's answer to each of Elija's units sounds.

A unit is one motor target, or two. Each has a left-to-right hidden Markov model (HMM) for each
position in which it has been answered. Perception fits and uses these records, and the memory keeps
them.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from elija_core.sound import Floats, Ints, Sound

STATES = 3
"""The states of each HMM: the beginning, middle and end of a unit."""
NUCLEUS = "V"
"""The shape of a unit that is an open posture, held. Any other unit is a syllable margin."""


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
    """The position of each unit in a sequence, from its ``shape``, which has a letter for each.

    >>> [position.name for position in positions("CVC")]
    ['INITIAL', 'FIRST_NUCLEUS', 'FINAL']
    """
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
    """Unit HMMs: layers that turn observations into features, and each state's mean in those.

    A state emits a Gaussian with the identity for its covariance, so a frame's cost in a state is
    its squared distance from the mean.
    """

    front_end: str
    """The identity of the front end whose observations it takes."""
    layers: tuple[Layer, ...]
    """One, if it is a linear discriminant analysis (LDA); more, if it is a network."""
    silence: Floats
    """(features,)"""
    units: Ints
    """(hmms,): each HMM's unit, as the id of an action."""
    positions: Ints
    """(hmms,): each HMM's `Position`."""
    means: Floats
    """(hmms * STATES, features)"""
    confirmed: Floats
    """(hmms,): the sum of `Fit.agreement` over the answers that the HMM was fitted to."""
    refuted: Floats
    """(hmms,): the count of those answers, less ``confirmed``."""
    usual: Floats = field(default_factory=_no_vector)
    """(observations,): the mean observation of the training speakers, if there were many."""
    voiceprints: Floats = field(default_factory=_no_matrix)
    """The affine map from an utterance's statistics to a speaker embedding, or empty if none."""
    voice_variances: Floats = field(default_factory=_no_vector)
    """Between speakers, along each axis of a voiceprint. Within a speaker it is 1."""
    prosody: Floats = field(default_factory=_no_matrix)
    """(cues, accents): the map from the caregiver's prosody to Elija's, or empty if unlearnt."""

    @property
    def is_network(self) -> bool:
        """Whether its features come from a neural network, and not from an LDA."""
        return len(self.layers) > 1

    @property
    def can_adapt(self) -> bool:
        """Whether it was fitted to many speakers, and so can tell them apart and adapt to each."""
        return bool(self.voiceprints.size)

    def only(self, units: Collection[int]) -> AcousticModel:
        """A copy with the HMMs of these units alone."""
        return self.where(np.isin(self.units, list(units)))

    def where(self, kept: NDArray[np.bool_]) -> AcousticModel:
        """A copy with only the HMMs that are marked in ``kept`` (hmms,)."""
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
    """One voice that an acoustic model has met: the sufficient statistics for adapting to it."""

    id: int
    front_end: str
    """Names the acoustic model."""
    turn: int = -1
    """The last in which this speaker was heard."""
    utterances: int = 0
    voiceprint: Floats = field(default_factory=_no_vector)
    """(axes,): the sum of the utterances' speaker embeddings."""
    observation: Floats = field(default_factory=_no_vector)
    """The sum over the utterances of each one's mean observation."""
    occupancy: Floats = field(default_factory=_no_vector)
    """(units * STATES,): the weight of the frames aligned with each state, units in order of id."""
    residuals: Floats = field(default_factory=_no_matrix)
    """(units * STATES, features): the sum of those frames' features, less the state's mean."""


@dataclass(frozen=True, eq=False)
class Answer:
    """What the caregiver said in a turn, and the sequence of units that it stands for."""

    turn: int
    sound: Sound
    units: tuple[int, ...]
    """Empty if they are unknown, as for a word of which no try has been accepted."""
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
    """(stretches,): 1 if no other HMM is much nearer than its own, and falling to 0 if one is."""


@dataclass(frozen=True, eq=False)
class Search:
    """The costs that steer one Viterbi decoding, in squared distances between features."""

    priors: Floats
    """(hmms,): the prior cost of each HMM."""
    insertion: float
    """The insertion penalty: a cost for every unit, which favours fewer and longer ones."""
    biases: Floats = field(default_factory=_no_matrix)
    """(frames, hmms), or empty: an extra cost for each frame that an HMM explains."""


@dataclass(frozen=True)
class Span:
    """The HMM that explains the frames from ``start`` up to ``end``."""

    hmm: int
    start: int
    end: int
    pitch: float = 0.0
    """In semitones above the utterance's median, or 0 if it has no voice."""
    level_db: float = 0.0
    """Of its loudest frame, against the utterance's."""


@dataclass(frozen=True)
class Decoding:
    """The best sequence of HMMs for a sound. It has no spans if the search allows none."""

    spans: tuple[Span, ...]
    cost: float
    frames: int
    """How many frames the sound has, each ``hop_s`` seconds after the last."""
    hop_s: float
    rise: float = 0.0
    """How many semitones the pitch goes up at the end of the sound; below 0 for a fall."""
