"""Ways of saying one word: a first draft from its decoding, and variations where it went wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import NUCLEUS, AcousticModel, Decoding, Search, Span, Speaker
from elija_core.memory import Action
from elija_core.sound import Floats, Sound
from elija_executive.mind import Mind
from elija_executive.units.syllables import GLIDE, postures_of, strung

_SECONDS = {NUCLEUS: (0.07, 0.32), GLIDE: (0.06, 0.22), "F": (0.09, 0.2), "N": (0.07, 0.16)}
_CLOSURE_SECONDS = (0.075, 0.12)
_PERTURBATION = 0.2
# In the squared distances of a search: the cost of each unit, and of each nat of its prior cost.
_INSERTION, _PRIOR_WEIGHT = 60.0, 50.0
_NETWORK_INSERTION = 35.0
# A draft's costs are counted in frames of plain difference between her word and her answer.
_CHANGE = 1.5
_WORSE_DECODING = 0.01
_UNCERTAINTY = 6.0
_NO_ANSWER = 25.0

Spans = Sequence[Span]


@dataclass(frozen=True, eq=False)
class Move:
    """A span of her word, and how Elija performs the unit that explains it."""

    span: Span
    unit: Action
    posture: Floats
    seconds: float


@dataclass(eq=False)
class Draft:
    moves: list[Move]
    prior_cost: float = 0.0
    """How much closer her answer must come than to the first draft, for this to be preferred."""
    errors: list[Floats] = field(default_factory=list)
    """For each time that it was said, how her answer differed from each frame of her word."""

    @property
    def error(self) -> float:
        return float(np.mean([each.sum() for each in self.errors])) if self.errors else 0.0

    @property
    def cost(self) -> float:
        """One good answer may be luck, so few answers count against a draft."""
        return self.error + self.prior_cost + _UNCERTAINTY / max(len(self.errors), 0.5)


class Drafter:
    """Works on one word, as she has said it once. Perception has adopted the model."""

    def __init__(
        self,
        mind: Mind,
        model: AcousticModel,
        priors: NDArray[np.float64],
        word: Sound,
        speaker: Speaker,
    ) -> None:
        self._mind = mind
        self._units = model.units
        self._word = word
        self._speaker = speaker
        insertion = _NETWORK_INSERTION if model.is_network else _INSERTION
        self._search = Search((_PRIOR_WEIGHT * priors).astype(np.float32), insertion)
        [self._best] = self._decoded([self._search])
        self.first = Draft([self._move(span) for span in self._best.spans])
        self._rows = {self._row(self._best.spans)}

    def action(self, draft: Draft) -> Action:
        """It has the next free id, so it is committed before another is made."""
        units, seconds = [move.unit for move in draft.moves], [m.seconds for m in draft.moves]
        postures = np.concatenate([move.posture for move in draft.moves])
        return strung(self._mind.next_action, units, postures, seconds, self._mind.space)

    def note_answer(self, draft: Draft, answer: Sound) -> None:
        """What she said back when Elija said the draft. It is empty if she said nothing."""
        if len(answer.samples):
            draft.errors.append(self._mind.perception.contrast(self._word, answer, self._speaker))
        else:
            draft.errors.append(np.full(self._best.frames, _NO_ANSWER / self._best.frames))

    def varied(self, draft: Draft, random: np.random.Generator) -> Draft:
        """A draft that differs in one move, most likely the one that she misheard."""
        errors = np.mean(draft.errors, axis=0) if draft.errors else np.zeros(self._best.frames)
        starts = [0, *(move.span.start for move in draft.moves[1:])]
        blame = np.square(np.add.reduceat(errors.astype(float), starts)) + 0.3
        at = int(random.choice(len(blame), p=blame / blame.sum()))
        if random.random() < 0.7 and (other := self._with_other_units(draft, at, random)):
            return other
        move, moves = draft.moves[at], list(draft.moves)
        if random.random() < 0.6:
            nudge = _PERTURBATION * random.normal(size=move.posture.shape).astype(np.float32)
            moves[at] = replace(move, posture=(move.posture + nudge).clip(-1, 1))
        else:
            seconds = np.clip(move.seconds * random.choice([0.7, 1.4]), 0.05, 0.36)
            moves[at] = replace(move, seconds=float(seconds))
        return Draft(moves, draft.prior_cost + _CHANGE)

    def _with_other_units(self, draft: Draft, at: int, random: np.random.Generator) -> Draft | None:
        """Of three fresh decodings, the one not yet tried that her word bears out best."""
        searches = [self._reopened(draft, at, random, finer) for finer in (False, True, True)]
        found = [each.spans for each in self._decoded(searches)]
        if not (new := [spans for spans in found if self._row(spans) not in self._rows]):
            return None
        forced = self._decoded([self._confined(spans) for spans in new])
        costs = (_CHANGE + _WORSE_DECODING * max(each.cost - self._best.cost, 0) for each in forced)
        cost, spans = min(zip(costs, new, strict=True), key=itemgetter(0))
        self._rows.add(self._row(spans))
        return Draft([self._kept(draft.moves, each) for each in spans], cost)

    def _reopened(self, draft: Draft, at: int, random: np.random.Generator, finer: bool) -> Search:
        """Hears one span of her word afresh: as more units, or as any other unit."""
        span, units = draft.moves[at].span, self._units
        biases = np.zeros((self._best.frames, len(units)), np.float32)
        for other in draft.moves[:at] + draft.moves[at + 1 :]:
            biases[other.span.start + 2 : other.span.end - 2, units != other.unit.id] += 30
        biases[span.start : span.end] += random.gumbel(0, 3, len(units))
        if not finer:
            biases[span.start : span.end, units == units[span.hmm]] += 1000
            return replace(self._search, biases=biases)
        insertion = self._search.insertion
        discount = (1 - random.uniform(-0.2, 0.6)) * (insertion + _PRIOR_WEIGHT)
        return Search(self._search.priors, insertion - discount, biases)

    def _confined(self, spans: Spans) -> Search:
        """Allows these HMMs alone, each near where it is."""
        biases = np.full((self._best.frames, len(self._units)), np.inf, np.float32)
        for span in spans:
            biases[max(span.start - 2, 0) : span.end + 2, span.hmm] = 0
        return replace(self._search, biases=biases)

    def _decoded(self, searches: Sequence[Search]) -> list[Decoding]:
        return self._mind.perception.decode(self._word, self._speaker, searches)

    def _row(self, spans: Spans) -> tuple[int, ...]:
        return tuple(int(self._units[span.hmm]) for span in spans)

    def _kept(self, earlier: Sequence[Move], span: Span) -> Move:
        move = self._move(span)
        for old in earlier:
            if old.unit.id == move.unit.id and abs(old.span.start - span.start) <= 3:
                same = abs(old.span.end - span.end) <= 3
                return replace(move, posture=old.posture, seconds=(old if same else move).seconds)
        return move

    def _move(self, span: Span) -> Move:
        """The unit takes as long as she did, within what its kind of movement allows."""
        unit = self._mind.actions[int(self._units[span.hmm])]
        least, most = _SECONDS.get(unit.shape, _CLOSURE_SECONDS)
        seconds = np.clip((span.end - span.start) * self._best.hop_s, least, most)
        return Move(span, unit, postures_of([unit]), float(seconds))
