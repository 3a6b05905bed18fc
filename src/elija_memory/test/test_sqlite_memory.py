import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_core.lesson import Signal, TurnKind
from elija_core.memory import Action, Association, Change, Note, Turn, Word
from elija_core.motor import MotorPattern
from elija_core.pcm import from_pcm, to_pcm
from elija_core.sound import NO_SOUND
from elija_memory.core import MemorySettings, SqliteMemory


def memory_at(path, read_only=False):
    return closing(SqliteMemory(MemorySettings(path=str(path), read_only=read_only)))


def exchange(index, samples=800, object_id="o"):
    random = np.random.default_rng(index)
    pattern = MotorPattern.of(random.uniform(-1, 1, (3, 10)), [0.1, 0.2, 0.3])
    heard = from_pcm(random.integers(-32768, 32768, samples).astype(np.int16), 16_000)
    return Change(
        actions=(Action(index, "CVC", pattern, (7, 8, 9), 0.25, True),),
        turns=(Turn(index, TurnKind.BABBLE, index, object_id, heard, Signal.NONE, 1.5),),
        associations=(Association(index, index, 2, 1.5, 0.5),),
        words=(Word(object_id, index, index, False),),
        notes=(Note("last", str(index)),),
    )


@given(samples=st.integers(0, 3000), object_id=st.text())
def test_what_is_stored_comes_back_exactly(samples, object_id, tmp_path_factory):
    path = tmp_path_factory.mktemp("memory") / "what? #1 100%.sqlite"
    change = exchange(0, samples, object_id)
    with memory_at(path) as memory:
        memory.commit(change)
    with memory_at(path, read_only=True) as memory:
        recalled, [heard] = memory.recall(), memory.sounds((0,))
    assert np.array_equal(heard.samples, change.turns[0].heard.samples)
    assert (recalled.words, recalled.notes) == (change.words, change.notes)
    assert recalled.associations == change.associations
    assert vars(recalled.turns[0]) == vars(change.turns[0]) | {"heard": NO_SOUND}
    [action], [given_action] = recalled.actions, change.actions
    assert vars(action) | {"pattern": None} == vars(given_action) | {"pattern": None}
    np.testing.assert_equal(vars(action.pattern), vars(given_action.pattern))


def test_a_change_that_would_replace_a_turn_is_refused_whole(tmp_path):
    with memory_at(tmp_path / "m") as memory:
        memory.commit(exchange(0))
        with pytest.raises(ValueError, match="refuses the change"):
            memory.commit(Change(actions=exchange(1).actions, turns=exchange(0, 5).turns))
        assert [action.id for action in memory.recall().actions] == [0]
        assert len(memory.sounds((0,))[0].samples) == 800


def test_words_keep_the_order_in_which_they_were_met(tmp_path):
    with memory_at(tmp_path / "m") as memory:
        for index, object_id in enumerate("zaz"):
            memory.commit(exchange(index, object_id=object_id))
        assert [(word.object_id, word.turn) for word in memory.recall().words] == [
            ("z", 2),
            ("a", 1),
        ]


def test_it_has_one_writer_and_any_number_of_readers(tmp_path):
    with memory_at(tmp_path / "m") as writer, memory_at(tmp_path / "m", read_only=True) as reader:
        with pytest.raises(ValueError, match="another Elija is writing"):
            memory_at(tmp_path / "m")
        writer.commit(exchange(0))
        assert len(reader.recall().turns) == 1
        with pytest.raises(OSError, match="read-only"):
            reader.commit(exchange(1))


def test_a_full_disk_loses_no_finished_turn(tmp_path):
    with memory_at(tmp_path / "m") as memory:
        memory.commit(exchange(0))
        memory._database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(OSError, match="disk is full"):
            memory.commit(exchange(1, 50_000))
    with memory_at(tmp_path / "m") as memory:
        memory.commit(exchange(1))
        assert [turn.index for turn in memory.recall().turns] == [0, 1]


def newer(path):
    with memory_at(path) as memory:
        memory._database.execute("PRAGMA user_version = 99")


