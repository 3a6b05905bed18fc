"""Speaker adaptation of an acoustic model. The model itself never changes.

Any speech gives mean normalisation (Atal, 1974) of the observations x, which discounts the
speaker's microphone and room. With s the sum of n utterances' mean observations, and u the training
speakers' mean:

    x' = x - (s - n u) / (n + 40)

Answers, and words of which a try was accepted, are aligned with their units. Each state's mean m
then moves by a MAP estimate (Gauvain and Lee, 1994), which a kernel of our own shares among states
that sound alike:

    m'[i] = m[i] + sum_j k[i, j] r[j] / (sum_j k[i, j] c[j] + 60)
    k[i, j] = exp(-|m[i] - m[j]|^2 / 30)

where state j has had c[j] frames, whose differences from its mean sum to r[j].
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from elija_core.acoustics import STATES, AcousticModel, Speaker
from elija_core.sound import Floats, Ints
from elija_perception.units.alignment import align
from elija_perception.units.arrays import squared_distances, sums_by
from elija_perception.units.speakers import speech_weights

_PRIOR_UTTERANCES = 40.0
_PRIOR_FRAMES = 60.0
_KERNEL_WIDTH = 30.0
_AGREEMENT_SCALE = 60.0
"""A frame's weight is exp(-e / this), where e is the excess of its squared distance from its own
state over that from the nearest state.
"""


class Adaptation:
    """A model, as adapted by one speaker's statistics."""

    def __init__(self, model: AcousticModel, speaker: Speaker) -> None:
        self._model = model
        self._speaker = speaker

    def offset(self) -> Floats:
        """x - x', as (observations,). It is empty for a speaker who has not been heard."""
        if not (count := self._speaker.utterances):
            return np.zeros(0, np.float32)
        excess = self._speaker.observation - count * self._model.usual
        return np.asarray(excess / (count + _PRIOR_UTTERANCES), np.float32)

    def means(self) -> Floats:
        """m', as (hmms * STATES, features)."""
        means, speaker = self._model.means, self._speaker
        if not speaker.occupancy.any():
            return means
        tied = self._tied_means()
        shares = np.exp(-squared_distances(tied, tied) / _KERNEL_WIDTH)
        moves = shares @ speaker.residuals / (shares @ speaker.occupancy + _PRIOR_FRAMES)[:, None]
        return np.asarray(means + moves[self._states_of(self._model.units.tolist())])

    def updated(self, observations: Floats, features: Floats, units: Sequence[int]) -> Speaker:
        """The speaker with one more utterance, which stands for these units if there are any.

        ``observations`` (frames, observations) are its x, and ``features`` (frames, features) are
        made from its x'.
        """
        speaker, silence, tied = self._speaker, self._model.silence, self._tied_means()
        observation = speech_weights(features, silence) @ observations
        occupancy, residuals = np.zeros(len(tied), np.float32), np.zeros_like(tied)
        if units and np.isin(units, self._model.units).all():
            states = self._states_of(units)
            [path] = align([features], [np.vstack([silence, tied[states], silence])])
            spoken = (path > 0) & (path <= len(states))
            frames, own = features[spoken], states[path[spoken] - 1]
            distances = squared_distances(frames, tied)
            excess = distances[np.arange(len(own)), own] - distances.min(axis=1)
            weights = np.exp(-excess / _AGREEMENT_SCALE)[:, None]
            occupancy = sums_by(weights, own, len(tied))[:, 0]
            residuals = sums_by(weights * (frames - tied[own]), own, len(tied))
        if speaker.utterances:
            observation += speaker.observation
            occupancy += speaker.occupancy
            residuals += speaker.residuals
        return replace(
            speaker,
            utterances=speaker.utterances + 1,
            observation=observation,
            occupancy=occupancy,
            residuals=residuals,
        )

    def _tied_means(self) -> Floats:
        """(units * STATES, features). A network knows context, so a unit's HMMs are all alike."""
        firsts = np.unique(self._model.units, return_index=True)[1]
        return self._model.means.take((STATES * firsts[:, None] + np.arange(STATES)).ravel(), 0)

    def _states_of(self, units: Sequence[int]) -> Ints:
        ranks = np.searchsorted(np.unique(self._model.units), units)
        return (STATES * ranks[:, None] + np.arange(STATES)).ravel().astype(np.int32)
