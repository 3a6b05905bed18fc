"""Writing a rosbag2 bag in MCAP that can be opened at any moment, and so after a kill."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, cast

import yaml
from mcap.opcode import Opcode
from mcap.writer import MCAP0_MAGIC, CompressionType, Writer
from rosbags.typesys.store import Typestore

from elija_bags import metadata
from elija_bags.mcap_file import RECORD_HEAD
from elija_bags.storage import claimed
from elija_core.files import PRIVATE_FOLDER, replace_file

_ENDING = b"".join(
    [
        RECORD_HEAD.pack(Opcode.DATA_END, 4) + bytes(4),
        RECORD_HEAD.pack(Opcode.FOOTER, 20) + bytes(20),
        MCAP0_MAGIC,
    ]
)
"""What makes a valid MCAP file, with no index, of any run of whole records."""
_DESCRIBE_EVERY_S = 10.0


class BagWriter:
    """Each `write` leaves a whole bag on disk, and `close` adds its index.

    The bag's folder and files are their owner's alone.
    """

    def __init__(self, path: Path, types: Typestore) -> None:
        try:
            path.mkdir(PRIVATE_FOLDER, parents=True)
        except FileExistsError as error:
            raise ValueError(f"{path} exists, and a bag is never overwritten") from error
        self._types = types
        self._file = _EndedFile(claimed(path / f"{path.name}.mcap"))
        self._writer: Any = Writer(cast(IO[Any], self._file), compression=CompressionType.NONE)
        self._writer.start("ros2")
        self._schemas: dict[str, int] = {}
        self._channels: dict[str, int] = {}
        self._topics: dict[str, metadata.TopicEntry] = {}
        self._first_ns = self._latest_ns = self._lost = 0
        self._described_at = -math.inf

    def add_topic(self, topic: str, kind: str, latched: bool) -> None:
        if kind not in self._schemas:
            text, _ = self._types.generate_msgdef(kind, ros_version=2)
            self._schemas[kind] = self._writer.register_schema(kind, "ros2msg", text.encode())
        entry = metadata.TopicEntry(topic, kind, self._types.hash_rihs01(kind), latched)
        self._topics[topic] = entry
        self._channels[topic] = self._writer.register_channel(
            topic, "cdr", self._schemas[kind], {"offered_qos_profiles": entry.offered_qos}
        )

    def write(self, messages: Iterable[tuple[int, str, bytes]], lost: int = 0) -> None:
        """A message is its time, topic and CDR. ``lost`` counts those that never came."""
        for time_ns, topic, data in messages:
            # With no index, a reader needs the messages in order of time.
            time_ns = self._latest_ns = max(time_ns, self._latest_ns + 1)
            self._first_ns = self._first_ns or time_ns
            self._writer.add_message(self._channels[topic], time_ns, data, time_ns)
            self._topics[topic].count += 1
        self._writer.flush()
        self._file.save(_ENDING)
        self._lost = lost
        if time.monotonic() > self._described_at + _DESCRIBE_EVERY_S:
            self._describe()

    def close(self) -> None:
        """After a failed `write`, the bag stays as it was."""
        try:
            if not self._file.failed:
                text = yaml.safe_dump(self._information(), sort_keys=False)
                self._writer.add_metadata("rosbag2", {"serialized_metadata": text})
                self._writer.finish()
                self._file.save(b"")
                self._describe()
        finally:
            self._file.close()

    def _information(self) -> dict[str, Any]:
        times = self._first_ns, self._latest_ns
        return metadata.information(self._file.path.name, self._topics.values(), *times, self._lost)

    def _describe(self) -> None:
        text = yaml.safe_dump({metadata.ROOT: self._information()}, sort_keys=False)
        path = self._file.path.with_name(metadata.NAME)
        replace_file(path, text.encode(), private=True, durable=False)
        self._described_at = time.monotonic() if self._latest_ns else -math.inf


class _EndedFile:
    """Gathers what is written, to put it in the place of the file's ending in one system call."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failed = False
        self._file = path.open("wb", buffering=0)
        self._records = bytearray()
        self._saved = 0

    def write(self, data: bytes) -> None:
        self._records += data

    def tell(self) -> int:
        return self._saved + len(self._records)

    def flush(self) -> None:
        """Nothing reaches the disk before `save`, which puts an ending after it."""

    def save(self, ending: bytes) -> None:
        try:
            self._put(bytes(self._records) + ending)
        except OSError as error:  # On a full disk, there is still room for the ending that was.
            self.failed = True
            self._put(_ENDING)
            self._file.truncate()
            raise OSError(error.errno, error.strerror, str(self.path)) from error
        self._saved, self._records = self.tell(), bytearray()

    def close(self) -> None:
        self._file.close()

    def _put(self, data: bytes) -> None:
        self._file.seek(self._saved)
        rest = memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]
