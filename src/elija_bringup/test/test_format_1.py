"""The run in format_1/ is from the first release. Mend the code, never that folder. It is from:

printf 'mama\\nbee\\n' > words.txt
elija learn --out format_1 --preset examples/small.yaml --words words.txt \\
    --set executive.course.sounds.babbles=12 --set executive.course.words.echoes=1
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from elija_bringup.api import Infant, learn, read_sound
from elija_bringup.folders import Folder
from elija_core.pcm import to_pcm

KEPT = Folder(Path(__file__).with_name("format_1"))
TABLES = ("actions", "turns", "associations", "words", "notes")


def rows(query):
    with closing(sqlite3.connect(f"{KEPT.memory.as_uri()}?immutable=1", uri=True)) as database:
        return database.execute(query).fetchall()


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(KEPT.path, tmp_path / "run")


def assert_all_is_there(infant):
    for table in TABLES:
        assert len(getattr(infant.record, table)) >= len(rows(f"SELECT * FROM {table}")) > 0
    turns = [
        (turn.index, turn.kind, turn.action, turn.object_id, turn.signal, turn.seconds)
        for turn in infant.record.turns
    ]
    assert set(rows("SELECT * FROM turns")) <= set(turns)
    targets = {(action.id, action.pattern.targets.tobytes()) for action in infant.record.actions}
    assert set(rows("SELECT id, targets FROM actions")) <= targets
    for turn, rate_hz, samples in rows("SELECT * FROM sounds"):
        [heard] = infant.memory.sounds((turn,))
        assert (heard.rate_hz, to_pcm(heard).tobytes()) == (rate_hz, samples)


def test_it_opens_whole_and_says_its_words_as_it_did(run):
    assert rows("PRAGMA user_version") == [(1,)]
    with Infant(run) as infant:
        assert_all_is_there(infant)
        assert infant.words == ["mama", "bee"]
        for word in infant.words:
            then, now = read_sound(KEPT.clip(word)).samples, infant.say(word).samples
            assert np.std(now - then) < 0.05 * np.std(then)


def test_it_repeats_what_it_hears(run):
    with Infant(run) as infant:
        mama, bee = (infant.repeat(infant.model(word)) for word in infant.words)
    assert min(mama.seconds, bee.seconds) > 0.2 and not np.array_equal(mama.samples, bee.samples)


def test_it_goes_on_learning(run):
    assert learn(run, ["moo"], in_process=True, progress=lambda state: None).words_taught == 3
    with Infant(run) as infant:
        assert_all_is_there(infant)
        assert infant.say("moo").seconds > 0.2


def test_the_manual_has_every_column_and_note():
    manual = (Path(__file__).parents[3] / "docs" / "memory.md").read_text()
    columns = rows("SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c")
    notes = rows("SELECT key FROM notes WHERE key NOT LIKE 'step %'")
    assert [name for (name,) in columns + notes if f"{name}`" not in manual] == []
