"""N-best rescoring of the nearest templates, with the features of a raised Elija's network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from elija_core.hearing import Match
from elija_core.sound import Floats, Sound
from elija_perception.dtw import Bank, Query, Warping

SHORTLIST = 10
"""At least this many of the nearest templates are heard again."""


class Rescorer:
    """distance = sqrt(the templates' own distance * the DTW distance between features) (our own).

    The two err on different words: one keeps all that is particular to a voice, and the other only
    what tells units apart. ``features`` gives (frames, features) for a sound.
    """

    def __init__(self, features: Callable[[Sound], Floats]) -> None:
        self._features = features
        self._sounds: dict[int, Sound] = {}
        self._heard: dict[int, Floats] = {}

    def remember(self, sounds: dict[int, Sound]) -> None:
        self._sounds |= sounds
        self._heard = {id_: each for id_, each in self._heard.items() if id_ not in sounds}

    def rescored(self, sound: Sound, matches: Sequence[Match]) -> list[Match]:
        """The sound's matches with their new distances, best first."""
        for id_ in {match.id for match in matches} - self._heard.keys():
            self._heard[id_] = self._features(self._sounds[id_])
        bank = Bank([self._heard[match.id] for match in matches])
        seconds = Warping().distances(Query.whole(self._features(sound)), bank).tolist()
        both = [
            replace(match, distance=(max(match.distance, 0) * second) ** 0.5)
            for match, second in zip(matches, seconds, strict=True)
        ]
        return sorted(both, key=lambda match: match.distance)
