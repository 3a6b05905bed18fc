"""The papers' lexicon of syllables: the caregiver's answers, each associated with an action."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from elija_core.hearing import Template
from elija_core.lesson import TurnKind
from elija_core.memory import Action, Association
from elija_core.sound import Sound
from elija_executive.agent import Agent
from elija_executive.evidence import posterior_mean


@dataclass(frozen=True)
class SyllableSequence:
    """A sound, parsed into the caregiver's answers. Two with the same actions are equal."""

    actions: tuple[int, ...]
    """The id of the action that drew each answer."""
    associations: tuple[tuple[int, int], ...] = field(compare=False)
    """The key of each in `Agent.associations`: its turn and its action."""
    distances: tuple[float, ...] = field(compare=False)
    """The DTW distance of each answer from its part of the sound."""

    @property
    def distance(self) -> float:
        return sum(self.distances) / len(self.distances)


class Syllabary:
    """Making one replaces perception's templates with the answers to the actions that are kept."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        links = [a for _, a in sorted(agent.associations.items()) if agent.actions[a.action].kept]
        self._keys = [(link.turn, link.action) for link in links]
        ids = {link: at for at, link in enumerate(links)}
        agent.perception.remember([], replace=True)
        for batch in agent.answers(links):
            templates = [Template(ids[link], sound, link.category) for link, sound in batch]
            agent.perception.remember(templates, replace=False)
        if links:  # Perception indexes them at its first parse, which no caregiver should wait for.
            agent.perception.parse(templates[0].sound, 1)
        self._in_category = Counter((link.action, link.category) for link in links)
        answered = {turn for turn, _ in agent.associations}
        self._times_said = Counter(link.action for link in links) + Counter(
            turn.action
            for turn in agent.turns
            if turn.kind == TurnKind.BABBLE and turn.index not in answered
        )

    def parse(self, sound: Sound, count: int) -> list[SyllableSequence]:
        """Up to ``count`` parses of the caregiver's speech, nearest first."""
        return [
            SyllableSequence(
                tuple(self._keys[match.id][1] for match in parse.matches),
                tuple(self._keys[match.id] for match in parse.matches),
                tuple(match.distance for match in parse.matches),
            )
            for parse in self._agent.perception.parse(sound, count)
        ]

    def actions(self, sequence: SyllableSequence) -> list[Action]:
        """The action that drew each answer of the sequence."""
        return [self._agent.actions[each] for each in sequence.actions]

    def strength(self, link: Association) -> float:
        """The beta posterior's mean for the chance that the action draws this answer (our own).

        successes = the action's other answers in this answer's category + accepted tries
        trials = the other times that it was said + accepted tries + the blame for rejections
        """
        successes = self._in_category[link.action, link.category] - 1 + link.confirmed
        trials = self._times_said[link.action] - 1 + link.confirmed + link.refuted
        return posterior_mean(successes, trials)

    def weighted_distance(self, sequence: SyllableSequence) -> float:
        """The mean over the sequence of distance / sqrt(strength) (our own)."""
        strengths = [self.strength(self._agent.associations[key]) for key in sequence.associations]
        pairs = zip(sequence.distances, strengths, strict=True)
        return sum(distance / float(strength**0.5) for distance, strength in pairs) / len(strengths)
