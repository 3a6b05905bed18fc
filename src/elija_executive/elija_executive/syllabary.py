"""The unit-level lexicon: the caregiver's answers as templates, each tied to an action."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from elija_core.hearing import Template
from elija_core.lesson import TurnKind
from elija_core.memory import Action, Association
from elija_core.sound import Sound
from elija_executive.mind import Mind

_AT_ONCE = 128


def answers(mind: Mind, ties: Sequence[Association]) -> Iterator[Sequence[Sound]]:
    """Her answers in batches, since the graph holds several copies of its largest message."""
    for start in range(0, len(ties), _AT_ONCE):
        yield mind.memory.sounds(tuple(tie.turn for tie in ties[start : start + _AT_ONCE]))


@dataclass(frozen=True)
class Reading:
    """A sound as a row of her earlier answers."""

    ties: tuple[tuple[int, int], ...]
    """The turn and the action of each association."""
    distances: tuple[float, ...]

    @property
    def distance(self) -> float:
        return sum(self.distances) / len(self.distances)

    @property
    def units(self) -> list[int]:
        return [action for _, action in self.ties]


class Syllabary:
    """Making one gives perception the answers to the actions that are kept, and no others."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        ties = [t for _, t in sorted(mind.associations.items()) if mind.actions[t.action].kept]
        self._keys = [(tie.turn, tie.action) for tie in ties]
        mind.perception.remember([], replace=True)
        for batch, sounds in enumerate(answers(mind, ties)):
            numbered = enumerate(sounds, batch * _AT_ONCE)
            templates = [Template(at, sound, ties[at].category) for at, sound in numbered]
            mind.perception.remember(templates, replace=False)
        if ties:  # Perception indexes them at its first parse, which she should not wait for.
            mind.perception.parse(sounds[0], 1)
        self._alike = Counter((tie.action, tie.category) for tie in ties)
        heard_in = {turn for turn, _ in mind.associations}
        self._sayings = Counter(tie.action for tie in ties) + Counter(
            turn.action
            for turn in mind.turns
            if turn.kind == TurnKind.BABBLE and turn.index not in heard_in
        )

    def read(self, sound: Sound, count: int) -> list[Reading]:
        """Up to ``count`` readings, nearest first."""
        return [
            Reading(
                tuple(self._keys[match.id] for match in parse.matches),
                tuple(match.distance for match in parse.matches),
            )
            for parse in self._mind.perception.parse(sound, count)
        ]

    def actions(self, reading: Reading) -> list[Action]:
        return [self._mind.actions[unit] for unit in reading.units]

    def strength(self, tie: Association) -> float:
        """The posterior mean, from a uniform prior, of the chance that the action means the answer.

        For it count her other answers to the action that are in the same category, and the words
        that she accepted. Against it count the rest of her answers, her silences and rejections.
        """
        agreeing = self._alike[tie.action, tie.category] - 1 + tie.confirmed
        everything = self._sayings[tie.action] - 1 + tie.confirmed + tie.refuted
        return (1 + agreeing) / (2 + everything)

    def doubt(self, reading: Reading) -> float:
        """The mean distance, with each unit's divided by the root of its strength."""
        strengths = [self.strength(self._mind.associations[key]) for key in reading.ties]
        pairs = zip(reading.distances, strengths, strict=True)
        return sum(distance / float(strength**0.5) for distance, strength in pairs) / len(strengths)
