"""A bag on disk: whole after every write, and readable wherever it is cut off."""

import errno
import json
import resource
import signal
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from elija_bags.reading import Bag
from elija_bags.start import copy_run
from elija_bags.writing import BagWriter

TEXT = "std_msgs/msg/String"
TYPES = get_typestore(Stores.EMPTY)
TYPES.register(get_types_from_msg("string data", TEXT))


def begun(path):
    writer = BagWriter(path, TYPES)
    writer.add_topic("/said", TEXT, latched=False)
    writer.write([])
    return writer


def write(writer, *texts, time_ns=1, lost=0):
    encoded = (bytes(TYPES.serialize_cdr(TYPES.types[TEXT](text), TEXT)) for text in texts)
    writer.write([(time_ns, "/said", data) for data in encoded], lost)


def texts_in(path):
    with Bag(path) as bag:
        return [message.data for _, _, message in bag.messages(["/said"])]


def counted_by_others(path):
    with Reader(path) as reader, next(path.glob("*.mcap")).open("rb") as file:
        return len([*reader.messages()]), len([*make_reader(file).iter_messages()])


def test_a_bag_is_whole_after_every_write_and_gets_its_index_on_closing(tmp_path):
    writer = begun(path := tmp_path / "bag")
    assert counted_by_others(path) == (0, 0)
    texts = ["a", "é" * 700_000, "c"]
    for count, text in enumerate(texts, 1):
        write(writer, text, time_ns=100 - count, lost=count)  # The clock has been set back.
        assert counted_by_others(path) == (count, count) and texts_in(path) == texts[:count]
    writer.close()
    with (path / "bag.mcap").open("rb") as file:
        assert make_reader(file).get_summary().statistics.message_count == 3
    with Bag(path) as bag:
        assert (bag.lost, bag.counts()) == (3, {"/said": 3})
        assert all(a[1] < b[1] for a, b in pairwise(bag.messages(["/said"])))


def test_a_bag_and_its_start_are_their_owner_s_alone_and_name_no_folder(tmp_path, open_umask):
    with closing(sqlite3.connect(memory := tmp_path / "memory.sqlite")) as database:
        database.execute("CREATE TABLE sounds(samples)")
    recipe = {"preset": f"{tmp_path}/p.yaml", "caregivers": ["live", f"{tmp_path}/ann"]}
    (tmp_path / "run.json").write_text(json.dumps(recipe | {"words": ["/a/"], "origin": None}))
    write(writer := begun(path := tmp_path / "bag"), "said")
    copy_run(memory, path / "start")
    for finish in (bool, writer.close):
        finish()
        made = [path, *path.rglob("*")]
        assert len(made) == 6 and not [each for each in made if each.stat().st_mode & 0o077]
    assert json.loads((path / "start" / "run.json").read_text()) == {
        "preset": ".../p.yaml",
        "caregivers": ["live", ".../ann"],
        "words": ["/a/"],
        "origin": None,
    }


def test_a_bag_is_never_overwritten(tmp_path):
    with pytest.raises(ValueError, match="exists"):
        BagWriter(tmp_path, TYPES)


@pytest.fixture(scope="module")
def growing(tmp_path_factory):
    """A closed file, and how long it had been after each of its messages."""
    writer, sizes = begun(path := tmp_path_factory.mktemp("whole") / "bag"), []
    for number in range(5):
        write(writer, str(number) * 99)
        sizes.append((path / "bag.mcap").stat().st_size)
    writer.close()
    return (path / "bag.mcap").read_bytes(), sizes


@given(share=st.floats(0.05, 1))
def test_a_file_cut_anywhere_gives_what_came_before_and_is_left_alone(
    growing, tmp_path_factory, share
):
    whole, sizes = growing
    cut = whole[: round(share * len(whole))]
    (file := tmp_path_factory.mktemp("cut") / "cut.mcap").write_bytes(cut)
    texts = texts_in(file.parent)
    assert texts == [str(number) * 99 for number in range(len(texts))]
    assert len(texts) >= sum(size <= len(cut) for size in sizes) and file.read_bytes() == cut


def test_a_full_disk_is_named_and_leaves_what_had_been_written(tmp_path):
    write(writer := begun(path := tmp_path / "bag"), "kept")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    try:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
        with pytest.raises(OSError, match=r"bag\.mcap") as raised:
            write(writer, "x" * 100_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    writer.close()
    assert raised.value.errno == errno.EFBIG
    assert counted_by_others(path) == (1, 1) and texts_in(path) == ["kept"]
