"""Speaker identification from one utterance, by probabilistic LDA (Ioffe, 2006)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from elija_core.acoustics import AcousticModel, Speaker
from elija_core.sound import Floats
from elija_perception.units.network import affine

MOST_SPEAKERS = 32
"""Once it knows so many, any new voice is taken for the most alike of them."""
_LAST_SPEAKER_LOG_PRIOR = 6.0
"""A log prior, against that of any other speaker: a caregiver says many words in a row."""
_WITHIN_VARIANCE = 3.3
"""w: a person's voiceprints vary this much more than those of the voices that raised Elija."""
_SPEECH = 0.3
"""A frame is speech if its squared distance from silence is this share of the utterance's most."""


def speech_weights(features: Floats, silence: Floats) -> Floats:
    """(frames,): weights that sum to 1, alike for the frames that are speech and else 0."""
    distances = np.square(features - silence).sum(axis=1)
    chosen = distances >= _SPEECH * distances.max()
    return np.asarray(chosen / chosen.sum(), np.float32)


def utterance_statistics(observations: Floats, features: Floats, silence: Floats) -> Floats:
    """The observations' mean and standard deviation, then the features' mean, over the speech.

    The last tells what was said, so that a voiceprint can discount it (our own).
    """
    weights = speech_weights(features, silence)
    mean = weights @ observations
    deviation = np.sqrt(weights @ np.square(observations - mean))
    return np.concatenate([mean, deviation, weights @ features])


def voiceprint(observations: Floats, features: Floats, model: AcousticModel) -> Floats:
    """The utterance's speaker embedding (axes,): an LDA projection of `utterance_statistics`."""
    return affine(utterance_statistics(observations, features, model.silence), model.voiceprints)


def most_likely_speaker(
    heard: Floats, speakers: Sequence[Speaker], model: AcousticModel
) -> Speaker | None:
    """Whose voiceprint this is, or None if it is a stranger's.

    With variances b between speakers and w within one, and s the sum of a speaker's n voiceprints,
    the next one is

        normal(b s / (n b + w),  w + w b / (n b + w))

    along each axis. For a stranger, n and s are 0.
    """
    counts = np.array([*(each.utterances for each in speakers), 0])[:, None]
    sums = np.array([*(each.voiceprint for each in speakers), np.zeros_like(heard)])
    shrinkage = model.voice_variances / (counts * model.voice_variances + _WITHIN_VARIANCE)
    variances = _WITHIN_VARIANCE * (1 + shrinkage)
    scores = -(np.square(heard - shrinkage * sums) / variances + np.log(variances)).sum(axis=1) / 2
    scores[np.argmax([each.turn for each in speakers])] += _LAST_SPEAKER_LOG_PRIOR
    if len(speakers) >= MOST_SPEAKERS:
        scores[-1] = -np.inf
    return [*speakers, None][int(scores.argmax())]
