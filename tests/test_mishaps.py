"""Full disks, protected files and mixed-up folders: a clear line, and no harm."""

import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from elija import Infant, Sound, learn
from elija.cli import main
from elija.runs.folders import Folder
from elija_memory.core import MemorySettings, SqliteMemory

# Root may write anywhere, until it gives up that right.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)


def elija(*arguments, before=(), **options):
    """The exit status, and the last line on stderr."""
    command = [*before, sys.executable, "-m", "elija", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stderr.strip().rpartition("\n")[2]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sql(folder, statement):
    with closing(sqlite3.connect(Folder(folder).memory)) as database, database:
        return database.execute(statement).fetchall()


@pytest.fixture
def more(tmp_path):
    (tmp_path / "more.txt").write_text("baa\nno\n")
    return ["--words", tmp_path / "more.txt", "--in-process"]


@pytest.mark.parametrize("name", [".", "memory.sqlite"])
def test_what_is_write_protected_can_be_heard_and_later_taught(copied, tmp_path, more, name):
    if AS_A_USER and subprocess.run([*AS_A_USER, "true"]).returncode:
        pytest.skip("root cannot give up its right to write here")
    before, mode = contents(copied), (copied / name).stat().st_mode
    (copied / name).chmod(mode & ~0o222)
    say = ["say", "bee", "--memory", copied, "-o", tmp_path / "bee.wav"]
    assert elija(*say, before=AS_A_USER) == (0, "")
    status, line = elija("learn", "--out", copied, "--in-process", before=AS_A_USER)
    assert status == 1 and ("read-only" in line or "Permission denied" in line)
    assert contents(copied) == before
    (copied / name).chmod(mode)
    assert elija("learn", "--out", copied, *more, before=AS_A_USER)[0] == 0


def test_a_run_that_fills_the_disk_resumes_as_if_it_had_not(copied, tmp_path, more):
    def cramp():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    twin = shutil.copytree(copied, tmp_path / "twin")
    [(turns,)] = sql(copied, "SELECT count(*) FROM turns")
    status, line = elija("learn", "--out", copied, *more, preexec_fn=cramp)
    assert status == 1 and "memory.sqlite: the disk is full" in line
    assert sql(copied, "SELECT count(*) FROM turns")[0][0] > turns
    assert main(["learn", "--out", str(copied), "--in-process"]) == 0
    assert main(["learn", "--out", str(twin), *map(str, more)]) == 0
    assert sql(copied, "SELECT * FROM turns") == sql(twin, "SELECT * FROM turns")
    assert Folder(copied).fingerprint() == Folder(twin).fingerprint()


def test_a_second_writer_is_refused(copied, capsys):
    with closing(SqliteMemory(MemorySettings(path=str(Folder(copied).memory)))):
        assert main(["learn", "--out", str(copied), "--in-process"]) == 1
    assert "another Elija is writing" in capsys.readouterr().err


def newer(folder):
    sql(folder, "PRAGMA user_version = 99")
    edit(folder, lambda recipe: recipe["settings"]["synth"].update(whistle=True))


def edit(folder, change):
    recipe = json.loads(Folder(folder).recipe.read_text())
    change(recipe)
    Folder(folder).recipe.write_text(json.dumps(recipe))


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (newer, "from a newer Elija"),
        (lambda folder: os.truncate(folder / "memory.sqlite", 0), "is empty"),
        (lambda folder: os.truncate(folder / "memory.sqlite", 50_000), "damaged"),
        (
            lambda folder: edit(folder, lambda run: run["settings"]["executive"].update(seed=7)),
            "other settings than run.json holds (executive.seed was 0, not 7)",
        ),
    ],
)
def test_a_memory_that_is_not_this_runs_is_left_alone(copied, refusal, more, mishap, cause):
    mishap(copied)
    before = contents(copied)
    assert cause in refusal("learn", "--out", copied, *more)
    assert contents(copied) == before


def test_a_lost_run_json_comes_back_from_the_memory(copied):
    folder = Folder(copied)
    words, fingerprint = folder.read_recipe().words, folder.fingerprint()
    [(text,)] = sql(copied, "SELECT text FROM notes WHERE key = 'recipe'")
    assert "ma-ma" not in text and str(Path.home()) not in text
    folder.recipe.write_text(text)
    shutil.rmtree(folder.clips)
    assert learn(copied, words, in_process=True).words_taught == len(words)
    assert folder.fingerprint() == fingerprint


def test_repeat_names_a_sound_that_it_cannot_use(learnt):
    with Infant(learnt) as infant:
        samples = infant.model("bee").samples
        for bad, cause in [
            (samples[:0], "lasts 0.0 s"),
            (samples.repeat(200), "up to 10 s"),
            (samples[:, None], "one channel"),
            (samples + float("nan"), "finite"),
        ]:
            with pytest.raises(ValueError, match=cause):
                infant.repeat(Sound(bad, 16_000))
