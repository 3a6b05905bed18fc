"""Ways of saying one word: a first draft from the parse, and variations where it went wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np

from elija_core.memory import Action
from elija_core.sound import Floats
from elija_executive.mind import Mind
from elija_executive.units.echo import differences
from elija_executive.units.frames import Speech
from elija_executive.units.parsing import Piece, frame_costs, parse
from elija_executive.units.prototypes import Prototypes
from elija_executive.units.syllables import GLIDE, NUCLEUS, postures_of, strung

_SECONDS = {NUCLEUS: (0.07, 0.32), GLIDE: (0.06, 0.22), "F": (0.09, 0.2), "N": (0.07, 0.16)}
_CLOSURE_SECONDS = (0.075, 0.12)
_STRAY = 0.2
# Costs are counted in frames of plain difference between her word and her echo.
_CHANGE = 1.5
_WORSE_PARSE = 0.01
_LUCK = 6.0
_NO_ECHO = 25.0


@dataclass(frozen=True, eq=False)
class Move:
    """A piece of her word, and how Elija performs the unit that explains it."""

    piece: Piece
    unit: Action
    posture: Floats
    seconds: float


@dataclass(eq=False)
class Draft:
    moves: list[Move]
    handicap: float = 0.0
    """How much closer its echo must come than the first draft's, for it to be preferred."""
    faults: list[Floats] = field(default_factory=list)
    """For each time that it was said, how her echo differed from each frame of her word."""

    @property
    def fault(self) -> float:
        return float(np.mean([each.sum() for each in self.faults])) if self.faults else 0.0

    @property
    def cost(self) -> float:
        """One good echo may be luck, so few echoes count against a draft."""
        return self.fault + self.handicap + _LUCK / max(len(self.faults), 0.5)


class Drafter:
    """Works on one word, as she has said it once."""

    def __init__(self, mind: Mind, prototypes: Prototypes, word: Speech) -> None:
        self._mind = mind
        self._prototypes = prototypes
        self._hop_s = word.hop_s
        self._word = prototypes.features(word)
        self._costs = frame_costs(prototypes, self._word)
        pieces, self._least = parse(prototypes, self._costs)
        self.first = Draft([self._move(piece) for piece in pieces])
        self._rows = {self._row(pieces)}

    def action(self, draft: Draft) -> Action:
        """It has the next free id, so it is committed before another is made."""
        units, seconds = [move.unit for move in draft.moves], [m.seconds for m in draft.moves]
        postures = np.concatenate([move.posture for move in draft.moves])
        return strung(self._mind.next_action, units, postures, seconds, self._mind.space)

    def note_echo(self, draft: Draft, echo: Speech | None) -> None:
        if echo is None:
            draft.faults.append(np.full(len(self._word), _NO_ECHO / len(self._word)))
        else:
            draft.faults.append(differences(self._word, self._prototypes.features(echo)))

    def varied(self, draft: Draft, random: np.random.Generator) -> Draft:
        """A draft that differs in one move, most likely the one that she misheard."""
        faults = np.mean(draft.faults, axis=0) if draft.faults else np.zeros(len(self._word))
        starts = [0, *(move.piece.start for move in draft.moves[1:])]
        blame = np.square(np.add.reduceat(faults.astype(float), starts)) + 0.3
        at = int(random.choice(len(blame), p=blame / blame.sum()))
        move, moves, way = draft.moves[at], list(draft.moves), random.random()
        if way < 0.7:
            others = [self._reparsed(draft, at, random, finer) for finer in (False, True, True)]
            if new := [pieces for pieces in others if self._row(pieces) not in self._rows]:
                handicap, pieces = min(((self._handicap(p), p) for p in new), key=itemgetter(0))
                self._rows.add(self._row(pieces))
                return Draft([self._kept(draft.moves, each) for each in pieces], handicap)
        if random.random() < 0.6:
            stray = _STRAY * random.normal(size=move.posture.shape).astype(np.float32)
            moves[at] = replace(move, posture=(move.posture + stray).clip(-1, 1))
        else:
            seconds = np.clip(move.seconds * random.choice([0.7, 1.4]), 0.05, 0.36)
            moves[at] = replace(move, seconds=float(seconds))
        return Draft(moves, draft.handicap + _CHANGE)

    def _reparsed(
        self, draft: Draft, at: int, random: np.random.Generator, finer: bool
    ) -> list[Piece]:
        """Hear one stretch of her word afresh: in more pieces, or as any other unit."""
        piece, units = draft.moves[at].piece, self._prototypes.units
        costs = self._costs.copy()
        for other in draft.moves[:at] + draft.moves[at + 1 :]:
            costs[other.piece.start + 2 : other.piece.end - 2, units != other.unit.id] += 30
        costs[piece.start : piece.end] += random.gumbel(0, 3, (len(units), 1))
        if not finer:
            costs[piece.start : piece.end, units == units[piece.entry]] += 1000
        return parse(self._prototypes, costs, random.uniform(-0.2, 0.6) if finer else 1)[0]

    def _row(self, pieces: Sequence[Piece]) -> tuple[int, ...]:
        return tuple(int(self._prototypes.units[piece.entry]) for piece in pieces)

    def _handicap(self, pieces: Sequence[Piece]) -> float:
        """It grows with what the parse of her word costs if it must be these pieces."""
        allowed = np.zeros(self._costs.shape[:2], bool)
        for piece in pieces:
            allowed[max(piece.start - 2, 0) : piece.end + 2, piece.entry] = True
        _, cost = parse(self._prototypes, np.where(allowed[..., None], self._costs, np.inf))
        return _CHANGE + _WORSE_PARSE * max(cost - self._least, 0)

    def _kept(self, earlier: Sequence[Move], piece: Piece) -> Move:
        move = self._move(piece)
        for old in earlier:
            if old.unit.id == move.unit.id and abs(old.piece.start - piece.start) <= 3:
                same = abs(old.piece.end - piece.end) <= 3
                return replace(move, posture=old.posture, seconds=(old if same else move).seconds)
        return move

    def _move(self, piece: Piece) -> Move:
        """The unit takes as long as she did, within what its kind of movement allows."""
        unit = self._mind.actions[int(self._prototypes.units[piece.entry])]
        least, most = _SECONDS.get(unit.shape, _CLOSURE_SECONDS)
        seconds = np.clip((piece.end - piece.start) * self._hop_s, least, most)
        return Move(piece, unit, postures_of([unit]), float(seconds))
