"""Reading any rosbag2 bag, in MCAP or sqlite3, even one whose recorder was killed."""

from __future__ import annotations

import heapq
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import zstandard
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from elija_bags import metadata
from elija_bags.parts import find_parts, missing_parts, open_part
from elija_bags.storage import Message, Storage

AUDIO = "audio_common_msgs/msg/AudioData"
STAMPED_AUDIO = "audio_common_msgs/msg/AudioDataStamped"
AUDIO_INFO = "audio_common_msgs/msg/AudioInfo"

_KNOWN = {
    "builtin_interfaces/msg/Time": "int32 sec\nuint32 nanosec",
    "std_msgs/msg/Header": "builtin_interfaces/Time stamp\nstring frame_id",
    AUDIO: "uint8[] data",
    STAMPED_AUDIO: "std_msgs/Header header\nAudioData audio",
    AUDIO_INFO: "uint8 channels\nuint32 sample_rate\nstring sample_format\nuint32 bitrate\n"
    "string coding_format",
}
"""Up to Humble, a bag in sqlite3 holds no definitions."""
_REORDERED_BYTES = 16 << 20
"""How far from its place in time a message may lie in its file."""


class Bag(ExitStack):
    """A bag's folder, or one of its files. Use it in a ``with``. It changes nothing there."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        path.stat()
        self.path = path.parent if path.name == metadata.NAME else path
        self.folder = self.path if self.path.is_dir() else self.path.parent
        listed, lost = metadata.read(self.path)
        self.lost = lost
        """How many messages Elija's recorder knows that it missed."""
        if not (parts := find_parts(self.path, listed)):
            if self.path.suffix == ".bag":
                raise ValueError(f"{self.path} is a ROS 1 bag; convert it with rosbags-convert")
            raise ValueError(f"{self.path} is not a bag: expected a .mcap or .db3, or their folder")
        self._absent = missing_parts(parts, listed)
        self._unreadable: dict[Path, Exception] = {}
        self._files: dict[Path, Storage] = {}
        with ExitStack() as opened, self._explained():
            scratch = Path(opened.enter_context(tempfile.TemporaryDirectory(prefix="elija-")))
            for part in parts:
                try:
                    self._files[part] = open_part(part, scratch)
                except (ValueError, sqlite3.DatabaseError) as error:
                    self._unreadable[part] = error
            if not self._files:
                raise self._unreadable[parts[0]]
            self.enter_context(opened.pop_all())
        self.topics = {t: kind for file in self._files.values() for t, kind in file.topics.items()}
        """Each topic's type."""

    def losses(self) -> list[str]:
        """A sentence on each thing that the bag has so far proved to lack."""
        lost = [f"The recorder fell behind, and {self.path} lacks {self.lost} messages."]
        return [
            *(lost if self.lost else ()),
            *(f"{self.path} lacks its part {name}." for name in self._absent),
            *(f"Nothing can be read of {part}: {why}." for part, why in self._unreadable.items()),
            *(
                f"{part} is cut short or damaged; Elija read what there is of it."
                for part, file in self._files.items()
                if not file.whole
            ),
        ]

    def counts(self) -> dict[str, int]:
        """How many messages each topic has."""
        total: Counter[str] = Counter()
        with self._explained():
            for file in self._files.values():
                total.update(file.counts())
        return {topic: total[topic] for topic in self.topics}

    def unused_folder(self, given: Path | None, purpose: str) -> Path:
        """Where to put what is made of the bag: by default, a folder here, named after it."""
        name = self.path.resolve().name if self.path.is_dir() else self.path.stem
        path = given or Path(f"{name}-{purpose}")
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise ValueError(f"{path} exists and would be overwritten; give another --out")
        return path

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, Any]]:
        """Each message of these topics, in order, after its topic and time."""
        with self._explained():
            for file in self._files.values():
                if kinds := {topic: kind for topic, kind in file.topics.items() if topic in topics}:
                    types = get_typestore(Stores.EMPTY)
                    types.register(_definitions(file, kinds.values()))
                    for time_ns, topic, data in _in_order(file.messages(kinds)):
                        yield topic, time_ns, types.deserialize_cdr(_cdr(data), kinds[topic])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Damage surfaces as the error of whichever parser, database or decompressor meets it."""
        try:
            yield
        except OSError:
            raise
        except Exception as error:
            raise ValueError(f"{self.path} is damaged, or is not a ROS 2 bag: {error}") from error


def _definitions(file: Storage, kinds: Collection[str]) -> dict[str, Any]:
    texts = {kind: text for kind, text in file.definitions.items() if kind in kinds}
    found: dict[str, Any] = {}
    for name, text in (_KNOWN | texts).items():
        found |= get_types_from_msg(text, name)
    return found


def _in_order(messages: Iterable[Message]) -> Iterator[Message]:
    """By time. A recorder with several threads writes them only nearly so."""
    waiting: list[tuple[int, int, Message]] = []
    size = 0
    for number, message in enumerate(messages):
        heapq.heappush(waiting, (message.time_ns, number, message))
        size += len(message.data)
        while size > _REORDERED_BYTES:
            earliest = heapq.heappop(waiting)[-1]
            size -= len(earliest.data)
            yield earliest
    yield from (message for _, _, message in sorted(waiting))


def _cdr(data: bytes) -> bytes:
    """rosbag2 may have compressed each message. CDR begins with a zero byte, and zstd does not."""
    if data.startswith(zstandard.FRAME_HEADER):
        return zstandard.ZstdDecompressor().decompressobj().decompress(data)
    return data
