"""Writing a rosbag2 bag in MCAP that can be opened at any moment, and so after a kill."""

from __future__ import annotations

import copy
import io
import math
import struct
import time
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from rosbags import interfaces as qos
from rosbags.rosbag2 import StoragePlugin, Writer, WriterError
from rosbags.typesys.store import Typestore

MAGIC = b"\x89MCAP0\r\n"
RECORD_HEAD = struct.Struct("<BQ")
"""An MCAP record's kind and length."""
DATA_END, _FOOTER = 0x0F, 0x02
ENDING = (
    RECORD_HEAD.pack(DATA_END, 4) + bytes(4) + RECORD_HEAD.pack(_FOOTER, 20) + bytes(20) + MAGIC
)
"""What makes a valid MCAP file, with no index, of any run of whole records."""

START = "start"
"""The folder in a bag that holds the run as it was when the first turn began."""
LOST = "elija_lost_messages"
"""A key of the bag's ``custom_data``."""

_DESCRIBE_EVERY_S = 10.0


class BagWriter:
    """Each `write` leaves a whole bag on disk, and `close` adds its index."""

    def __init__(self, path: Path, types: Typestore) -> None:
        self._types = types
        try:
            self._writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
            self._writer.open()
        except WriterError as error:  # The path exists.
            raise ValueError(error) from error
        self._storage = cast(Any, self._writer.storage)
        self._storage.bio = self._file = _EndedFile(self._storage.bio)
        self._connections: dict[str, qos.Connection] = {}
        self._latest_ns = 0
        self._described_at = -math.inf

    def add_topic(self, topic: str, kind: str, latched: bool) -> None:
        never = qos.QosTime(0, 0)
        offered = qos.Qos(
            history=qos.QosHistory.KEEP_LAST,
            depth=1 if latched else 200,
            reliability=qos.QosReliability.RELIABLE,
            durability=qos.QosDurability["TRANSIENT_LOCAL" if latched else "VOLATILE"],
            deadline=never,
            lifespan=never,
            liveliness=qos.QosLiveliness.AUTOMATIC,
            liveliness_lease_duration=never,
            avoid_ros_namespace_conventions=False,
        )
        self._connections[topic] = self._writer.add_connection(
            topic, kind, typestore=self._types, offered_qos_profiles=[offered]
        )

    def write(self, messages: Iterable[tuple[int, str, bytes]], lost: int = 0) -> None:
        """A message is its time, topic and CDR. ``lost`` counts those that never came."""
        for time_ns, topic, data in messages:
            # With no index, a reader needs the messages in order of time.
            self._latest_ns = max(time_ns, self._latest_ns + 1)
            self._writer.write(self._connections[topic], self._latest_ns, data)
        if self._storage.chunk.msgs:
            self._storage.close_chunk()
        self._file.save(ENDING)
        self._writer.set_custom_data(LOST, str(lost))
        if time.monotonic() > self._described_at + _DESCRIBE_EVERY_S:
            self._describe()

    def close(self) -> None:
        self._writer.close()

    def _describe(self) -> None:
        """rosbags writes metadata.yaml only on closing, so close a copy that holds no file."""
        double: Any = copy.copy(self._writer)
        double.storage = SimpleNamespace(path=self._storage.path, close=lambda *_: None)
        double.close()
        self._described_at = time.monotonic() if self._latest_ns else -math.inf


class _EndedFile(io.BytesIO):
    """Gathers what is written, to put it in the place of the file's ending in one system call."""

    def __init__(self, file: io.BufferedWriter) -> None:
        super().__init__()
        self._saved = file.tell()
        self._file: Any = file.detach()
        self._failed = False

    def tell(self) -> int:
        return self._saved + super().tell()

    def save(self, ending: bytes) -> None:
        records = self.getvalue()
        try:
            self._put(records + ending)
        except OSError as error:  # On a full disk, there is still room for the ending that was.
            self._failed = True
            self._put(ENDING)
            self._file.truncate()
            raise OSError(error.errno, error.strerror, self._file.name) from error
        self._saved += len(records)
        self.truncate(self.seek(0))

    def close(self) -> None:
        if not self._file.closed:
            with self._file:
                if not self._failed:
                    self.save(b"")

    def __del__(self) -> None:
        """Unlike a buffer's, so that a writer that is dropped leaves the ending in place."""

    def _put(self, data: bytes) -> None:
        self._file.seek(self._saved)
        rest = memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]
