"""An acoustic model as it hears one speaker. The model itself never changes.

Her words alone give mean normalisation (Atal, 1974), which discounts her microphone and room:

    x' = x - (s - n usual) / (n + prior)          s is the sum of n utterances' mean observations

Her answers, and words of which she accepted a try, are aligned with their units. Each state's mean
then moves by a MAP estimate (Gauvain and Lee, 1994) that states which sound alike share:

    m'[i] = m[i] + sum_j k[i, j] r[j] / (sum_j k[i, j] c[j] + prior)
    k[i, j] = exp(-|m[i] - m[j]|^2 / reach)

where state j has had c[j] frames, whose differences from its mean sum to r[j].
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from elija_core.acoustics import STATES, AcousticModel, Speaker
from elija_core.sound import Floats, Ints
from elija_perception.units import network
from elija_perception.units.alignment import align
from elija_perception.units.speakers import speech_in
from elija_perception.units.training import sums_by

_PRIOR_UTTERANCES = 40.0
_PRIOR_FRAMES = 60.0
_REACH = 30.0
_AGREEING = 60.0
"""A frame counts for 1/e if its own state is this much further from it than the nearest is."""


class Adaptation:
    def __init__(self, model: AcousticModel, speaker: Speaker) -> None:
        self._model = model
        self._speaker = speaker

    def features(self, observations: Floats) -> Floats:
        if count := self._speaker.utterances:
            excess = self._speaker.observation - count * self._model.usual
            observations = observations - excess / (count + _PRIOR_UTTERANCES)
        return network.features(self._model.layers, observations)

    def means(self) -> Floats:
        """(hmms * STATES, features)"""
        means, speaker = self._model.means, self._speaker
        if not speaker.occupancy.any():
            return means
        tied = self._tied_means()
        shares = np.exp(-_squared_distances(tied, tied) / _REACH)
        moves = shares @ speaker.residuals / (shares @ speaker.occupancy + _PRIOR_FRAMES)[:, None]
        return np.asarray(means + moves[self._states_of(self._model.units.tolist())])

    def after(self, observations: Floats, units: Sequence[int]) -> Speaker:
        """The speaker with one more utterance, which stands for these units if there are any."""
        speaker, silence, tied = self._speaker, self._model.silence, self._tied_means()
        features = self.features(observations)
        observation = speech_in(features, silence) @ observations
        occupancy, residuals = np.zeros(len(tied), np.float32), np.zeros_like(tied)
        if units and np.isin(units, self._model.units).all():
            states = self._states_of(units)
            [path] = align([features], [np.vstack([silence, tied[states], silence])])
            spoken = (path > 0) & (path <= len(states))
            frames, own = features[spoken], states[path[spoken] - 1]
            distances = _squared_distances(frames, tied)
            excess = distances[np.arange(len(own)), own] - distances.min(axis=1)
            weights = np.exp(-excess / _AGREEING)[:, None]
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


def _squared_distances(these: Floats, those: Floats) -> Floats:
    squares = np.square(these).sum(axis=1)[:, None] + np.square(those).sum(axis=1)
    return np.asarray(squares - 2 * these @ those.T)
