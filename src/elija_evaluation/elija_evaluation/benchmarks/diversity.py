"""What the diversity term costs once ten times the papers' 2,000 vowels have been discovered."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from elija_core.motor import MotorPattern
from elija_core.reward import Attention
from elija_evaluation.bench import Job, Row, race
from elija_perception.core import Ear
from elija_reward.core import Rewarder
from elija_reward.habituation import Habituation
from elija_synth.core import MaedaSynthesiser

_PAPERS, _ROUND, _TRIALS = 2000, 50, 512
_DIVERSITY = Attention(power=1, motor_diversity=1, tactile_diversity=1, sensory_diversity=1)


def rows() -> Iterator[Row]:
    synth = MaedaSynthesiser(MaedaSynthesiser.Settings(extended=False, threads=1))
    postures = np.tile(synth.motor_space().rest, (10 * _PAPERS + _TRIALS, 1))
    postures[:, :8] = np.random.default_rng(0).uniform(-1, 1, (len(postures), 8))
    patterns = [MotorPattern.of(posture, 0.06) for posture in postures]

    def scoring(known: int) -> Job:
        reward = Rewarder(Rewarder.Settings(), synth=synth, perception=Ear(Ear.Settings()))
        for start in range(0, known, _ROUND):
            reward.habituate(patterns[start : start + _ROUND], replace=False)
        return Job(lambda: reward.score(patterns[-_TRIALS:], _DIVERSITY), _TRIALS)

    many, few = scoring(10 * _PAPERS), scoring(_PAPERS)
    habituation, (known, trials) = Habituation(), np.split(postures, [-_TRIALS])
    for points in np.split(known, len(known) // _ROUND):
        habituation.add(points)
    ours = Job(lambda: habituation.novelty(trials), _TRIALS)
    peer = Job(lambda: cdist(trials, known).min(axis=1), _TRIALS)
    yield race("diversity", "queries/s among 20,000", ours, "scipy's cdist", peer)
    yield race("reward_at_10x", "patterns/s among 20,000", many, "itself among 2,000", few)
