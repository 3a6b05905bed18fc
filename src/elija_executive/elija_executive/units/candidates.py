"""Ways of saying one word: its Viterbi decoding, and variations where the error is greatest.

The error is between the caregiver's word and the caregiver's reformulation of a candidate. The
costs and the variations are our own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import NUCLEUS, AcousticModel, Decoding, Search, Span, Speaker
from elija_core.memory import Action
from elija_core.sound import Floats, Sound
from elija_executive.agent import Agent
from elija_executive.units.prosody import accented, cues
from elija_executive.units.syllables import GLIDE, ONSET, ONSET_S, concatenate_units, postures_of

_SECONDS = {NUCLEUS: (0.07, 0.32), GLIDE: (0.06, 0.22), "F": (0.09, 0.2), "N": (0.07, 0.16)}
_SECONDS |= {ONSET: (ONSET_S, ONSET_S)}
_CLOSURE_SECONDS = (0.075, 0.12)
_PERTURBATION_SD = 0.2
# In the decoder's squared distances: the cost of each unit, and of each nat of its prior cost.
_INSERTION_PENALTY, _PRIOR_WEIGHT = 60.0, 50.0
_NETWORK_INSERTION_PENALTY = 35.0
# In frames of error, as `Perception.contrast` counts them.
_CHANGE_COST = 1.5
_DECODING_WEIGHT = 0.01
_UNCERTAINTY_PENALTY = 6.0
_NO_ANSWER_ERROR = 25.0

Spans = Sequence[Span]


@dataclass(frozen=True, eq=False)
class TimedUnit:
    """A span of the word's frames, and how Elija performs the unit that explains it."""

    span: Span
    unit: Action
    posture: Floats
    seconds: float


@dataclass(eq=False)
class Candidate:
    """One way of saying the word. Its errors and costs are in frames."""

    parts: list[TimedUnit]
    prior_cost: float = 0.0
    """By how much its error must beat the first candidate's, for it to be preferred."""
    errors: list[Floats] = field(default_factory=list)
    """For each time that it was said, the reformulation's error (frames,) along the word."""

    @property
    def error(self) -> float:
        """The mean over its reformulations of the summed error, or 0 if it has had none."""
        return float(np.mean([each.sum() for each in self.errors])) if self.errors else 0.0

    @property
    def cost(self) -> float:
        """cost = error + prior cost + 6 / max(reformulations, 0.5).

        The last term is an uncertainty penalty, since one good reformulation may be luck.
        """
        return self.error + self.prior_cost + _UNCERTAINTY_PENALTY / max(len(self.errors), 0.5)


