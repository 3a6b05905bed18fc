"""Bags as killed recorders and careless copies leave them. All that is there is read."""

import shutil
import sqlite3
import struct
import tempfile
from contextlib import closing
from functools import partial

import pytest
import yaml
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from mcap.writer import CompressionType, Writer

from elija_bags.reading import AUDIO, Bag

TABLES = (
    "CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);"
    "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);"
    "CREATE INDEX timestamp_idx ON messages (timestamp ASC);"
    f"INSERT INTO topics VALUES (1, '/audio', '{AUDIO}', 'cdr');"
)


def cdr(number):
    """An AudioData of 400 bytes that begins with the number."""
    return b"\0\1\0\0" + struct.pack("<II396x", 400, number)


def insert(database, numbers, pack=bytes):
    rows = [(number, pack(cdr(number))) for number in numbers]
    database.executemany("INSERT INTO messages VALUES (NULL, 1, ?, ?)", rows)


def db3(path, numbers, pack=bytes):
    with closing(sqlite3.connect(path := path.with_suffix(".db3"))) as database, database:
        database.executescript(TABLES)
        insert(database, numbers, pack)
    return path


def mcap(path, numbers, pack=bytes, finish=True, compression=CompressionType.NONE, **options):
    with (path := path.with_suffix(".mcap")).open("wb") as file:
        writer = Writer(file, compression=compression, **options)
        writer.start("ros2")
        schema = writer.register_schema(AUDIO, "ros2msg", b"uint8[] data")
        channel = writer.register_channel("/audio", "cdr", schema)
        for number in numbers:
            writer.add_message(channel, number, pack(cdr(number)), number)
        writer.finish() if finish else writer.flush()
    return path


def compressed(path, keep=False):
    packed = path.with_name(f"{path.name}.zstd")
    packed.write_bytes(zstandard.compress(path.read_bytes()))
    if not keep:
        path.unlink()
    return packed


def cut(path, share):
    path.write_bytes(path.read_bytes()[: round(share * path.stat().st_size)])


def describe(folder, *files):
    information = {"relative_file_paths": [file.name for file in files], "storage_identifier": ""}
    (folder / "metadata.yaml").write_text(yaml.dump({"rosbag2_bagfile_information": information}))


def read(path):
    """The numbers, and what is said to be lost. Nothing in the bag's folder may change."""
    folder = path if path.is_dir() else path.parent
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with Bag(path) as bag:
        numbers = [int(m.data[:4].view("<u4")[0]) for _, _, m in bag.messages(["/audio"])]
        losses = " ".join(bag.losses())
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
    return numbers, losses


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Its path and that of the scratch files both have what a URI would misread."""
    for name in ("bag", "scratch"):
        (tmp_path / "a #1 ?%41 é" / name).mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "a #1 ?%41 é" / "scratch"))
    return tmp_path / "a #1 ?%41 é" / "bag"


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
@pytest.mark.parametrize("checkpointed", [0, 62])
def test_what_a_killed_recorder_committed_is_read_from_its_journal(
    folder, tmp_path, mode, checkpointed
):
    with closing(sqlite3.connect(tmp_path / "#0?.db3")) as database:
        database.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA cache_size = 1; {TABLES}")
        for number in range(100):
            with database:
                insert(database, [number])
            if number + 1 == checkpointed:
                database.execute("PRAGMA wal_checkpoint")
        insert(database, range(100, 300))  # The kill comes in the middle of a transaction.
        for file in tmp_path.glob("*.db3*"):
            shutil.copy(file, folder)
    assert read(folder) == read(folder / "#0?.db3") == (list(range(100)), "")


@pytest.mark.parametrize("store", [db3, mcap])
@pytest.mark.parametrize("listed", [None, 0, 1, 12])
def test_a_kill_while_splitting_and_compressing_loses_no_part(folder, store, listed):
    parts = [store(folder / f"bag_{n}", range(10 * n, 10 * n + 10)) for n in range(13)]
    packed = [compressed(part) for part in parts[:9]]
    cut(compressed(parts[9], keep=True), 0.5)
    packed.append(compressed(parts[10], keep=True))
    cut(parts[10], 0.5)  # As from a player that was killed as it decompressed.
    (folder / f"._{parts[0].name}").write_bytes(b"\0\5\x16\7")
    if listed is not None:
        describe(folder, *[*packed[:9], *parts[9:]][:listed])
    assert read(folder) == (list(range(130)), "")


@pytest.mark.parametrize("store", [db3, mcap])
def test_compressed_messages_and_a_compressed_file_need_no_metadata(folder, store):
    packed = compressed(store(folder / "bag", range(9), zstandard.compress))
    assert read(folder) == read(packed) == (list(range(9)), "")


@pytest.mark.parametrize("text", ["", "[", "rosbag2_bagfile_information:\n  version: 5", "\0\0"])
def test_metadata_that_is_empty_or_half_written_is_done_without(folder, text):
    mcap(folder / "bag", range(9))
    (folder / "metadata.yaml").write_text(text)
    assert read(folder) == (list(range(9)), "")


def test_a_converted_copy_is_not_read_too_and_a_renamed_file_is_found(folder):
    describe(folder, original := db3(folder / "bag_0", range(9)))
    mcap(folder / "bag_0", range(9))
    assert read(folder) == (list(range(9)), "")
    original.unlink()
    assert read(folder) == (list(range(9)), "")


@pytest.mark.parametrize("store", [db3, mcap])
@pytest.mark.parametrize("described", [False, True])
def test_a_part_that_is_absent_or_empty_is_named(folder, store, described):
    parts = [store(folder / f"bag_{n}", [n]) for n in range(4)]
    if described:
        describe(folder, *parts)
    parts[1].unlink()
    parts[3].write_bytes(b"")
    numbers, losses = read(folder)
    assert numbers == [0, 2] and f"lacks its part {parts[1].name}" in losses
    assert f"Nothing can be read of {parts[3]}" in losses


@pytest.mark.parametrize("store", [db3, mcap, partial(mcap, finish=False)])
def test_messages_written_out_of_order_come_in_order(folder, store):
    assert read(store(folder / "bag", [1, 0, 2, 4, 3]))[0] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "store",
    [
        db3,
        mcap,
        partial(mcap, use_chunking=False),
        partial(mcap, compression=CompressionType.ZSTD, chunk_size=9000),
        partial(mcap, compression=CompressionType.LZ4, chunk_size=9000),
    ],
)
@given(share=st.floats(0.2, 0.9))
def test_a_file_cut_short_gives_what_is_left_and_is_named(store, tmp_path_factory, share):
    cut(path := store(tmp_path_factory.mktemp("cut") / "bag", range(500)), share)
    numbers, losses = read(path)
    assert numbers == list(range(len(numbers))) and len(numbers) > 500 * (share - 0.1)
    assert ("cut short" in losses) or len(numbers) == 500


def test_a_flipped_bit_costs_only_its_chunk_and_is_named(folder):
    data = bytearray((path := mcap(folder / "bag", range(100), chunk_size=4000)).read_bytes())
    data[data.index(cdr(55)) + 20] ^= 1
    path.write_bytes(data)
    numbers, losses = read(path)
    assert 55 not in numbers and len(numbers) >= 90 and "damaged" in losses
