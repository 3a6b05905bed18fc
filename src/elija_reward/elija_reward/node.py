"""The reward's node. To score a batch, it calls the synthesiser's node and perception's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from elija_core.hearing import Perception
from elija_core.motor import MotorPattern, Synthesiser, Utterance
from elija_core.reward import Attention, Reward, Scores
from elija_ros import topics
from elija_ros.base import ElijaNode, run
from elija_ros.conversion import to_message
from elija_ros.proxies import Proxy, proxy
from elija_ros.services import methods, serve


class _BusySynth(Proxy):
    """Keeps the synthesiser's node at work while this node and perception's are."""

    def render_each(self, batches: Sequence[Sequence[MotorPattern]]) -> Iterator[list[Utterance]]:
        """Each batch is asked for before the one ahead of it is handed over."""
        clients = zip(methods(Synthesiser), self._clients, strict=True)
        [(render, client)] = [pair for pair in clients if pair[0].name == "render"]
        assert render.result
        pack = render.arguments["patterns"].pack
        calls = (self._loop.send(client, render.type.Request(patterns=pack(b))) for b in batches)
        call = next(calls, None)
        while call:
            reply = self._reply_to(call)
            call = next(calls, None)
            yield render.result.unpack(reply.result)


class RewardNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("reward")
        self._reward: Reward = self.core(
            "elija_reward.core:Rewarder",
            synth=_BusySynth(self, Synthesiser),
            perception=proxy(self, Perception),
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
