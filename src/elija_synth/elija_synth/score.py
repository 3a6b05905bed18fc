"""Motor patterns as a score: when each part of the body sets off, for where, and how fast.

Each channel is critically damped (Howard and Messum, 2011). From a distance d to its goal and a
speed v, with the stiffness beta in 1/s:

    x(t) = goal + (d + (v + beta d) t) exp(-beta t)

A whole batch is planned at once, with one row for each target of each pattern.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from elija_core.motor import MotorPattern
from elija_core.sound import Floats
from elija_synth import _kernel
from elija_synth.editions import EDITIONS, Edition
from elija_synth.parameters import Parameter

TAIL_MS = 80
"""How long the sound goes on after the last target, while the body relaxes."""

RELEASE_BETA = 160.0
"""The stiffness of the movement that follows a closure (Howard and Messum, 2011)."""

MAEDA = slice(0, 7)
"""The parameters, and equally the channels, of Maeda's model."""

Flags = NDArray[np.bool_]
T = TypeVar("T", bound=np.generic)


class Channel(IntEnum):
    """What the kernel moves, after Maeda's seven. Areas are in cm2 at adult size."""

    SPREAD = 7
    """How far apart the vocal folds are, 0 to 1."""
    LOUDNESS = 8
    PITCH = 9
    VELUM = 10
    """The area of the port to the nose."""
    BREATH = 11
    """Lung pressure, as a part of the usual."""
    LIPS = 12
    """This and the next two are the closers: 0 leaves the vowel alone, and 1 presses shut."""
    TIP = 13
    BACK = 14
    CURL = 15
    """Bunches the tongue under the palate, with a hollow in front of it."""
    LIP_GAP = 16
    """This and the next two are the areas that the closers leave open."""
    TIP_GAP = 17
    BACK_GAP = 18
    TIP_RETRACTION = 19
    SIBILANCE = 20
    """How squarely a jet from the tip strikes the teeth."""
    LATERAL = 21


BODY_CHANNELS = max(Channel) + 1


def ramp(values: Floats, start: float, end: float) -> Floats:
    """Smoothstep: 3 t^2 - 2 t^3, where t = clip((values - start) / (end - start), 0, 1).

    >>> ramp(np.float32([-1, 0.5, 2]), 0, 1).tolist()
    [0.0, 0.5, 1.0]
    """
    t = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


class Score:
    """Every channel heads for each target when it starts, until ``move`` says otherwise.

    Each pattern gains a last row, a copy of its last target, in which the breath dies away.
    The columns after the body's carry the parameters themselves, to give the trajectory.
    Times are whole milliseconds, so no rounding passes from one pattern to the next.
    """

    def __init__(self, patterns: Sequence[MotorPattern]) -> None:
        joined = MotorPattern.join(patterns)
        counts = np.array([len(pattern.targets) for pattern in patterns])
        source = np.sort(np.r_[np.arange(counts.sum()), counts.cumsum() - 1])
        self.rows = counts + 1
        last_rows = self.rows.cumsum() - 1
        self.first_row = np.repeat(last_rows - counts, self.rows)
        self.last_row = np.repeat(last_rows, self.rows)
        self.row = np.arange(len(source))
        self.is_first: Flags = self.row == self.first_row
        self.is_tail: Flags = self.row == self.last_row

        self.targets: Floats = joined.targets[source].astype(np.float32)
        self.betas: Floats = joined.betas[source].astype(np.float32)
        microseconds = np.rint(joined.durations_s[source] * 1e6).astype(np.int64)
        microseconds[last_rows] = TAIL_MS * 1000
        elapsed = microseconds.cumsum() - microseconds
        self.start_ms = (elapsed - elapsed[self.first_row] + 500) // 1000
        self.duration_ms: Floats = (microseconds / 1000).astype(np.float32)
        self.frames = self.start_ms[last_rows] + TAIL_MS

        self.moves = np.zeros((len(source), BODY_CHANNELS + self.targets.shape[1]), _kernel.MOVE)
        self.move(slice(BODY_CHANNELS, None), self.targets, self.betas)

    @property
    def positions(self) -> Floats:
        """Where each row would bring the body to rest: (rows, BODY_CHANNELS)."""
        return self.moves["goal"][:, :BODY_CHANNELS]

    def move(
        self, channels: int | slice, goal: ArrayLike, beta: ArrayLike, lead_ms: ArrayLike = 0
    ) -> None:
        """Set off ``lead_ms`` before each row starts, but never before mid-way through the last.

        Where ``beta`` is 0, the channel carries on as it was.
        """
        frame = self.start_ms - np.minimum(lead_ms, 0.6 * self.before(self.duration_ms))
        moves = self.moves[:, channels]
        moves["goal"] = goal
        moves.T["beta"] = beta
        moves.T["frame"] = np.where(self.is_first, 0, frame)

    def before(self, values: NDArray[T]) -> NDArray[T]:
        """Each row's view of the row before it; a first row sees itself."""
        return np.asarray(values[np.maximum(self.row - 1, self.first_row)])

    def after(self, values: NDArray[T]) -> NDArray[T]:
        """Each row's view of the row after it; a tail sees itself."""
        return np.asarray(values[np.minimum(self.row + 1, self.last_row)])

    def nearest(self, wanted: Flags) -> NDArray[np.intp]:
        """For each row, its pattern's next wanted row, or else the last, or else itself."""
        ahead = np.minimum.accumulate(np.where(wanted, self.row, len(wanted))[::-1])[::-1]
        behind = np.maximum.accumulate(np.where(wanted, self.row, -1))
        fallback = np.where(behind >= self.first_row, behind, self.row)
        return np.where(ahead <= self.last_row, ahead, fallback)


def spread_of(targets: Floats) -> Floats:
    """How far apart the folds are (rows,): 0 at a voicing of -0.1 or more, 1 at -0.4 or less."""
    return ramp(targets[:, Parameter.VOICING], -0.1, -0.4)


def loudness_of(targets: Floats, edition: Edition) -> Floats:
    """The swing of the folds (rows,): 0.9 + dynamics (voicing - 0.5), but at least 0.6."""
    swing = 0.9 - edition.dynamics / 2 + edition.dynamics * targets[:, Parameter.VOICING]
    return np.maximum(swing, 0.6)


def plain_score(patterns: Sequence[MotorPattern], body: _kernel.Anatomy) -> Score:
    """The papers' motor system: all parameters move together, and fast after a closure."""
    score = Score(patterns)
    targets = score.targets
    score.move(MAEDA, targets[:, MAEDA], score.betas)
    narrowest = _kernel.outline(body, score.positions)["areas"].min(axis=1)
    released = score.before(narrowest < 1e-3) & ~score.is_first
    betas = np.where(released, np.maximum(score.betas, RELEASE_BETA), score.betas)
    score.move(MAEDA, targets[:, MAEDA], betas)
    score.move(slice(BODY_CHANNELS, BODY_CHANNELS + MAEDA.stop), targets[:, MAEDA], betas)
    score.move(Channel.SPREAD, spread_of(targets), score.betas)
    score.move(Channel.LOUDNESS, loudness_of(targets, EDITIONS[1]), score.betas)
    score.move(Channel.PITCH, targets[:, Parameter.PITCH], score.betas)
    score.move(Channel.VELUM, 1.5 * ramp(targets[:, Parameter.NASALITY], 0, 1), score.betas)
    score.move(Channel.SIBILANCE, 0.5, score.betas)
    score.move(Channel.BREATH, ~score.is_tail, np.where(score.is_tail, 80, 150))
    return score
