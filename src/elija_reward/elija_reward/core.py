"""Scoring motor patterns (Howard and Messum, 2011)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, fields
from functools import cached_property
from itertools import tee
from typing import Literal, TypeVar

import numpy as np
from pydantic import Field

from elija_core import settings as base
from elija_core.calls import call_each
from elija_core.hearing import Perception
from elija_core.motor import BODY_RATE_HZ, MotorPattern, MotorSpace, Role, Synthesiser, Utterance
from elija_core.reward import Attention, Impression, Scores
from elija_core.sound import Floats, Sound
from elija_reward.habituation import Habituation
from elija_reward.senses import (
    RANGE_DB,
    AuditoryFeatures,
    TactileFeatures,
    auditory_features,
    behaviour_descriptors,
    tactile_features,
)

Features = TypeVar("Features", AuditoryFeatures, TactileFeatures)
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

    That is, R = sum over terms k of sign[k] attention[k] term[k] (Howard and Messum, 2011). No term
    has a unit. Salience is in `auditory_features` and `tactile_features`, and effort in `_efforts`.

    Diversity is the Euclidean distance to the nearest discovered pattern, in each space of
    `_diversity_spaces`. Sensitivity is sqrt(sum over nudges i of mean over bands (S[i] - S)^2)
    / 20 dB, where S is the pattern's mean spectrum in dB, and S[i] that of its i-th nudged copy.
    A term that has no weight, and would cost extra work, is reported as 0.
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
        """Try each pattern silently, and give its reward, terms and behaviour descriptors."""
        if not patterns:
            widths = [(0,), (0, len(TERMS)), (0, len(Impression))]
            return Scores(*(np.zeros(shape, np.float32) for shape in widths))
        self._check(patterns)
        count = len(patterns)
        nudged = self._nudged(patterns) if attention.sensitivity else []
        auditory, tactile = self._features([*patterns, *nudged])
        spectra = auditory.spectrum[count:].reshape(count, -1, auditory.spectrum.shape[1])
        changes = np.square(spectra - auditory.spectrum[:count, None]).mean(axis=2)
        values = {
            "power": auditory.power,
            "low_balance": auditory.low_balance,
            "high_balance": auditory.high_balance,
            "touch": tactile.contact,
            "stray_touch": tactile.stray,
            "sensitivity": np.sqrt(changes.sum(axis=1)) * (RANGE_DB / _SENSITIVITY_DB),
            **self._efforts(patterns),
        }
        for name, points in _diversity_spaces(patterns, auditory, tactile).items():
            if getattr(attention, name):
                values[name] = self._known[name].novelty(points[:count])
        unused = np.zeros(count, np.float32)
        terms = np.column_stack([values.get(name, unused)[:count] for name in TERMS])
        rewards = (terms * SIGNS * astuple(attention)).sum(axis=1).astype(np.float32)
        return Scores(rewards, terms, behaviour_descriptors(auditory, tactile)[:count])

    def habituate(self, patterns: Sequence[MotorPattern], replace: bool) -> None:
        """Count these as discovered; with ``replace``, forget all earlier ones first."""
        self._check(patterns)
        if replace:
            self._known.clear()
        if patterns:
            for name, points in _diversity_spaces(patterns, *self._features(patterns)).items():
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

    def _features(
        self, patterns: Sequence[MotorPattern]
    ) -> tuple[AuditoryFeatures, TactileFeatures]:
        """Those of each pattern while it is held. The peers may work some batches ahead."""
        size = self._settings.batch
        batches = [patterns[start : start + size] for start in range(0, len(patterns), size)]
        rendered = call_each(self._synth.render, batches, held=True)
        sounded, touched = tee(map(_while_held, batches, rendered))
        analysed = call_each(self._perception.analyse, (list(sounds) for sounds, _ in sounded))
        auditory = [auditory_features(each, self._settings.crossover_hz) for each in analysed]
        return _joined(auditory), _joined([tactile for _, tactile in touched])

    def _nudged(self, patterns: Sequence[MotorPattern]) -> list[MotorPattern]:
        """The probes of sensitivity: all of the first pattern's, then the second's, and so on.

        With d the nudge, "each" adds d to one articulator, or subtracts it if that would pass 1.
        "together" gives x -+ d a / max(|a|, d), where a is the articulators' offset from rest and
        |a| its largest magnitude.
        """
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

        With targets x[t], x[0] the rest, costs c and durations T, each (patterns,) result is:
        articulator effort = sum over t, j of c[j] |x[t, j] - x[t - 1, j]| / sum c, and
        voicing effort = sum over t of T[t] (voicing[t] + 1) / 2 / sum T.
        Howard and Messum (2011) use weighted speed. Critically damped movement has no overshoot,
        so the distance is that speed's integral.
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


def _while_held(
    patterns: Sequence[MotorPattern], utterances: Sequence[Utterance]
) -> tuple[Iterator[Sound], TactileFeatures]:
    """Each utterance's sound and touch, without the release that follows its pattern.

    The sounds are an iterator, so that they are freed once used, while the touch is kept.
    """
    sounds, touches = [], []
    for pattern, utterance in zip(patterns, utterances, strict=True):
        seconds, sound = pattern.seconds, utterance.sound
        sounds.append(Sound(sound.samples[: round(seconds * sound.rate_hz)], sound.rate_hz))
        touches.append(utterance.touch[: max(round(seconds * BODY_RATE_HZ), 1)])
    return iter(sounds), tactile_features(touches)


def _joined(parts: Sequence[Features]) -> Features:
    """The rows of all the parts, end to end."""
    first = parts[0]
    return type(first)(*(np.concatenate([vars(p)[name] for p in parts]) for name in vars(first)))


def _diversity_spaces(
    patterns: Sequence[MotorPattern], auditory: AuditoryFeatures, tactile: TactileFeatures
) -> dict[str, Floats]:
    """Each pattern as a row in three spaces, whose axes each span about 1.

    They are its first target, its mean touch at each place, and its brightness and timbre.
    """
    return {
        "motor_diversity": np.array([pattern.targets[0] for pattern in patterns]) / 2,
        "tactile_diversity": tactile.profile,
        "sensory_diversity": np.column_stack([auditory.brightness, auditory.timbre]),
    }