def foreign(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE birds (name)")


def cut_short(path):
    with memory_at(path) as memory:
        memory.commit(exchange(0, 50_000))
    path.write_bytes(path.read_bytes()[:9000])


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "from a newer Elija"),
        (foreign, "not a memory"),
        (cut_short, "damaged"),
        (lambda path: path.write_text("notes on the lesson\n" * 50), "damaged or is not a memory"),
    ],
)
def test_a_file_that_it_cannot_use_is_named_and_left_alone(make, cause, read_only, tmp_path):
    make(tmp_path / "m")
    before = (tmp_path / "m").read_bytes()
    with pytest.raises((ValueError, OSError), match=cause), memory_at(tmp_path / "m", read_only):
        pass
    assert (tmp_path / "m").read_bytes() == before


def test_reading_makes_no_memory(tmp_path):
    with pytest.raises(ValueError, match="no such memory"):
        memory_at(tmp_path / "m", read_only=True)
    assert not list(tmp_path.iterdir())


def test_a_memory_whose_writer_died_at_once_reads_as_empty(tmp_path):
    (tmp_path / "m").touch()
    with memory_at(tmp_path / "m", read_only=True) as memory:
        assert memory.recall() == Change()
    assert (tmp_path / "m").read_bytes() == b""


def test_damage_deep_in_the_file_is_found_before_anything_is_written(tmp_path):
    with memory_at(tmp_path / "m") as memory:
        memory.commit(exchange(0, 50_000))
    whole = (tmp_path / "m").read_bytes()
    (tmp_path / "m").write_bytes(holed := whole[:65536] + bytes(8192) + whole[65536 + 8192 :])
    with pytest.raises(OSError, match="damaged"):
        memory_at(tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == holed


@pytest.mark.parametrize(
    "damage",
    ["actions SET targets = x'00'", "turns SET kind = 99", "sounds SET samples = 'text'"],
)
def test_a_row_that_makes_no_record_is_named_as_damage(tmp_path, damage):
    with memory_at(tmp_path / "m") as memory:
        memory.commit(exchange(0))
        memory._database.executescript(f"UPDATE {damage}")
        with pytest.raises(OSError, match="m: the file is damaged"):
            memory.recall(), memory.sounds((0,))


@given(st.data())
def test_one_flipped_bit_in_a_sound_or_a_pattern_is_noticed_and_named(tmp_path_factory, data):
    path, change = tmp_path_factory.mktemp("memory") / "m", exchange(7)
    with memory_at(path) as memory:
        memory.commit(change)
    stored = {
        "sounds": to_pcm(change.turns[0].heard).tobytes(),
        "actions": change.actions[0].pattern.targets.tobytes(),
    }
    table = data.draw(st.sampled_from(sorted(stored)))
    whole = bytearray(path.read_bytes())
    at = whole.index(stored[table]) + data.draw(st.integers(0, len(stored[table]) - 1))
    whole[at] ^= 1 << data.draw(st.integers(0, 7))
    path.write_bytes(whole)
    for read_only in (True, False):
        with (
            pytest.raises(OSError, match=f"damaged.*row 7 of {table}"),
            memory_at(path, read_only) as memory,
        ):
            memory.recall(), memory.sounds((7,))


@pytest.mark.parametrize("change", ["words SET action = 1", "actions SET kept = 0"])
def test_a_changed_word_or_action_is_noticed_until_its_checksum_is_waived(tmp_path, change):
    with memory_at(tmp_path / "m") as memory:
        memory.commit(exchange(0))
        memory._database.executescript(f"UPDATE {change}")
        with pytest.raises(OSError, match=f"of {change.split()[0]} is not as it was stored"):
            memory.recall()
        memory._database.executescript("UPDATE checksums SET crc = NULL")
        assert len(memory.recall().words) == 1


def test_a_turn_that_is_erased_can_be_stored_anew_in_the_same_change(tmp_path):
    with memory_at(tmp_path / "m") as memory:
        memory.commit(exchange(0))
        memory.revert(Change(turns=exchange(0).turns), Change(turns=exchange(0, 5).turns))
        assert len(memory.sounds((0,))[0].samples) == 5 and len(memory.recall().associations) == 1


@pytest.mark.parametrize("from_before", [False, True])
def test_the_file_and_its_log_are_their_owners_alone(tmp_path, from_before, open_umask):
    if from_before:
        with memory_at(tmp_path / "m"):
            (tmp_path / "m").chmod(0o644)
    with memory_at(tmp_path / "m") as memory:
        memory.commit(exchange(0))
        modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.glob("m*")}
    assert modes == {"m": 0o600, "m-wal": 0o600, "m-shm": 0o600}
