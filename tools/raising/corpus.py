"""The answers as training examples: observations, and the HMM state that each frame is in."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import NUCLEUS, STATES, Layer
from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import Floats, Ints, Sound
from elija_perception.cepstra import AdaptiveCepstra
from elija_perception.units import network
from elija_perception.units.alignment import align
from elija_perception.units.hearing import PADDING_FRAMES, UnitHearing
from elija_perception.units.training import Observed, viterbi_train
from tools.raising.babbling import Reply
from tools.raising.rooms import LEAD, Channel, Room, stray_sound

Example = tuple[Floats, Ints]
"""Observations (frames, width) and states (frames,). 0 is silence, and the units' states follow."""

_SKIP_PENALTY = 200.0
"""Leaving out a unit is dear, or the network learns to give brief sounds to the vowels."""
_ROOMS = 3
_PARTED = 0.15
"""The share of examples that are two answers with a pause between, like syllables said apart."""
_MOST_ROOM = (2, 2), (8, 10), (8, 10), (8, 10), (8, 16), (20, 24)
"""Frames before the speech, and after it."""
_PAD = 5
"""The frames of faint noise around an answer, as it is aligned."""
_AUDIBLE = -0.6
"""As a fine observation: a band that is 42 dB below the loudest frame."""
_HOP = RATE // 100
_FRONT_END = AdaptiveCepstra()
_HEARING = UnitHearing(_FRONT_END, "default")


class Corpus:
    """``rows`` has the units that each babble's answers stand for, and ``shapes`` their letters."""

    def __init__(
        self, replies: Sequence[Reply], rows: Sequence[Sequence[int]], shapes: Mapping[int, str]
    ) -> None:
        self.replies = replies
        self.shapes = {unit: shapes[unit] for unit in sorted({u for row in rows for u in row})}
        self._rows = [[unit for at in reply.babbles for unit in rows[at]] for reply in replies]
        first = {unit: 1 + STATES * rank for rank, unit in enumerate(self.shapes)}
        self._nuclear = np.array([0, *(s == NUCLEUS for s in self.shapes.values())], np.float32)
        self._sequences = [
            np.array([0, *(first[unit] + state for unit in row for state in range(STATES)), 0])
            for row in self._rows
        ]
        self._in_rooms: list[list[tuple[Room, Floats]]] = []
        self._harsh = False
        self.states: dict[int, Ints] = {}
        """For each answer that has been aligned, each frame's state."""

    def flat_start(self) -> None:
        """Align by the LDA that an Elija fits to one caregiver. Phrases are too long for that."""
        single = [at for at, reply in enumerate(self.replies) if len(reply.babbles) == 1]
        answers = [
            Observed(
                _clean(self.replies[at].sound, False), row, "".join(self.shapes[u] for u in row)
            )
            for at in single
            for row in [self._rows[at]]
        ]
        paths = viterbi_train(answers, _FRONT_END.context_frames, "default")[1]
        self.states = {
            at: self._states(at, path[self._sounding[at]])
            for at, path in zip(single, paths, strict=True)
        }

    def realign(self, layers: Sequence[Layer], means: Floats) -> None:
        """Every answer, by a network. ``means`` has a row for each state."""
        heard = zip(self.clean, self._sounding, strict=True)
        features = [network.features(layers, each)[sounding] for each, sounding in heard]
        paths = align(features, [means[each] for each in self._sequences], _SKIP_PENALTY)
        self.states = {at: self._states(at, path) for at, path in enumerate(paths)}

    def change_rooms(self, harsh: bool) -> None:
        """Have each answer said in a few new rooms. Harsh ones ring more, and are noisier."""
        rng, self._harsh, self._in_rooms = np.random.default_rng(int(harsh)), harsh, []
        for reply in self.replies:
            rooms = [Room.any(rng, harsh) for _ in range(_ROOMS)]
            self._in_rooms.append(
                [(r, _FRONT_END.frames(r.heard(reply.sound, rng))) for r in rooms]
            )

    def example(self, index: int, rng: np.random.Generator) -> Example:
        """An answer for the default front end, augmented afresh: room, timing and channel."""
        parted = rng.random() < _PARTED and index - 1 in self.states
        takes = [
            self._take(at, *self._in_rooms[at][rng.integers(_ROOMS)], rng)
            for at in range(index - parted, index + 1)
        ]
        levels_db, states = map(np.concatenate, zip(*takes, strict=True))
        return _carried(levels_db, states, Channel.any(rng, self._harsh), rng)

    def plain_example(self, index: int) -> Example:
        """As the caregiver said it, with no augmentation."""
        return self.clean[index], self.states[index]

    def example_in(
        self, index: int, room: Room, channel: Channel, rng: np.random.Generator
    ) -> Example:
        levels_db = _FRONT_END.frames(room.heard(self.replies[index].sound, rng))
        return _carried(*self._take(index, room, levels_db, rng), channel, rng)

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
        return _padded(hear(Sound(wet.astype(np.float32), RATE)), states[start:end])

    def _take(self, index: int, room: Room, levels_db: Floats, rng: np.random.Generator) -> Example:
        """An answer's levels in a room, cut and timed afresh."""
        states = self._states_in(index, room, len(levels_db))
        start, end = _cut(states, rng)
        times = start + _retimed(states[start:end], self._nuclear, rng)
        before = np.minimum(times.astype(int), len(states) - 2)
        share = (times - before).astype(np.float32)[:, None]
        levels_db = levels_db[before] * (1 - share) + levels_db[before + 1] * share
        return levels_db, states[np.rint(times).astype(int)]

    def _states(self, index: int, path: Ints) -> Ints:
        """What is too faint is silence. Left to itself, the network would give it to the units."""
        states = np.zeros(len(self.clean[index]), np.int32)
        states[self._sounding[index]] = self._sequences[index][path]
        return states

    def _states_in(self, index: int, room: Room, frames: int) -> Ints:
        clean = np.rint((np.arange(frames) - LEAD) * room.speed + _PAD + PADDING_FRAMES).astype(int)
        return np.asarray(np.pad(self.states[index], 1).take(clean + 1, mode="clip"))

    @cached_property
    def clean(self) -> list[Floats]:
        return [_clean(reply.sound, True) for reply in self.replies]

    @cached_property
    def _sounding(self) -> list[slice]:
        audible = (np.flatnonzero(each.max(axis=1) > _AUDIBLE) for each in self.clean)
        return [slice(max(frames[0] - 2, 0), frames[-1] + 2) for frames in audible]


