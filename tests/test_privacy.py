"""What a run shows to other people, and what other people's runs can do."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from test_recordings import learn, record_word

from elija.cli import main
from elija.report.provenance import without_paths
from elija.runs.folders import Folder

TRAP = "import pathlib; pathlib.Path(__file__).with_name('sprung').touch()\n"
LIKE_THE_USUAL = "from elija_reward.core import Rewarder\nclass Own(Rewarder): pass\n"


@pytest.fixture
def taught_by_a_person(copied, tmp_path, open_umask):
    (folder := tmp_path / "participant-alice").mkdir()
    record_word(folder / "baby.wav", "baby")
    assert learn("--out", copied, "--caregiver", folder) == 0
    return Folder(copied)


def test_a_persons_voice_is_the_owners_alone_and_in_no_report_unasked(taught_by_a_person):
    run = taught_by_a_person
    assert {path.stat().st_mode & 0o777 for path in (run.memory, run.report)} == {0o600}
    page = run.report.read_text()
    assert "Hear Caregiver say" not in page and "Hear Elija say baby" in page
    assert "taught by a simulated caregiver and recordings." in page
    assert main(["report", str(run.path), "--with-voices"]) == 0
    assert "Hear Caregiver say baby" in run.report.read_text()
    assert run.report.stat().st_mode & 0o777 == 0o600


def test_no_file_of_the_run_has_the_path_of_the_recordings(taught_by_a_person):
    files = [path for path in taught_by_a_person.path.rglob("*") if path.is_file()]
    assert len(files) > 5 and not [path for path in files if b"alice" in path.read_bytes()]


def test_a_run_json_rebuilt_from_the_memory_still_knows_who_taught(taught_by_a_person):
    run = taught_by_a_person
    words = run.read_recipe().words
    with closing(sqlite3.connect(run.memory)) as database:
        [(text,)] = database.execute("SELECT text FROM notes WHERE key = 'recipe'")
    run.recipe.write_text(json.dumps(json.loads(text) | {"words": words}))
    assert main(["report", str(run.path)]) == 0
    assert "Hear Caregiver say" not in run.report.read_text()


def test_an_earlier_release_s_path_is_followed_and_then_left_out(taught_by_a_person, tmp_path):
    run = taught_by_a_person
    recipe = json.loads(run.recipe.read_text())
    recipe["caregivers"][-1] = str(tmp_path / "participant-alice")
    run.recipe.write_text(json.dumps(recipe))
    record_word(tmp_path / "participant-alice" / "tea.wav", "tea")
    assert learn("--out", run.path) == 0
    assert run.clip("tea").exists() and "alice" not in run.recipe.read_text()
    assert len(run.read_recipe().caregivers) == 2


def test_another_user_is_asked_for_the_recordings(
    taught_by_a_person, refusal, monkeypatch, tmp_path
):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "other"))
    assert "as --caregiver" in refusal("learn", "--out", taught_by_a_person.path)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("piper:/home/alice b/voice.onnx", "piper:voice.onnx"),
        ("wav2vec2:~/alice/model/", "wav2vec2:model/"),
        ("alice/voice.bin", "voice.bin"),
        ("/alice", "alice"),
        ("openai/whisper-small", "openai/whisper-small"),
        ("en-us+m3", "en-us+m3"),
    ],
)
def test_a_report_shows_no_folder(given, shown):
    assert without_paths({"voice": [given]}) == {"voice": [shown]}


@pytest.fixture
def elija(tmp_path):
    """The command in a process of its own, for a user who has approved nothing."""
    (tmp_path / "theirs.py").write_text(TRAP + LIKE_THE_USUAL)
    own = os.environ | {"PYTHONPATH": str(tmp_path), "XDG_STATE_HOME": str(tmp_path / "state")}

    def run(*arguments):
        command = [sys.executable, "-m", "elija", *map(str, arguments)]
        return subprocess.run(command, env=own, capture_output=True, text=True)

    return run


def name_in_recipe(text, where):
    recipe = json.loads(text)
    *path, key = where.split(".")
    holder = recipe
    for name in path:
        holder = holder[name]
    holder[key] = "theirs:Own"
    return json.dumps(recipe)


@pytest.mark.parametrize(
    "where",
    [
        "cores.synth",
        "cores.memory",
        "settings.perception.front_end",
        "settings.executive.course.words.stage",
        "settings.executive.course.vowels.search",
    ],
)
def test_a_run_imports_nothing_that_has_not_been_approved(
    copied, tmp_path, monkeypatch, refusal, where
):
    (tmp_path / "theirs.py").write_text(TRAP)
    monkeypatch.syspath_prepend(tmp_path)
    (copied / "run.json").write_text(name_in_recipe((copied / "run.json").read_text(), where))
    new = ["learn", "--in-process", "--out", tmp_path / "new"]
    for command in (
        ["say", "bee", "--memory", copied, "-o", tmp_path / "a.wav"],
        ["repeat", copied / "words/bee.wav", "--memory", copied, "-o", tmp_path / "a.wav"],
        ["learn", "--in-process", "--out", copied],
        [*new, "--from", copied],
        [*new, "--repertoire", copied],
        ["evaluate", copied],
        ["report", copied],
    ):
        assert "elija approve theirs:Own" in refusal(*command)
    assert not (tmp_path / "sprung").exists()


def test_nor_does_the_recipe_that_its_memory_holds(copied, tmp_path, elija):
    with closing(sqlite3.connect(copied / "memory.sqlite")) as database, database:
        [(text,)] = database.execute("SELECT text FROM notes WHERE key = 'recipe'")
        text = name_in_recipe(text, "cores.reward")
        database.execute("UPDATE notes SET text = ? WHERE key = 'recipe'", [text])
    assert "elija approve theirs:Own" in elija("learn", "--in-process", "--out", copied).stderr
    assert not (tmp_path / "sprung").exists()


def test_a_class_that_the_user_has_named_or_approved_needs_no_more_asking(tmp_path, elija):
    (tmp_path / "graph.yaml").write_text("nodes: {reward: {core: 'theirs:Own'}}")
    (tmp_path / "words.txt").write_text("bee")
    options = ["--graph", tmp_path / "graph.yaml", "--words", tmp_path / "words.txt"]
    short = ["--from", "raised", "--set", "executive.course.words.echoes=0", "--in-process"]
    assert elija("learn", "--out", tmp_path / "run", *options, *short).returncode == 0
    say = ["say", "bee", "--memory", tmp_path / "run", "-o", tmp_path / "a.wav"]
    assert elija(*say).returncode == 0
    (tmp_path / "state").rename(tmp_path / "another user's")
    assert "elija approve theirs:Own" in elija(*say).stderr
    assert elija("approve", "theirs:Own").returncode == elija(*say).returncode == 0
