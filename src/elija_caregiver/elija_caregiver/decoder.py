"""Viterbi decoding of phones, held to a language's syllables. There is no lexicon."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, product

import numpy as np

from elija_caregiver.languages import Language
from elija_caregiver.output_layers import SILENCE, label
from elija_caregiver.phones import FRICATIVES, NASALS, VOWELS
from elija_core.sound import Floats

# Transition costs in nats: each phone's insertion penalty, and what is added for a step within a
# cluster, for two vowels or a coda and an onset in a row, and for a pause. They are our own choice.
_PHONE, _CLUSTER, _HIATUS, _PAUSE = 3.0, 1.0, 3.0, 6.0

Node = tuple[str, str]
"""A phone, or "" for silence, and its role."""
_BEFORE, _BETWEEN, _AFTER = ("", "before"), ("", "between"), ("", "after")


@dataclass(frozen=True)
class AlignedPhone:
    """A phone, its frames from ``start`` up to ``end``, and its mean posterior in them."""

    phone: str
    start: int
    end: int
    probability: float


class Decoder:
    """An HMM in which each phone is two states in a row, so that it lasts at least two frames.

    ``costs`` has the cost, in nats, of each transition between nodes that is allowed. Staying in
    a state, and passing from a phone's first state to its second, cost nothing.
    """

    def __init__(self, language: Language, costs: dict[tuple[Node, Node], float]) -> None:
        nodes = sorted({node for link in costs for node in link})
        states = [(node, half) for node in nodes for half in range(2 if node[0] else 1)]
        index = {state: i for i, state in enumerate(states)}
        self._phones = [phone for (phone, _), _ in states]
        self._halves = np.array([half for _, half in states])
        self._labels = np.array(
            [label(language.inventory.index(p), half) if p else SILENCE for (p, _), half in states]
        )
        self._moves = np.full((len(states), len(states)), -np.inf, np.float32)  # (to, from)
        np.fill_diagonal(self._moves, 0)
        second = np.flatnonzero(self._halves)
        self._moves[second, second - 1] = 0
        for (left, right), cost in costs.items():
            self._moves[index[right, 0], index[left, int(bool(left[0]))]] = -cost
        self._first, self._last = index[_BEFORE, 0], index[_AFTER, 0]

    def decode(self, log_probabilities: Floats) -> list[AlignedPhone]:
        """The likeliest phones between silence at the first frame and silence at the last.

        By Viterbi's (1967) recursion, v[t, j] = max_i (v[t-1, i] - cost[i, j]) + log p[t, j]. The
        network's posteriors (frames, labels) stand in for likelihoods, with no division by priors.
        """
        fits = log_probabilities[:, self._labels]
        scores = np.full_like(fits, -np.inf)
        scores[0, self._first] = 0
        for t in range(1, len(fits)):
            scores[t] = (self._moves + scores[t - 1]).max(axis=1) + fits[t]
        path = np.full(len(fits), self._last)
        for t in range(len(fits) - 1, 0, -1):
            path[t - 1] = (self._moves[path[t]] + scores[t - 1]).argmax()
        starts = np.flatnonzero((path != np.roll(path, 1)) & (self._halves[path] == 0))
        aligned = []
        for start, end in pairwise(starts.tolist()):
            if phone := self._phones[path[start]]:
                halves = np.exp(fits[start:end, path[start] : path[start] + 2])
                aligned.append(AlignedPhone(phone, start, end, float(halves.sum(axis=1).mean())))
        return aligned


def syllable_loop(language: Language) -> Decoder:
    """A decoder of any run of the language's syllables, one held consonant, or silence.

    Onsets and codas are bigram models: any two neighbours in a listed cluster may be joined.
    """
    costs: dict[tuple[Node, Node], float] = {(_BEFORE, _AFTER): 0}

    def link(lefts: Sequence[Node], rights: Sequence[Node], cost: float) -> None:
        for left, right in product(lefts, rights):
            costs[left, right] = cost + _PHONE * bool(right[0])

    vowels = [(p, "nucleus") for p in language.inventory if p in VOWELS]
    clusters = {
        role: [tuple(map(language.short, cluster)) for cluster in listed]
        for role, listed in (("onset", language.onsets), ("coda", language.codas))
    }
    (onsets, onset_ends), (codas, coda_ends) = (
        [[(cluster[end], role) for cluster in listed if cluster] for end in (0, -1)]
        for role, listed in clusters.items()
    )
    held = [(p, "alone") for p in language.inventory if p in FRICATIVES | NASALS]
    link([_BEFORE, _BETWEEN], onsets + vowels, 0)
    link([_BEFORE], held, 0)
    link(onset_ends, vowels, 0)
    link(vowels, onsets + codas, 0)
    link(vowels, vowels, _HIATUS)
    link(coda_ends, onsets, _HIATUS)
    link(coda_ends, vowels, _CLUSTER)
    link(vowels + coda_ends, [_BETWEEN], _PAUSE)
    link(vowels + coda_ends + held, [_AFTER], 0)
    for role, listed in clusters.items():
        for left, right in (pair for cluster in listed for pair in pairwise(cluster)):
            link([(left, role)], [(right, role)], _CLUSTER)
    return Decoder(language, costs)


def forced_aligner(language: Language, *words: Sequence[str]) -> Decoder:
    """A decoder of just these words' phones, which so finds where they are. Words may pause."""
    rows = [[(phone, f"{n}.{i}") for i, phone in enumerate(word)] for n, word in enumerate(words)]
    costs = dict.fromkeys(pairwise([_BEFORE, *chain(*rows), _AFTER]), 0.0)
    for n, (left, right) in enumerate(pairwise(rows)):
        costs[left[-1], ("", str(n))], costs[("", str(n)), right[0]] = _PAUSE, 0.0
    return Decoder(language, costs)
