"""Perception's node alone, with this process as its microphone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from elija.graph.description import NodeSpec
from elija.graph.learning import Graph
from elija.runs.folders import NodeSettings
from elija_core.hearing import Heard
from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_ros import topics
from elija_ros.base import ElijaNode
from elija_ros.conversion import from_message
from elija_ros.outcomes import raise_for

_PATIENCE_S = 120.0


@contextmanager
def listening(perception: NodeSpec, settings: NodeSettings) -> Iterator[Callable[[Sound], Heard]]:
    """Gives a call that publishes a block, and waits for the report on it."""
    reports: list[Any] = []
    faults: list[Any] = []
    ends: list[Any] = []

    def prepare(node: ElijaNode) -> None:
        node.loop.patience_s = _PATIENCE_S
        node.publisher(topics.MICROPHONE_INFO).publish(topics.audio_info(MICROPHONE_RATE_HZ))
        node.subscribe(topics.FAULTS, faults.append)
        ends.extend(
            [node.publisher(topics.MICROPHONE), node.subscribe(topics.HEARD, reports.append)]
        )

    def feed(block: Sound) -> Heard:
        microphone.publish(topics.audio_message(block, graph.node.now_ns()))
        graph.wait(lambda: reports or faults)
        for fault in faults:
            raise_for(fault.outcome, fault.node)
        return from_message(reports.pop(), Heard)

    with Graph({"perception": perception}, settings, prepare=prepare) as graph:
        microphone, heard = ends
        graph.wait_until_ready()
        graph.wait(
            lambda: microphone.get_subscription_count() and heard.get_publisher_count(), 0.05
        )
        yield feed
