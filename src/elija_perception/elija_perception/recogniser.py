"""Remembered sounds, and the ways of searching them."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np

from elija_core.hearing import Match, Parse
from elija_core.sound import Floats, Sound
from elija_perception.clustering import medoid
from elija_perception.dtw import Bank
from elija_perception.front_ends import FrontEnd


class Lexicon:
    """Templates that are all searched. ``templates`` is `FrontEnd.frames` by id, not empty."""

    def __init__(self, front_end: FrontEnd, templates: dict[int, Floats]) -> None:
        self._front_end = front_end
        self._ids = list(templates)
        self._bank = Bank(list(templates.values()))

    def recognise(self, sound: Sound, count: int) -> list[Match]:
        """The ``count`` templates that are nearest to the whole sound by DTW, best first."""
        query, versions = self._front_end.match(sound, self._bank)
        distances = np.min([self._front_end.warping.distances(query, v) for v in versions], axis=0)
        span = self._seconds(sound, query.first_frame, query.first_frame + len(query.features))
        best = np.argsort(distances, kind="stable")[:count]
        return [Match(self._ids[index], float(distances[index]), *span) for index in best]

    def parse(self, sound: Sound, count: int) -> list[Parse]:
        """Up to ``count`` parses of connected speech by one-pass DTW, best first."""
        query, versions = self._front_end.match(sound, self._bank)
        hypotheses = [
            hypothesis
            for version in versions
            for hypothesis in islice(
                self._front_end.warping.hypotheses(query, version, count), count
            )
        ]
        parses: dict[tuple[int, ...], Parse] = {}
        for distance, spans in sorted(hypotheses):
            matches = tuple(
                Match(
                    self._ids[template],
                    max(cost, 0) / (end - start),
                    *self._seconds(sound, query.first_frame + start, query.first_frame + end),
                )
                for template, start, end, cost in spans
            )
            parses.setdefault(tuple(match.id for match in matches), Parse(matches, distance))
        return list(parses.values())[:count]

    def _seconds(self, sound: Sound, start: int, end: int) -> tuple[float, float]:
        hop_s = self._front_end.analysis.hop_s
        start_s, end_s = (min(max(frame * hop_s, 0.0), sound.seconds) for frame in (start, end))
        return start_s, end_s


class TwoStageLexicon:
    """The papers' search: the best category by its central member, then the best within it."""

    def __init__(
        self, front_end: FrontEnd, templates: dict[int, Floats], categories: dict[int, int]
    ) -> None:
        members: dict[int, dict[int, Floats]] = defaultdict(dict)
        for id_, template in templates.items():
            members[categories[id_]][id_] = template
        self._within = {category: Lexicon(front_end, own) for category, own in members.items()}
        exemplars = {}
        for category, own in members.items():
            kept = list(own.values())
            features = [front_end.features(template) for template in kept]
            exemplars[category] = kept[medoid(features, front_end.warping)]
        self._exemplars = Lexicon(front_end, exemplars)

    def recognise(self, sound: Sound, count: int) -> list[Match]:
        """Matches from the best category, then from the next best until there are ``count``."""
        matches: list[Match] = []
        for category in self._exemplars.recognise(sound, count):
            matches += self._within[category.id].recognise(sound, count - len(matches))
            if len(matches) == count:
                break
        return sorted(matches, key=lambda match: match.distance)


def best_in_a_row(choices: Sequence[Sequence[Match]], count: int) -> list[Parse]:
    """The ``count`` best ways to take one match from each list, by their mean distance."""
    rows: list[tuple[float, tuple[Match, ...]]] = [(0, ())]
    for matches in choices:
        longer = ((total + m.distance, (*row, m)) for total, row in rows for m in matches)
        rows = heapq.nsmallest(count, longer, key=lambda pair: pair[0])
    return [Parse(row, total / len(row)) for total, row in rows if row]
