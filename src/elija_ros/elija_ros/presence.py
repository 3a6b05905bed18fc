"""Knowing when the other nodes can be reached, and when one has restarted.

ROS 2 drops what is published before two nodes have found each other. Discovery announces a node's
endpoints in the order made, so each node makes its ``presence`` publisher first and its
subscription last. Then, if X has heard Y's announcement, all that Y sends will reach X.
"""

from __future__ import annotations

import errno
import hashlib
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from elija_msgs import msg

from elija_ros.loop import Loop
from elija_ros.topics import PRESENCE


@contextmanager
def sole_holder(domain: int, name: str) -> Iterator[None]:
    """Refuse a node's name if this machine has one so named: ROS 2 would let both answer."""
    with socket.socket(socket.AF_UNIX) as claim:
        try:
            if sys.platform == "linux":  # An abstract address, which no crash can leave behind.
                claim.bind(f"\0elija-{domain}-{hashlib.sha256(name.encode()).hexdigest()}")
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise ValueError(f"{name} is already running; give another namespace") from None
        yield


class Presence:
    def __init__(self, node: Any, loop: Loop, essential: bool) -> None:
        self.instance = secrets.randbits(63) + 1
        self.restarts: list[str] = []
        """The essential nodes that have restarted, oldest first."""
        self._node = node
        self._loop = loop
        self._essential = essential
        self._heard: dict[str, Any] = {}
        self._publisher = node.create_publisher(
            PRESENCE.type, PRESENCE.name, PRESENCE.publisher_qos
        )

    def announce(self) -> None:
        """Call this once the node has all its topics and services."""
        self._loop.subscribe(PRESENCE.type, PRESENCE.name, self._on_presence, PRESENCE.qos)
        self._publish()

    def strangers(self) -> list[str]:
        """The nodes that are running, but don't yet know all the others."""
        publishers = self._node.get_publishers_info_by_topic(self._publisher.topic_name)
        names = {publisher.node_name for publisher in publishers}
        if unheard := names - self._heard.keys():
            return sorted(unheard)
        everyone = {self._heard[name].instance for name in names}
        return sorted(name for name in names if not everyone.issubset(self._heard[name].knows))

    def has_heard(self, node: str) -> bool:
        return node in self._heard

    def _on_presence(self, presence: Any) -> None:
        if not (presence.node and presence.instance in presence.knows):
            raise ValueError("a presence needs the node's name, and its instance among those known")
        before = self._heard.get(presence.node)
        self._heard[presence.node] = presence
        if before is None or before.instance != presence.instance:
            if before is not None and presence.essential:
                self.restarts.append(presence.node)
            self._publish()

    def _publish(self) -> None:
        self._publisher.publish(
            msg.Presence(
                node=self._node.get_name(),
                instance=self.instance,
                essential=self._essential,
                knows=sorted({self.instance, *(each.instance for each in self._heard.values())}),
            )
        )
