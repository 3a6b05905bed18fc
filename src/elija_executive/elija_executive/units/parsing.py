"""Hearing a word of hers as a row of her answers to units."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from elija_core.sound import Floats
from elija_executive.units.alignment import PHASES
from elija_executive.units.prototypes import Prototypes
from elija_executive.units.syllables import Place

# In squared distances: the cost of each piece, of each nat of misgiving, and of each oddity.
_PIECE, _DOUBT, _ODD = 60.0, 50.0, 25.0
_USUAL_PIECE = _PIECE + _DOUBT
_START, _PAUSE = len(Place), len(Place) + 1
_NEVER = np.inf
# How odd it is for a place (column) to follow another, the start or a pause (row).
#    opening between closing first later  first and later at the end
_FOLLOWS = np.array(
    [
        [0.3, 0.3, _NEVER, 0, 0.5, 0, 0.5],
        [0.6, 0.3, _NEVER, 0.2, 0, 0.2, 0],
        [0.3, 0.3, 0.3, 0.6, 0.6, 0.6, 0.6],
        [1, 0, 0, 1, 1, 1, 1],
        [1, 0, 0, 1, 1, 1, 1],
        [2, 1, 1, 2, 2, 2, 2],
        [2, 1, 1, 2, 2, 2, 2],
        [0, 1, 2, 0, 0.5, 0, 0.5],
        [1, 1, 1, 1, 1, 1, 1],
    ],
    np.float32,
)
_ENDS = np.array([2, 1, 0, 0.5, 0.5, 0, 0], np.float32)


@dataclass(frozen=True)
class Piece:
    """The prototype that explains frames ``start`` to ``end``."""

    entry: int
    start: int
    end: int


def frame_costs(prototypes: Prototypes, features: Floats) -> Floats:
    """(frames, entries, phases): squared distances, less that from quiet."""
    means = prototypes.means.reshape(-1, features.shape[1]) - prototypes.quiet
    costs = np.square(means).sum(axis=1) - 2 * (features - prototypes.quiet) @ means.T
    return np.asarray(costs.reshape(len(features), -1, PHASES))


def parse(prototypes: Prototypes, costs: Floats, thrift: float = 1) -> tuple[list[Piece], float]:
    """The cheapest row of at least one prototype, and its cost. Doubtful ones cost more.

    With less ``thrift`` pieces are cheaper, so brief sounds are heard too.
    """
    entering = _DOUBT * prototypes.misgivings + (thrift - 1) * _USUAL_PIECE + _PIECE
    members = np.where(prototypes.places == np.arange(len(Place))[:, None], 0, np.inf)
    follows, entries = _ODD * _FOLLOWS[:, prototypes.places], np.arange(len(entering))
    total = np.full(costs.shape[1:], np.inf)
    origin = np.zeros(costs.shape[1:], np.intp)
    # A link is a frame, and the place that ended (or the quiet that held) just before it.
    width = len(_FOLLOWS)
    ended = np.full(width, np.inf)
    ended[_START] = 0
    links = np.zeros((len(costs) + 1, width, 2), np.intp)
    for frame, cost in enumerate(costs):
        ways = ended[:, None] + follows
        best = ways.argmin(axis=0)
        onward = np.column_stack([ways[best, entries] + entering, total[:, :-1]])
        came = np.column_stack([frame * width + best, origin[:, :-1]])
        origin = np.where(onward < total, came, origin)
        total = np.minimum(onward, total) + cost
        closed = ended[:_START] + _ODD * _ENDS
        links[frame + 1, _PAUSE] = links[frame, _PAUSE]
        if closed.min() < ended[_PAUSE]:
            ended[_PAUSE] = closed.min()
            links[frame + 1, _PAUSE] = -1, frame * width + closed.argmin()
        leaving = members + total[:, -1]
        winners = leaving.argmin(axis=1)
        ended[:_START] = leaving.min(axis=1)
        links[frame + 1, :_START] = np.column_stack([winners, origin[winners, -1]])
    pieces: list[Piece] = []
    frame, place = len(costs), _PAUSE if np.isfinite(ended[_PAUSE]) else _START
    while place != _START:
        entry, link = links[frame, place].tolist()
        if entry >= 0:
            pieces.append(Piece(entry, link // width, frame))
        frame, place = divmod(link, width)
    return pieces[::-1], float(ended[_PAUSE])
