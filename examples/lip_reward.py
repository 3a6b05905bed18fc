"""Another reward for Elija: the usual one, and a liking for the feel of its own lips."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from elija_core.hearing import Perception
from elija_core.motor import MotorPattern, Synthesiser
from elija_core.reward import Attention, Impression, Scores
from elija_reward.core import Rewarder, RewardSettings


class LipSettings(RewardSettings):
    liking: float = Field(1.0, ge=-10, le=10)
    """How much more a touch is worth at the lips than elsewhere."""


class LipReward(Rewarder):
    """Implements `elija_core.reward.Reward`."""

    Settings = LipSettings

    def __init__(
        self, settings: LipSettings, *, synth: Synthesiser, perception: Perception
    ) -> None:
        super().__init__(settings, synth=synth, perception=perception)
        self._liking = settings.liking

    def score(self, patterns: Sequence[MotorPattern], attention: Attention) -> Scores:
        scores = super().score(patterns, attention)
        felt = scores.impressions
        lips = felt[:, Impression.CONTACT] * (felt[:, Impression.PLACE] > 0.95)
        return replace(scores, rewards=scores.rewards + self._liking * attention.touch * lips)
