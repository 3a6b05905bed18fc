"""A graph's nodes as the executive would see them, for the contract suite."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from elija.graph.description import NodeSpec
from elija.graph.learning import Graph
from elija.runs.folders import NodeSettings
from elija_core.hearing import Perception
from elija_core.memory import Memory
from elija_core.motor import Synthesiser
from elija_core.reward import Reward
from elija_evaluation.contracts.peers import Peers
from elija_ros.base import ElijaNode
from elija_ros.proxies import proxy
from elija_ros.room import RosRoom

PATIENCE_S = 30.0


@contextmanager
def peers(nodes: Mapping[str, NodeSpec], settings: NodeSettings) -> Iterator[Peers]:
    """Start the nodes. A call raises ``TimeoutError`` if its node doesn't answer."""
    made = []

    def prepare(node: ElijaNode) -> None:
        synth, perception = proxy(node, Synthesiser), proxy(node, Perception)
        reward, memory = proxy(node, Reward), proxy(node, Memory)
        made.append(Peers(synth, perception, reward, memory, RosRoom(node)))

    with Graph(nodes, settings, prepare=prepare) as graph:
        graph.wait_until_ready()
        graph.node.loop.patience_s = PATIENCE_S
        yield made[0]
