"""Stress and intonation: an inverse model from the caregiver's prosody to Elija's own.

Each syllable has *cues*, in the caregiver's speech, and *accents*, which are Elija's departures
from its innate pitch, voice and length. The model is a linear map from the one to the other, fitted
to the answers to babbles whose accents were random. So no pitch of Elija's is ever compared with
one of the caregiver's. The features are our own, and the method is direct inverse modelling (Jordan
and Rumelhart, 1992).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from elija_core.acoustics import NUCLEUS, Span
from elija_core.memory import Action
from elija_core.motor import MotorPattern, MotorSpace, Role
from elija_core.sound import Floats
from elija_executive.units.syllables import owners_of

ACCENT_SDS = np.array([0.3, 0.3, 0.2, 0.9], np.float32)
"""Of pitch, voicing, log length, and the last syllable's rise in pitch, as Elija varies them."""
_RISE_SEMITONES = 1.0
_RIDGE = 5.0
_WEAK_FIT = 0.03
_LEAST_VOICING = 0.0


def cues(nuclei: Sequence[Span], rise: float) -> Floats:
    """(syllables, 8), from the spans of an utterance's nuclei and its final rise in semitones.

    With r = tanh(rise / 1), and each of the first five less its mean over the syllables: pitch,
    pitch times r, level, log length and being last; then being last times 1, r and the rise.
    """
    last, tune = np.arange(len(nuclei)) == len(nuclei) - 1, np.tanh(rise / _RISE_SEMITONES)
    pitch, level, length = np.array([(s.pitch, s.level_db, s.end - s.start) for s in nuclei]).T
    pitch = np.tanh((pitch - pitch.mean()) / 3)
    relative = np.column_stack([pitch, pitch * tune, level / 10, np.log(length), last])
    ending = np.outer(last, [1, tune, np.tanh(rise / 4)])
    return np.hstack([relative - relative.mean(axis=0), ending]).astype(np.float32)


def random_accents(syllables: int, random: np.random.Generator) -> Floats:
    """(syllables, 4), in standard deviations. All but the last syllable's rise sum to 0."""
    accents = random.normal(size=(syllables, len(ACCENT_SDS))).astype(np.float32)
    accents[:, :3] = 2**0.5 * (accents[:, :3] - accents[:, :3].mean(axis=0))
    accents[:-1, 3] = 0
    return accents


def fitted(heard: Floats, made: Floats) -> Floats:
    """The map W (cues, 4) from cues X (syllables, cues) to accents Y (syllables, 4).

        W = (X'X + 5 I)^-1 X'Y g        g = R / (R^2 + 0.03)

    R^2 is the share of each accent's variance that the ridge regression explains, adjusted for the
    number of cues. The gain g undoes regression to the mean, so that an accent which the caregiver
    says back is made in full, and one that is ignored is not made at all.
    """
    weights = np.linalg.solve(heard.T @ heard + _RIDGE * np.eye(heard.shape[1]), heard.T @ made)
    missed = np.square(made - heard @ weights).sum(axis=0) / (np.square(made).sum(axis=0) + 1e-9)
    explained = (1 - missed * len(made) / max(len(made) - heard.shape[1], 1e-9)).clip(0, 1)
    return np.asarray(weights * np.sqrt(explained) / (explained + _WEAK_FIT), np.float32)


def accented(action: Action, units: Sequence[Action], accents: Floats, space: MotorSpace) -> Action:
    """The action of these ``units``, with ``accents`` (syllables, 4) in standard deviations.

    A margin has the pitch of the next nucleus, or else of the end of the last. The last nucleus
    gets a second target if it has but one, and the rise is the step from its first to its second.
    """
    pattern, owners = action.pattern, owners_of(units)
    nuclei = np.flatnonzero([unit.shape == NUCLEUS for unit in units])
    own = np.flatnonzero(owners == nuclei[-1])
    rows = np.sort(np.r_[np.arange(len(owners)), own[: 2 - len(own)]])
    targets, owners = pattern.targets[rows], owners[rows]
    seconds = pattern.durations_s[rows] / np.bincount(rows)[rows]
    syllables = np.searchsorted(nuclei, owners).clip(max=len(nuclei) - 1)
    pitch, voicing, length, rise = (accents.clip(-2, 2) * ACCENT_SDS)[syllables].T
    held, late = np.isin(owners, nuclei), np.arange(len(rows)) > own[0]
    pitch += rise * (syllables == len(nuclei) - 1) * np.where(late, 0.7, -0.3)
    targets[:, space.having(Role.PITCH)] += pitch[:, None]
    voice = np.flatnonzero(held)[:, None], space.having(Role.VOICING)
    targets[voice] = np.maximum(targets[voice] + voicing[held, None], _LEAST_VOICING)
    seconds = seconds * np.exp(length * held)
    return replace(
        action, pattern=MotorPattern.of(targets.clip(-1, 1), seconds, pattern.betas[rows])
    )