class CandidateGenerator:
    """Candidates for one hearing of a ``word``. ``first`` is its best decoding.

    ``priors`` (hmms,) are prior costs in nats. Perception has adopted the ``model``. Every unit
    is held ``slowness`` times as long as its span suggests.
    """

    def __init__(
        self,
        agent: Agent,
        model: AcousticModel,
        priors: NDArray[np.float64],
        word: Sound,
        speaker: Speaker,
        slowness: float = 1.0,
    ) -> None:
        self._slowness = slowness
        self._agent = agent
        self._units = model.units
        self._prosody = model.prosody
        self._word = word
        self._speaker = speaker
        insertion = _NETWORK_INSERTION_PENALTY if model.is_network else _INSERTION_PENALTY
        self._search = Search((_PRIOR_WEIGHT * priors).astype(np.float32), insertion)
        [self._best] = self._decoded([self._search])
        self.first = Candidate([self._timed(span) for span in self._best.spans])
        self._sequences = {self._sequence(self._best.spans)}

    def action(self, candidate: Candidate) -> Action:
        """The candidate as an action with the next free id. Commit it before making another."""
        parts, agent = candidate.parts, self._agent
        units, seconds = [part.unit for part in parts], np.array([part.seconds for part in parts])
        postures = np.concatenate([part.posture for part in parts])
        seconds *= self._slowness
        action = concatenate_units(agent.next_action, units, postures, seconds, agent.space)
        nuclei = [part.span for part in parts if part.unit.shape == NUCLEUS]
        if not (nuclei and self._prosody.size):
            return action
        return accented(action, units, cues(nuclei, self._best.rise) @ self._prosody, agent.space)

    def score(self, candidate: Candidate, reformulation: Sound) -> None:
        """Add a reformulation's error to the candidate. An empty one counts as 25 frames."""
        if len(reformulation.samples):
            errors = self._agent.perception.contrast(self._word, reformulation, self._speaker)
        else:
            errors = np.full(self._best.frames, _NO_ANSWER_ERROR / self._best.frames)
        candidate.errors.append(errors)

    def vary(self, candidate: Candidate, random: np.random.Generator) -> Candidate:
        """A new candidate that differs in one part, drawn with a weight of its error^2 + 0.3.

        With a chance of 0.7 that span is decoded again. Otherwise, or if that finds nothing new,
        its posture is perturbed by 0.2 N(0, I) (a chance of 0.6), or its duration is scaled by 0.7
        or 1.4. Either of those adds 1.5 to the prior cost.
        """
        errors = np.mean(candidate.errors or [np.zeros(self._best.frames, np.float32)], axis=0)
        starts = [0, *(part.span.start for part in candidate.parts[1:])]
        weights = np.square(np.add.reduceat(errors.astype(float), starts)) + 0.3
        at = int(random.choice(len(weights), p=weights / weights.sum()))
        if random.random() < 0.7 and (other := self._with_other_units(candidate, at, random)):
            return other
        part, parts = candidate.parts[at], list(candidate.parts)
        if random.random() < 0.6:
            normal = random.normal(size=part.posture.shape).astype(np.float32)
            posture = (part.posture + _PERTURBATION_SD * normal).clip(-1, 1)
            parts[at] = replace(part, posture=posture)
        else:
            seconds = np.clip(part.seconds * random.choice([0.7, 1.4]), 0.05, 0.36)
            parts[at] = replace(part, seconds=float(seconds))
        return Candidate(parts, candidate.prior_cost + _CHANGE_COST)

    def _with_other_units(
        self, candidate: Candidate, at: int, random: np.random.Generator
    ) -> Candidate | None:
        """Of three fresh decodings, the one not yet made that has the least prior cost.

        prior cost = 1.5 + 0.01 max(its forced alignment's cost - the best decoding's, 0)
        """
        searches = [
            self._search_in_span(candidate, at, random, finer) for finer in (False, True, True)
        ]
        found = [each.spans for each in self._decoded(searches)]
        if not (new := [spans for spans in found if self._sequence(spans) not in self._sequences]):
            return None
        forced = self._decoded([self._forced_alignment(spans) for spans in new])
        costs = (
            _CHANGE_COST + _DECODING_WEIGHT * max(each.cost - self._best.cost, 0) for each in forced
        )
        cost, spans = min(zip(costs, new, strict=True), key=itemgetter(0))
        self._sequences.add(self._sequence(spans))
        return Candidate([self._carried_over(candidate.parts, each) for each in spans], cost)

    def _search_in_span(
        self, candidate: Candidate, at: int, random: np.random.Generator, finer: bool
    ) -> Search:
        """A search that holds the other parts, and adds Gumbel noise to each HMM's cost in this.

        If ``finer``, it lowers the insertion penalty. If not, it bars the part's own unit.
        """
        span, units = candidate.parts[at].span, self._units
        biases = np.zeros((self._best.frames, len(units)), np.float32)
        for other in candidate.parts[:at] + candidate.parts[at + 1 :]:
            biases[other.span.start + 2 : other.span.end - 2, units != other.unit.id] += 30
        biases[span.start : span.end] += random.gumbel(0, 3, len(units))
        if not finer:
            biases[span.start : span.end, units == units[span.hmm]] += 1000
            return replace(self._search, biases=biases)
        insertion = self._search.insertion
        discount = (1 - random.uniform(-0.2, 0.6)) * (insertion + _PRIOR_WEIGHT)
        return Search(self._search.priors, insertion - discount, biases)

    def _forced_alignment(self, spans: Spans) -> Search:
        """A search that allows these HMMs alone, each within two frames of its span."""
        biases = np.full((self._best.frames, len(self._units)), np.inf, np.float32)
        for span in spans:
            biases[max(span.start - 2, 0) : span.end + 2, span.hmm] = 0
        return replace(self._search, biases=biases)

    def _decoded(self, searches: Sequence[Search]) -> list[Decoding]:
        return self._agent.perception.decode(self._word, self._speaker, searches)

    def _sequence(self, spans: Spans) -> tuple[int, ...]:
        return tuple(int(self._units[span.hmm]) for span in spans)

    def _carried_over(self, earlier: Sequence[TimedUnit], span: Span) -> TimedUnit:
        """The span's part, with the posture and duration of an earlier one that it matches."""
        part = self._timed(span)
        for old in earlier:
            if old.unit.id == part.unit.id and abs(old.span.start - span.start) <= 3:
                same = abs(old.span.end - span.end) <= 3
                return replace(part, posture=old.posture, seconds=(old if same else part).seconds)
        return part

    def _timed(self, span: Span) -> TimedUnit:
        """The unit lasts as long as its span, within the limits for its shape."""
        unit = self._agent.actions[int(self._units[span.hmm])]
        least, most = _SECONDS.get(unit.shape, _CLOSURE_SECONDS)
        seconds = np.clip((span.end - span.start) * self._best.hop_s, least, most)
        return TimedUnit(span, unit, postures_of([unit]), float(seconds))
