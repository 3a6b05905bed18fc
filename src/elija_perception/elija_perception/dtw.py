"""Dynamic time warping of one query against a bank of templates.

With d the distance between query frame i and template frame j, and p a penalty, whole sounds are
compared by Sakoe and Chiba's (1978) symmetric recursion, and the cost is divided by both lengths:

    D[i, j] = min(D[i-1, j-1] + 2d,  D[i-1, j] + d + p,  D[i, j-1] + d + p)

Connected speech is parsed in one pass (Vintsyuk, 1971; Ney, 1984): a path that ends any template
may enter any other. Paths through unlike numbers of template frames must be comparable there, so
each query frame counts once, and a template frame that is hurried over counts for a share h:

    D[i, j] = min(D[i-1, j-1] + d,  D[i-1, j] + d + p,  D[i, j-1] + h d + p)
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from elija_core.sound import Floats
from elija_perception._native import Bank as Bank


@dataclass(frozen=True, eq=False)
class Query:
    """The features (frames, width) of a sound to be matched."""

    features: Floats
    gaps: Floats
    """The cost (frames,) of leaving each frame to the background, outside any template."""
    first_frame: int = 0
    """Where the features begin in the sound."""

    @classmethod
    def whole(cls, features: Floats) -> Query:
        """A query in which every frame must be matched."""
        return cls(features, np.full(len(features), np.inf, np.float32))


class TemplateSpan(NamedTuple):
    """A template's index in the bank, the query frames that it explains, and their cost."""

    template: int
    start: int
    end: int
    cost: float


class Hypothesis(NamedTuple):
    """A sequence of templates for a query, and its cost for each of the query's frames."""

    distance: float
    spans: tuple[TemplateSpan, ...]


@dataclass(frozen=True)
class Warping:
    """The costs of a path, in the units of a front end's frame distances."""

    squared: bool = False
    """Whether d is the Euclidean distance or its square."""
    penalty: float = 0.0
    """p, in comparing whole sounds."""
    parse_penalty: float = 0.0
    """p, in parsing."""
    hurry: float = 0.5
    """h, in parsing."""
    entry: float = 0.0
    """The insertion penalty: a cost for each template in a parse."""
    parse_gap: float = 1.0
    """The share of its gap that a frame costs when it lies between the templates of a parse."""

    def distances(self, query: Query, bank: Bank) -> Floats:
        """The distance (templates,) of the whole query from each template.

        >>> slow, fast = np.float32([[0], [0], [1], [1]]), np.float32([[0], [1]])
        >>> Warping().distances(Query.whole(slow), Bank([fast, fast + 5])).argmin().item()
        0
        """
        costs = bank.align(query.features, query.gaps, 2, self.penalty, self.squared)
        costs /= len(query.features) + bank.lengths
        return costs

    def hypotheses(self, query: Query, bank: Bank, breadth: int) -> Iterator[Hypothesis]:
        """The N-best list: different sequences of templates, best first.

        The pass keeps the ``breadth`` best templates that end at each frame. An A* search walks
        back through them, guided by the exact cost of the best way to reach each frame (Soong and
        Huang, 1991).
        """
        shared_gaps = self.parse_gap * query.gaps
        endings, costs = bank.connect(
            query.features,
            shared_gaps,
            1 + self.hurry,
            self.parse_penalty,
            self.squared,
            self.entry,
            breadth,
        )
        frames, reached, gaps = len(endings), costs.tolist(), shared_gaps.tolist()
        heap: list[tuple[float, int, tuple[TemplateSpan, ...]]] = [(reached[frames], frames, ())]
        seen = set()
        while heap and heap[0][0] < np.inf:
            total, end, spans = heapq.heappop(heap)
            state = (end, *(span.template for span in spans))
            if state in seen:
                continue
            seen.add(state)
            if end == 0:
                if spans:
                    yield Hypothesis(total / frames, spans)
                continue
            after = total - reached[end]
            heapq.heappush(heap, (reached[end - 1] + gaps[end - 1] + after, end - 1, spans))
            for cost, template, start in endings[end - 1].tolist():
                span = TemplateSpan(template, start, end, cost - reached[start] - self.entry)
                heapq.heappush(heap, (cost + after, start, (span, *spans)))
