"""The recorder's node. The executive begins no turn until it has a receipt for the last one."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

from rcl_interfaces.srv import GetParameters
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from elija_bags.start import START, copy_run, is_in_a_run
from elija_bags.writing import BagWriter
from elija_body import topics as body
from elija_core.lesson import TurnKind
from elija_ros import topics
from elija_ros.base import ElijaNode, run

KEPT = (
    topics.STATE,
    topics.TURN,
    topics.READINGS,
    topics.LISTENING,
    topics.GESTURE,
    topics.VOICE,
    topics.VOICE_INFO,
    topics.ARTICULATION,
    topics.MICROPHONE,
    topics.MICROPHONE_INFO,
    topics.HEARD,
    topics.HOLD,
    topics.PLAYBACK,
    topics.FAULTS,
    topics.REWARDS,
    body.OBJECT,
    body.JOINTS,
)
_WRITE_EVERY_S = 0.5
_BACKLOG = 5000
"""The messages of a topic that may wait while the disk is slow. It is Fast DDS's own limit."""
_PATIENCE_S = 10.0
_TURNS_TO_START = 3
"""The turn in which a recorder joins is recorded in part. It is in the memory two turns later."""


class RecorderNode(ElijaNode):
    def __init__(self) -> None:
        super().__init__("recorder", essential=False)
        self._path = Path(self.option("bag", "elija_bag", "The bag's folder, which must be new."))
        self._bag = BagWriter(self._path, _definitions(map(_type_name, KEPT)))
        # A signal interrupts the main thread anywhere, and must not cut a record short.
        self._scribe = ThreadPoolExecutor(1)
        self._unwritten: list[tuple[int, str, bytes]] = []
        self._latest: dict[object, tuple[int, int]] = {}
        self._lost = 0
        self._began_ns = self.now_ns()
        self._turns_to_start = _TURNS_TO_START
        self._stopping = False
        self._memory = self.loop.client(GetParameters, "memory/get_parameters")
        self._receipts = self.publisher(topics.RECORDED)
        for topic in KEPT:
            # Under its standard name, so that a bag reads the same however the graph is remapped.
            name = f"{self.get_namespace().rstrip('/')}/{topic.name}"
            self._bag.add_topic(name, _type_name(topic), topic.latched)
            qos = topic.qos
            qos.depth = _BACKLOG
            self.loop.subscribe(topic.type, topic.name, partial(self._keep, name), qos, raw=True)
        self.subscribe(topics.TURN, self._on_turn)
        self._write()
        self.resources.callback(self._finish)
        self.every(_WRITE_EVERY_S, self._write)

    def _keep(self, name: str, data: bytes, info: dict[str, Any]) -> None:
        sender = name, str(info.get("publisher_gid"))
        number = info.get("publication_sequence_number") or 0
        last, last_ns = self._latest.get(sender, (number, 0))
        time_ns = max(info.get("received_timestamp") or time.time_ns(), last_ns)
        self._latest[sender] = number, time_ns
        self._unwritten.append((time_ns, name, data))
        # Before Kilted, a message doesn't say who sent it.
        if number > last + 1 and (info.get("publisher_gid") or self.count_publishers(name) == 1):
            self._lost += number - last - 1
            self.health.count(name, "messages were lost")

    def _on_turn(self, turn: Any) -> None:
        def acknowledge() -> None:
            self.loop.drain()
            if self._turns_to_start and turn.stamp_ns > self._began_ns:
                self._approach_start(opens_lesson=turn.cue.kind == TurnKind.QUIET)
            if not self._stopping:
                self._receipts.publish(turn)

        self.loop.call_soon(acknowledge)

    def _approach_start(self, opens_lesson: bool) -> None:
        """Keep the lesson waiting until all that follows will be recorded."""
        if self._turns_to_start == _TURNS_TO_START:
            self.loop.wait_at_most(
                _PATIENCE_S,
                lambda: self._memory.service_is_ready() and not self.presence.strangers(),
            )
        self._turns_to_start = 0 if opens_lesson else self._turns_to_start - 1
        if not self._turns_to_start and not self._keep_start():
            self._turns_to_start = 1

    def _keep_start(self) -> bool:
        """Copy the run, if it is on this machine. False if the memory didn't say where it is."""
        if not self._memory.service_is_ready():
            return False
        call = self.loop.send(self._memory, GetParameters.Request(names=["path"]))
        self.loop.wait_at_most(_PATIENCE_S, lambda: call.reply)
        for value in call.reply.values if call.reply else ():
            if is_in_a_run(memory := Path(value.string_value)):
                self._scribe.submit(copy_run, memory, self._path / START).result()
        return call.reply is not None

    def _write(self) -> None:
        self.loop.drain()
        messages, self._unwritten = sorted(self._unwritten, key=itemgetter(0)), []
        self._scribe.submit(self._bag.write, messages, self._lost).result()

    def _finish(self) -> None:
        self._stopping = True  # With no more receipts, the lesson gets no further than the bag.
        self._write()
        self._bag.close()


def _type_name(topic: topics.Topic) -> str:
    return f"{topic.type.__module__.partition('.')[0]}/msg/{topic.type.__name__}"


def _definitions(names: Iterable[str]) -> Typestore:
    """These types and all that they hold, as the installed packages define them."""
    store, wanted = get_typestore(Stores.EMPTY), list(names)
    found: dict[str, Any] = {}
    for name in wanted:
        if name not in found:
            found |= get_types_from_msg(_definition(name), name)
            for _, (kind, detail) in found[name][1]:
                if kind in (Nodetype.ARRAY, Nodetype.SEQUENCE):
                    kind, detail = detail[0]
                wanted += [detail] if kind == Nodetype.NAME else []
    store.register(found)
    return store


def _definition(name: str) -> str:
    """pip's ROS 2 lies in the venv, and sets no ``AMENT_PREFIX_PATH``."""
    for prefix in filter(None, [*os.environ.get("AMENT_PREFIX_PATH", "").split(":"), sys.prefix]):
        if (file := Path(prefix, "share", f"{name}.msg")).is_file():
            return file.read_text("utf-8")
    raise ValueError(f"no sourced ROS 2 workspace has the definition {name}.msg")


if __name__ == "__main__":
    run(RecorderNode)
