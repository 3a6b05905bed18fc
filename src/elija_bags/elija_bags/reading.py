"""Reading any rosbag2 bag, in MCAP or sqlite3, even one whose recorder was killed."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection, MessageDefinitionFormat
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from elija_bags.writing import DATA_END, ENDING, LOST, MAGIC, RECORD_HEAD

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


class Bag(ExitStack):
    """A bag's folder, or one of its files. Use it in a ``with``. It changes nothing there."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        path.stat()
        self.path = path.parent if path.name == "metadata.yaml" else path
        self.folder = self.path if self.path.is_dir() else self.path.parent
        with ExitStack() as opened:
            sources = self._sources(opened)
            with self._explained():
                self._readers = [opened.enter_context(Reader(each)) for each in sources]
            self.enter_context(opened.pop_all())
        self.topics = {c.topic: c.msgtype for reader in self._readers for c in reader.connections}
        """Each topic's type."""

    @property
    def lost(self) -> int:
        """How many messages Elija's recorder knows that it missed."""
        return sum(int((r.storage.metadata.custom or {}).get(LOST, 0)) for r in self._readers)

    def counts(self) -> dict[str, int]:
        """How many messages each topic has, as the bag says."""
        every = [connection for reader in self._readers for connection in reader.connections]
        return {name: sum(c.msgcount for c in every if c.topic == name) for name in self.topics}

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
            for reader in self._readers:
                if chosen := [each for each in reader.connections if each.topic in topics]:
                    types = get_typestore(Stores.EMPTY)
                    types.register(_definitions(chosen))
                    for source, time_ns, data in reader.messages(chosen):
                        yield source.topic, time_ns, types.deserialize_cdr(data, source.msgtype)

    def _sources(self, scratch: ExitStack) -> list[Path]:
        files = sorted(self.path.iterdir(), key=_by_number) if self.path.is_dir() else [self.path]
        files = [file for file in files if file.suffix in (".mcap", ".db3") and file.name[0] != "."]
        torn = [file for file in files if file.suffix == ".mcap" and _is_torn(file)]
        if (self.path / "metadata.yaml").exists() and not torn:
            return [self.path]
        if self.path.suffix == ".bag" and not files:
            raise ValueError(f"{self.path} is a ROS 1 bag; convert it with rosbags-convert")
        if not files:
            raise ValueError(f"{self.path} is not a bag: expected a .mcap or .db3, or their folder")
        folder = Path(scratch.enter_context(tempfile.TemporaryDirectory(prefix="elija-")))
        return [_mended(file, folder / file.name) if file in torn else file for file in files]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Damage surfaces as the error of whichever parser, database or decompressor meets it."""
        try:
            yield
        except OSError:
            raise
        except Exception as error:
            raise ValueError(f"{self.path} is damaged, or is not a ROS 2 bag: {error}") from error


def _definitions(connections: list[Connection]) -> dict[str, Any]:
    texts = {c.msgtype: c.msgdef.data for c in connections if _is_defined(c)}
    found: dict[str, Any] = {}
    for name, text in (_KNOWN | texts).items():
        found |= get_types_from_msg(text, name)
    return found


def _is_defined(connection: Connection) -> bool:
    return connection.msgdef.format == MessageDefinitionFormat.MSG and bool(connection.msgdef.data)


def _by_number(file: Path) -> str:
    """A split bag's part 10 comes after its part 9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), file.name)


def _is_torn(path: Path) -> bool:
    with path.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            return False
        file.seek(-len(MAGIC), 2)
        return file.read() != MAGIC


def _mended(path: Path, copy: Path) -> Path:
    """A copy of an MCAP file that ends, properly, after its last whole record."""
    size, end = shutil.copyfile(path, copy).stat().st_size, len(MAGIC)
    with copy.open("r+b") as file:
        while file.seek(end) + RECORD_HEAD.size <= size:
            kind, length = RECORD_HEAD.unpack(file.read(RECORD_HEAD.size))
            if kind in (0, DATA_END) or file.tell() + length > size:
                break
            end = file.tell() + length
        file.truncate(file.seek(end))
        file.write(ENDING)
    return copy
