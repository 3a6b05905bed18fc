"""Reading an MCAP file (mcap.dev/spec) as far as it goes.

The libraries' readers give up at a torn record, and with it a whole chunk: half a minute of sound.
"""

from __future__ import annotations

import io
import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

import lz4.frame
import zstandard
from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.records import Channel, Schema
from mcap.writer import MCAP0_MAGIC

from elija_bags.storage import Message

RECORD_HEAD = struct.Struct("<BQ")
"""A record's opcode and length."""
_MESSAGE_HEAD = struct.Struct("<H4xQ8x")
"""Its channel and the time at which it was logged."""
_CHUNK_HEAD = struct.Struct("<24xII")
"""Its records' CRC, and the length of its compression's name."""


class McapFile:
    """Implements `Storage`."""

    def __init__(self, path: Path) -> None:
        self.whole = True
        self._path = path
        self._schemas: dict[int, Schema] = {}
        self._channels: dict[int, Channel] = {}
        with path.open("rb") as file:
            if file.read(len(MCAP0_MAGIC)) != MCAP0_MAGIC:
                raise ValueError("it does not begin as an MCAP file does")
            file.seek(-len(MCAP0_MAGIC), io.SEEK_END)
            ended = file.read() == MCAP0_MAGIC and file.tell() > len(MCAP0_MAGIC)
            file.seek(0)
            summary = SeekingReader(file).get_summary() if ended else None
        if summary and summary.statistics and summary.channels and summary.schemas:
            self._schemas, self._channels = summary.schemas, summary.channels
            self._counts = summary.statistics.channel_message_counts
        else:
            self._counts = Counter(channel.id for channel, _, _ in self._scan())
        typed = (each for each in self._channels.values() if each.schema_id in self._schemas)
        self.topics = {each.topic: self._schemas[each.schema_id].name for each in typed}
        texts = (each for each in self._schemas.values() if each.encoding == "ros2msg")
        self.definitions = {each.name: each.data.decode() for each in texts if each.data}

    def counts(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for channel in self._channels.values():
            counts[channel.topic] += self._counts.get(channel.id, 0)
        return counts

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        for channel, time_ns, record in self._scan():
            if channel.topic in topics:
                yield Message(time_ns, channel.topic, record[_MESSAGE_HEAD.size :])

    def _scan(self) -> Iterator[tuple[Channel, int, bytes]]:
        with self._path.open("rb") as file:
            for opcode, body in self._records(file, len(MCAP0_MAGIC), closed=True):
                if opcode == Opcode.MESSAGE:
                    channel, time_ns = _MESSAGE_HEAD.unpack_from(body)
                    if channel in self._channels:
                        yield self._channels[channel], time_ns, body
                elif opcode == Opcode.SCHEMA:
                    schema = Schema.read(ReadDataStream(io.BytesIO(body)))
                    self._schemas[schema.id] = schema
                elif opcode == Opcode.CHANNEL:
                    found = Channel.read(ReadDataStream(io.BytesIO(body)))
                    self._channels[found.id] = found

    def _records(self, file: BinaryIO, start: int, closed: bool) -> Iterator[tuple[int, bytes]]:
        """The whole records, with those in chunks. If ``closed``, the last should be a DataEnd."""
        size = file.seek(0, io.SEEK_END)
        file.seek(start)
        while file.tell() + RECORD_HEAD.size <= size:
            opcode, length = RECORD_HEAD.unpack(file.read(RECORD_HEAD.size))
            if opcode == Opcode.DATA_END:
                return
            if not opcode:  # A power cut can leave zeros.
                break
            body = file.read(min(length, size - file.tell()))
            if opcode == Opcode.CHUNK:
                contents = io.BytesIO(self._contents(body, torn=len(body) < length))
                yield from self._records(contents, 0, closed=False)
            elif len(body) == length:
                yield opcode, body
        self.whole &= not closed

    def _contents(self, chunk: bytes, torn: bool) -> bytes:
        """A chunk's records: of a torn one, those before the tear; of a damaged one, none."""
        try:
            crc, name_length = _CHUNK_HEAD.unpack_from(chunk)
            start = _CHUNK_HEAD.size + name_length
            (length,) = struct.unpack_from("<Q", chunk, start)
            records = chunk[start + 8 : start + 8 + length]
            match chunk[_CHUNK_HEAD.size : start]:
                case b"zstd":
                    records = zstandard.ZstdDecompressor().decompressobj().decompress(records)
                case b"lz4":
                    records = lz4.frame.LZ4FrameDecompressor().decompress(records)
            if torn or crc in (0, zlib.crc32(records)):
                return records
        except (struct.error, zstandard.ZstdError, RuntimeError):  # The last is lz4's.
            pass
        self.whole = False
        return b""