def _clean(sound: Sound, fine: bool) -> Floats:
    samples = np.pad(sound.samples, _PAD * _HOP)
    hiss = np.random.default_rng(0).standard_normal(len(samples), np.float32)
    return _HEARING.observations(Sound(samples + 0.004 * samples.std() * hiss, RATE), fine)


def _cut(states: Ints, rng: np.random.Generator) -> tuple[int, int]:
    """The speech, with as much of the room as a segmenter or an editor might leave."""
    spoken = np.flatnonzero(states) if states.any() else np.arange(len(states))
    before, after = rng.integers(_MOST_ROOM[rng.integers(len(_MOST_ROOM))])
    return max(spoken[0] - before, 0), min(spoken[-1] + 1 + after, len(states))


def _retimed(states: Ints, nuclear: Floats, rng: np.random.Generator) -> NDArray[np.float64]:
    """When to read each new frame. People draw out single words, and each sound unevenly."""
    units = (states + STATES - 1) // STATES
    stretch = np.r_[0, np.cumsum(np.diff(units) != 0)]
    lengths = np.exp(rng.normal(0.05, 0.12) + rng.normal(0, 0.2, stretch[-1] + 1))[stretch]
    lengths *= 1 + rng.exponential(0.25) * nuclear[units]
    ends = np.cumsum(lengths)
    return np.interp(np.arange(ends[0], ends[-1] + 1e-6), ends, np.arange(len(states)))


def _carried(
    levels_db: Floats, states: Ints, channel: Channel, rng: np.random.Generator
) -> Example:
    powers, lead = channel.carried(levels_db, rng), int(np.argmax(states > 0))
    if lead > 10 and rng.random() < 0.6:
        length = rng.choice([1, 2, lead - 6])
        at = rng.integers(lead - 5 - length)
        powers[at : at + length] += stray_sound(length, rng)
    return _padded(_FRONT_END.compressed(powers), states)


def _padded(observations: Floats, states: Ints) -> Example:
    return np.pad(observations, ((PADDING_FRAMES, PADDING_FRAMES), (0, 0)), mode="edge"), np.pad(
        states, PADDING_FRAMES
    )
