"""Each run in format_N/ is from the first release of that format. Mend the code, never those.

printf 'mama\\nbee\\n' > words.txt
elija learn --out format_N --preset examples/small.yaml --words words.txt \\
    --set executive.course.sounds.babbles=12 --set executive.course.words.echoes=1
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from elija import Infant, learn, read_sound
from elija.graph.description import read_graph
from elija.runs.folders import Folder
from elija.runs.recipes import plan
from elija.sweeps.grid import Run, grid_for
from elija_core.pcm import to_pcm
from elija_evaluation.contracts.peers import same
from elija_memory.migrations import FORMAT_VERSION

KEPT = {n: Folder(Path(__file__).with_name(f"format_{n}")) for n in range(1, FORMAT_VERSION + 1)}
TABLES = ("actions", "turns", "associations", "words", "notes")
FIRST_QUICK = "seed0-63b12c00d224"
"""What 0.1.0 named the first run of a sweep of `quick`."""
QUIETLY = {"in_process": True, "progress": lambda state: None}


def rows(folder, query):
    with closing(sqlite3.connect(f"{folder.memory.as_uri()}?immutable=1", uri=True)) as database:
        return database.execute(query).fetchall()


@pytest.fixture(params=KEPT)
def version(request):
    return request.param


@pytest.fixture
def run(version, tmp_path):
    return shutil.copytree(KEPT[version].path, tmp_path / "run")


def assert_all_is_there(infant, kept):
    for table in TABLES:
        assert len(getattr(infant.record, table)) >= len(rows(kept, f"SELECT * FROM {table}")) > 0
    turns = [
        (turn.index, turn.kind, turn.action, turn.object_id, turn.signal, turn.seconds)
        for turn in infant.record.turns
    ]
    assert set(rows(kept, "SELECT * FROM turns")) <= set(turns)
    targets = {(action.id, action.pattern.targets.tobytes()) for action in infant.record.actions}
    assert set(rows(kept, "SELECT id, targets FROM actions")) <= targets
    for turn, rate_hz, samples in rows(kept, "SELECT * FROM sounds"):
        [heard] = infant.memory.sounds((turn,))
        assert (heard.rate_hz, to_pcm(heard).tobytes()) == (rate_hz, samples)


def test_it_opens_whole_and_unchanged_and_says_its_words_as_it_did(run, version):
    kept = KEPT[version]
    assert rows(kept, "PRAGMA user_version") == [(version,)]
    with Infant(run) as infant:
        assert_all_is_there(infant, kept)
        assert infant.words == ["mama", "bee"]
        for word in infant.words:
            then, now = read_sound(kept.clip(word)).samples, infant.say(word).samples
            assert np.std(now - then) < 0.05 * np.std(then)
    assert Folder(run).memory.read_bytes() == kept.memory.read_bytes()


def test_it_repeats_what_it_hears(run):
    with Infant(run) as infant:
        mama, bee = (infant.repeat(infant.model(word)) for word in infant.words)
    assert min(mama.seconds, bee.seconds) > 0.2 and not np.array_equal(mama.samples, bee.samples)


def test_it_goes_on_learning_with_the_model_that_it_had(run, version):
    with Infant(run) as infant:
        models = infant.record.models
    assert learn(run, ["moo"], **QUIETLY).words_taught == 3
    with Infant(run) as infant:
        assert_all_is_there(infant, KEPT[version])
        assert infant.say("moo").seconds > 0.2 and same(infant.record.models, models)
    assert rows(Folder(run), "PRAGMA user_version") == [(FORMAT_VERSION,)]


@pytest.mark.parametrize("version", [1])
def test_the_notes_of_format_1_become_typed_records(run):
    notes = {key: json.loads(text) for key, text in rows(KEPT[1], "SELECT * FROM notes")}
    with Infant(run) as infant:
        units, [model] = infant.record.units, infant.record.models
    evidence = [[unit.action, unit.confirmed, unit.refuted] for unit in units]
    assert [unit.action for unit in units] == notes["units"]
    assert [each for each in evidence if any(each[1:])] == notes["step words"]["verdicts"] != []
    old = {name: np.float32(values) for name, values in notes["prototypes"].items()}
    new = model.layers[0].weights[:-1], model.silence, model.units, model.positions
    new += model.means.reshape(old["means"].shape), model.confirmed, model.refuted
    assert model.front_end == "default" and same(new, list(old.values())[:-1])


@pytest.mark.parametrize("version", [1])
def test_a_run_of_format_1_with_another_front_end_fits_its_model_again(run):
    folder, change = Folder(run), ('"default"', '"vocoder"')
    folder.recipe.write_text(folder.recipe.read_text().replace(*change))
    with closing(sqlite3.connect(folder.memory)) as database, database:
        database.execute("UPDATE notes SET text = replace(text, ?, ?)", change)
    with Infant(run) as infant:
        assert infant.repeat(infant.model("bee")).seconds > 0.1
    learn(run, ["moo"], **QUIETLY)
    assert rows(folder, "SELECT front_end FROM models WHERE front_end = 'vocoder'")


def test_a_sweep_finds_its_runs_of_format_1():
    """A run's folder is named after its recipe, which has had more fields since."""
    stored = KEPT[1].read_recipe()
    today = stored.model_copy(deep=True)
    today.settings["caregiver"]["lifelike"] = False
    assert Run({}, 0, today).name == Run({}, 0, stored).name == "seed0-86d5f4f44235"


def test_the_manual_has_every_column_and_note(version):
    manual = (Path(__file__).parents[1] / "docs" / "memory.md").read_text()
    columns = rows(KEPT[version], "SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c")
    notes = rows(KEPT[version], "SELECT key FROM notes WHERE key NOT LIKE 'step %'")
    assert [name for (name,) in columns + notes if f"{name}`" not in manual] == []


@pytest.mark.parametrize("version", [1])
def test_the_verdicts_of_format_1_are_kept_when_its_memory_has_no_recipe(run):
    with Infant(run) as infant:
        units = infant.record.units
    with closing(sqlite3.connect(Folder(run).memory)) as database, database:
        database.execute("DELETE FROM notes WHERE key = 'recipe'")
    with Infant(run) as infant:
        assert infant.record.units == units and any(
            unit.confirmed or unit.refuted for unit in units
        )


def test_once_it_has_been_written_to_a_changed_pattern_is_noticed(run):
    learn(run, **QUIETLY)
    with closing(sqlite3.connect(Folder(run).memory)) as database, database:
        database.execute("UPDATE actions SET value = value + 1 WHERE id = 3")
    with pytest.raises(OSError, match="row 3 of actions"):
        Infant(run)


@pytest.mark.parametrize("version", [1])
def test_a_run_of_the_first_release_resumes_with_its_preset_named(run, tmp_path):
    (preset := tmp_path / "mine.yaml").write_text("extends: quick")
    nodes, stored = read_graph(), Folder(run).read_recipe()
    course = plan(nodes, str(preset), {}, None, stored).settings["executive"]["course"]
    assert course["sounds"]["stage"] == "explore" and "tunes" not in course
    assert plan(nodes, str(preset), {}, None, stored).settings["synth"]["edition"] == 1


def test_a_sweep_of_the_first_release_keeps_its_course_and_tract(tmp_path):
    (file := tmp_path / "sweep.yaml").write_text("preset: quick\nseeds: 2")
    runs = tmp_path / "runs"
    assert grid_for(file, runs).runs[0].recipe.settings["synth"]["edition"] == 2
    (runs / FIRST_QUICK).mkdir(parents=True)
    assert grid_for(file, runs).runs[0].name == FIRST_QUICK
