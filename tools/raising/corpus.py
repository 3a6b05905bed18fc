"""The answers as training examples: observations, and the HMM state that each frame is in."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import STATES, AcousticModel
from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import Floats, Ints, Sound
from elija_perception.cepstra import AdaptiveCepstra
from elija_perception.units import network
from elija_perception.units.alignment import align
from elija_perception.units.hearing import MARGIN, UnitHearing
from elija_perception.units.training import Observed, trained
from tools.raising.babbling import Reply
from tools.raising.rooms import LEAD, Channel, Room, stray_sound

Example = tuple[Floats, Ints]
"""Observations (frames, width) and states (frames,). 0 is silence, and the units' states follow."""

_ROOMS = 4
_PAD = 5
"""The frames of faint noise around an answer, as it is aligned."""
_HOP = RATE // 100
_FRONT_END = AdaptiveCepstra()
_HEARING = UnitHearing(_FRONT_END, "default")


class Corpus:
    """``shapes`` has each unit's letter, by its id."""

    def __init__(self, replies: Sequence[Reply], shapes: Mapping[int, str]) -> None:
        self.replies = replies
        self.shapes = dict(sorted(shapes.items()))
        self._rows = [[unit for babble in reply.babbles for unit in babble] for reply in replies]
        first = {unit: 1 + STATES * rank for rank, unit in enumerate(self.shapes)}
        self._sequences = [
            np.array([0, *(first[unit] + state for unit in row for state in range(STATES)), 0])
            for row in self._rows
        ]
        self.paths: list[Ints] = []
        """For each answer, each frame's place in its state sequence."""

    def flat_start(self) -> None:
        """Align by the LDA that an Elija fits to one caregiver."""
        answers = [
            Observed(_clean(reply.sound, False), row, "".join(map(self.shapes.__getitem__, row)))
            for reply, row in zip(self.replies, self._rows, strict=True)
        ]
        self.paths = trained(answers, np.arange(-4, 5, 2, dtype=np.int32), "default")[1]

    def realign(self, model: AcousticModel, tied_means: Floats) -> list[Floats]:
        """``tied_means`` has a row for each state. Gives the features of each answer."""
        features = [network.features(model.layers, each) for each in self._clean]
        self.paths = align(features, [tied_means[each] for each in self._sequences])
        return features

    def states(self, index: int) -> Ints:
        return np.asarray(self._sequences[index][self.paths[index]], np.int32)

    def example(self, index: int, rng: np.random.Generator) -> Example:
        """For the default front end: never twice the same."""
        room, levels_db = self._in_rooms[index][rng.integers(_ROOMS)]
        return self._varied(index, room, levels_db, Channel.any(rng), rng)

    def example_in(
        self, index: int, room: Room, channel: Channel, rng: np.random.Generator
    ) -> Example:
        levels_db = _FRONT_END.frames(room.heard(self.replies[index].sound, rng))
        return self._varied(index, room, levels_db, channel, rng)

    def example_through(
        self, index: int, hear: Callable[[Sound], Floats], rng: np.random.Generator
    ) -> Example:
        """For any other front end, which must be given a waveform."""
        room = Room.any(rng)
        wet = room.heard(self.replies[index].sound, rng).samples
        states = self._states_in(index, room, len(wet) // _HOP)
        start, end = _cut(states, rng)
        wet = wet[start * _HOP : end * _HOP]
        wet = wet + wet.std() * 10 ** rng.uniform(-2.3, -1) * rng.standard_normal(len(wet), "f")
        return _with_margins(hear(Sound(np.float32(wet), RATE)), states[start:end])

    def _varied(
        self, index: int, room: Room, levels_db: Floats, channel: Channel, rng: np.random.Generator
    ) -> Example:
        states = self._states_in(index, room, len(levels_db))
        start, end = _cut(states, rng)
        times = start + _retimed(states[start:end], rng)
        before = np.minimum(times.astype(int), len(states) - 2)
        share = np.float32(times - before)[:, None]
        levels_db = levels_db[before] * (1 - share) + levels_db[before + 1] * share
        powers, states = channel.carried(levels_db, rng), states[np.rint(times).astype(int)]
        lead = int(np.argmax(states > 0))
        if lead > 10 and rng.random() < 0.4:
            length = rng.choice([1, 2, lead - 6])
            at = rng.integers(lead - 5 - length)
            powers[at : at + length] += stray_sound(length, rng)
        return _with_margins(_FRONT_END.compressed(powers), states)

    def _states_in(self, index: int, room: Room, frames: int) -> Ints:
        clean = np.rint((np.arange(frames) - LEAD) * room.speed + _PAD + MARGIN).astype(int)
        return np.pad(self.states(index), 1).take(clean + 1, mode="clip")

    @cached_property
    def _clean(self) -> list[Floats]:
        return [_clean(reply.sound, True) for reply in self.replies]

    @cached_property
    def _in_rooms(self) -> list[list[tuple[Room, Floats]]]:
        rng = np.random.default_rng(0)
        return [
            [(room, _FRONT_END.frames(room.heard(reply.sound, rng))) for room in rooms]
            for reply in self.replies
            for rooms in [[Room.any(rng) for _ in range(_ROOMS)]]
        ]


def _clean(sound: Sound, fine: bool) -> Floats:
    samples = np.pad(sound.samples, _PAD * _HOP)
    hiss = np.random.default_rng(0).standard_normal(len(samples), np.float32)
    return _HEARING.observations(Sound(samples + 0.004 * samples.std() * hiss, RATE), fine)


def _cut(states: Ints, rng: np.random.Generator) -> tuple[int, int]:
    """The speech, with as much of the room as a segmenter or an editor might leave."""
    spoken = np.flatnonzero(states) if states.any() else np.arange(len(states))
    before, after = rng.integers((20, 24) if rng.random() < 0.85 else (3, 3))
    return max(spoken[0] - before, 0), min(spoken[-1] + 1 + after, len(states))


def _retimed(states: Ints, rng: np.random.Generator) -> NDArray[np.float64]:
    """When to read each new frame. People draw out single words, and each sound unevenly."""
    units = (states + STATES - 1) // STATES
    stretch = np.r_[0, np.cumsum(np.diff(units) != 0)]
    lengths = np.exp(rng.normal(0.1, 0.13) + rng.normal(0, 0.2, stretch[-1] + 1))[stretch]
    ends = np.cumsum(lengths)
    return np.interp(np.arange(ends[0], ends[-1] + 1e-6), ends, np.arange(len(states)))


def _with_margins(observations: Floats, states: Ints) -> Example:
    return np.pad(observations, ((MARGIN, MARGIN), (0, 0)), mode="edge"), np.pad(states, MARGIN)
