"""The reward's node. To score a batch, it calls the synthesiser's node and perception's."""

from __future__ import annotations

from collections.abc import Sequence

from elija_core.hearing import Perception
from elija_core.motor import MotorPattern, Synthesiser
from elija_core.reward import Attention, Reward, Scores
from elija_ros import topics
from elija_ros.base import ElijaNode, run
from elija_ros.conversion import to_message
from elija_ros.proxies import proxy
from elija_ros.services import serve

_PERCEPTION = ("analyse", "compare", "cluster", "remember", "recognise", "parse", "front_end")
"""What a reward may ask of perception. The acoustic model is the executive's alone."""


class RewardNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("reward")
        self._reward: Reward = self.core(
            "elija_reward.core:Rewarder",
            synth=proxy(self, Synthesiser, trials=True),
            perception=proxy(self, Perception, only=_PERCEPTION, trials=True),
        )
        self._rewards = self.publisher(topics.REWARDS)
        self.habituate = self._reward.habituate
        serve(self, Reward, self)

    def score(self, patterns: Sequence[MotorPattern], attention: Attention) -> Scores:
        scores = self._reward.score(patterns, attention)
        if self._rewards.get_subscription_count():
            self._rewards.publish(to_message(scores, topics.REWARDS.type))
        return scores


if __name__ == "__main__":
    run(RewardNode)
