"""Scoring motor patterns (Howard and Messum, 2011)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from functools import cached_property, partial
from typing import Literal, TypeVar

import numpy as np
from pydantic import Field

from elija_core import settings as base
from elija_core.hearing import Perception
from elija_core.motor import BODY_RATE_HZ, MotorPattern, MotorSpace, Role, Synthesiser, Utterance
from elija_core.reward import Attention, Impression, Scores
from elija_core.sound import Floats, Sound
from elija_reward.habituation import Habituation
from elija_reward.senses import RANGE_DB, Feeling, Hearing, feel, hear, impressions

T = TypeVar("T")
TERMS = tuple(field.name for field in fields(Attention))
SIGNS = np.where(np.arange(len(TERMS)) < TERMS.index("sensitivity"), 1.0, -1.0)
_SENSITIVITY_DB = 20.0
"""The change of spectrum that counts as a sensitivity of 1."""


class RewardSettings(base.Settings):
    crossover_hz: float = Field(3000.0, ge=500, le=10_000)
    """Divides low from high frequencies in the spectral balance. The papers use 6000."""
    nudges: Literal["together", "each"] = "together"
    """How sensitivity is probed: by an undershoot and an overshoot of the whole posture or, as in
    the papers, by adding to each of the first five articulators in turn."""
    nudge: float = Field(0.2, gt=0, le=0.5)
    """How far a probe of sensitivity moves an articulator, whose range is -1 to 1. The papers
    use 0.1."""
    batch: int = Field(512, ge=1, le=8192)
    """The most patterns in one request to the synthesiser. It changes no result."""


class Rewarder:
    """R = salience + diversity - sensitivity - effort, each term weighted by attention.

    Diversity is the distance to the nearest discovered pattern: between first targets (motor),
    between profiles of touch (tactile), and between timbres (sensory). Sensitivity is the root of
    the summed squares of the changes that small nudges make to the auditory spectrum. A term that
    has no weight, and would cost extra work, is reported as 0.
    """

    Settings = RewardSettings

    def __init__(
        self, settings: RewardSettings, *, synth: Synthesiser, perception: Perception
    ) -> None:
        self._settings = settings
        self._synth = synth
        self._perception = perception
        self._known: defaultdict[str, Habituation] = defaultdict(Habituation)

    def score(self, patterns: Sequence[MotorPattern], attention: Attention) -> Scores:
        if not patterns:
            widths = [(0,), (0, len(TERMS)), (0, len(Impression))]
            return Scores(*(np.zeros(shape, np.float32) for shape in widths))
        self._check(patterns)
        count = len(patterns)
        nudged = self._nudged(patterns) if attention.sensitivity else []
        hearing, feeling = self._perform([*patterns, *nudged])
        spectra = hearing.spectrum[count:].reshape(count, -1, hearing.spectrum.shape[1])
        changes = np.square(spectra - hearing.spectrum[:count, None]).mean(axis=2)
        values = {
            "power": hearing.power,
            "low_balance": hearing.low_balance,
            "high_balance": hearing.high_balance,
            "touch": feeling.contact,
            "stray_touch": feeling.stray,
            "sensitivity": np.sqrt(changes.sum(axis=1)) * (RANGE_DB / _SENSITIVITY_DB),
            **self._efforts(patterns),
        }
        for name, points in _spaces(patterns, hearing, feeling).items():
            if getattr(attention, name):
                values[name] = self._known[name].novelty(points[:count])
        unused = np.zeros(count, np.float32)
        terms = np.column_stack([values.get(name, unused)[:count] for name in TERMS])
        rewards = (terms * SIGNS * astuple(attention)).sum(axis=1).astype(np.float32)
        return Scores(rewards, terms, impressions(hearing, feeling)[:count])

    def habituate(self, patterns: Sequence[MotorPattern], replace: bool) -> None:
        self._check(patterns)
        if replace:
            self._known.clear()
        if patterns:
            for name, points in _spaces(patterns, *self._perform(patterns)).items():
                self._known[name].add(points)

    @cached_property
    def _space(self) -> MotorSpace:
        return self._synth.motor_space()

    def _check(self, patterns: Sequence[MotorPattern]) -> None:
        expected = len(self._space.names)
        for index, pattern in enumerate(patterns):
            shape = pattern.targets.shape
            if shape[1:] != (expected,) or not shape[0]:
                raise ValueError(
                    f"pattern {index} has targets of shape {shape}, expected rows of {expected}"
                )

    def _perform(self, patterns: Sequence[MotorPattern]) -> tuple[Hearing, Feeling]:
        """Hear and feel each pattern while it is held, leaving out the release that follows."""
        size, feelings = self._settings.batch, []
        batches = [patterns[start : start + size] for start in range(0, len(patterns), size)]

        def sounds_of(batch: Sequence[MotorPattern], utterances: list[Utterance]) -> list[Sound]:
            sounds, touches = [], []
            for pattern, utterance in zip(batch, utterances, strict=True):
                seconds, sound = pattern.seconds, utterance.sound
                sounds.append(Sound(sound.samples[: round(seconds * sound.rate_hz)], sound.rate_hz))
                touches.append(utterance.touch[: max(round(seconds * BODY_RATE_HZ), 1)])
            feelings.append(feel(touches))
            return sounds

        rendered = _each(self._synth.render, batches, held=True)
        analysed = _each(self._perception.analyse, map(sounds_of, batches, rendered))
        hearings = [hear(spectrograms, self._settings.crossover_hz) for spectrograms in analysed]
        return Hearing(*_stacked(hearings)), Feeling(*_stacked(feelings))

    def _nudged(self, patterns: Sequence[MotorPattern]) -> list[MotorPattern]:
        """The probes of sensitivity: all of the first pattern's, then the second's, and so on."""
        space, size = self._space, self._settings.nudge
        articulators = np.eye(len(space.names), dtype=np.float32)[space.having(Role.ARTICULATOR)]
        targets = np.concatenate([pattern.targets for pattern in patterns])
        if self._settings.nudges == "each":
            steps = size * articulators[:5, None]
            nudged = np.where(targets + steps > 1, targets - steps, targets + steps)
        else:
            away = (targets - space.rest) * articulators.sum(axis=0)
            step = size * away / np.maximum(np.abs(away).max(axis=1, keepdims=True), size)
            nudged = np.stack([targets - step, targets + step]).clip(-1, 1)
        ends = np.cumsum([len(pattern.targets) for pattern in patterns]).tolist()
        return [
            MotorPattern(rows, pattern.durations_s, pattern.betas)
            for pattern, end in zip(patterns, ends, strict=True)
            for rows in nudged[:, end - len(pattern.targets) : end]
        ]

    def _efforts(self, patterns: Sequence[MotorPattern]) -> dict[str, Floats]:
        """The weighted distance that the articulators travel from rest, and the mean voicing.

        Critically damped movement has no overshoot, so that distance is the integral of speed.
        """
        space = self._space
        targets = np.concatenate([pattern.targets for pattern in patterns])
        seconds = np.concatenate([pattern.durations_s for pattern in patterns])
        firsts = np.cumsum([0, *(len(pattern.targets) for pattern in patterns[:-1])])
        origins = np.roll(targets, 1, axis=0)
        origins[firsts] = space.rest
        costs = space.articulator_effort
        travel = (np.abs(targets - origins) * costs).sum(axis=1) / costs.sum()
        voicing = ((targets[:, space.having(Role.VOICING)] + 1) / 2).sum(axis=1)
        sums = np.add.reduceat(np.column_stack([travel, voicing * seconds, seconds]), firsts)
        return {"articulator_effort": sums[:, 0], "voicing_effort": sums[:, 1] / sums[:, 2]}


def _each(method: Callable[..., T], batches: Iterable[object], **options: object) -> Iterator[T]:
    """``map``, but a peer in another process works on one batch while the last is being used."""
    ahead = getattr(method, "each", None)
    return ahead(batches, **options) if ahead else map(partial(method, **options), batches)


def _stacked(parts: Sequence[Hearing] | Sequence[Feeling]) -> list[Floats]:
    """Each field of the parts, end to end."""
    return [np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])]


def _spaces(
    patterns: Sequence[MotorPattern], hearing: Hearing, feeling: Feeling
) -> dict[str, Floats]:
    """Each pattern as a point in the three spaces in which diversity is measured."""
    return {
        "motor_diversity": np.array([pattern.targets[0] for pattern in patterns]) / 2,
        "tactile_diversity": feeling.profile,
        "sensory_diversity": np.column_stack([hearing.brightness, hearing.timbre]),
    }
