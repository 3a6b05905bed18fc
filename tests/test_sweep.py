"""`elija sweep`: its file, its tables, and a real cluster."""

import csv
import subprocess
import sys
import time

import numpy as np
import pytest
from scipy import stats

from elija import sweep
from elija.runs.folders import Folder
from elija.sweeps.caregivers import differing_caregivers
from elija.sweeps.grid import read_grid
from elija.sweeps.tables import csv_bytes, summarised

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")


def grid_of(folder, text, encoding="utf-8"):
    (folder / "sweep.yaml").write_text(text, encoding)
    return read_grid(folder / "sweep.yaml")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_grid_crosses_factors_caregivers_and_seeds(tmp_path):
    (tmp_path / "mots.txt").write_text("bébé\n")
    text = """
        preset: quick
        synth: {f0_hz: 350}
        seeds: [4, "7"]
        caregivers: "3"
        vary:
          synth.scale: [0.6, 0.7]
          lesson:
            English:
            français: {language: fr, words: mots.txt}
    """
    grid = grid_of(tmp_path, text.replace("\n", "\r\n"), "utf-16")
    assert grid.factors == ["synth.scale", "lesson", "caregiver"]
    assert len({run.name for run in grid.runs}) == len(grid.runs) == 24
    last = grid.runs[-1]
    assert last.condition == {"synth.scale": "0.7", "lesson": "français", "caregiver": "C3"}
    assert (last.recipe.language, last.recipe.words) == ("fr", ["bébé"])
    synth, her = last.recipe.settings["synth"], last.recipe.settings["caregiver"]
    assert (synth["scale"], synth["f0_hz"], synth["threads"]) == (0.7, 350, 1)
    assert her["seed"] == last.recipe.settings["executive"]["seed"] == 7
    assert her["strictness"] == differing_caregivers(3)["C3"]["caregiver.strictness"]


def test_a_grown_sweep_keeps_its_runs_and_a_changed_one_does_not(tmp_path):
    def names(text):
        return {run.name for run in grid_of(tmp_path, f"preset: quick\n{text}").runs}

    assert names("seeds: 2\ncaregivers: 2") < names("seeds: 3\ncaregivers: 3")
    assert names("seeds: 1") < names("seeds: 1\nvary: {language: [de, en]}")
    assert not names("seeds: 1") & names("seeds: 1\nsynth.scale: 0.7")


def test_caregivers_answer_as_often_as_the_papers_did():
    rates = [her["caregiver.response_rate"] for her in differing_caregivers(200).values()]
    assert 0.53 <= min(rates) < 0.57 and 0.9 < max(rates) <= 0.92
    assert np.mean(rates) == pytest.approx(0.78, abs=0.005)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seedz: 2", "unknown key 'seedz'; did you mean 'seeds'"),
        ("seed: 2", "use 'seeds:'"),
        ("seeds: 0", "seeds is 0"),
        ("seeds: 1, 2", "seeds is '1, 2'"),
        ("seeds: [1, 1]", "different whole numbers"),
        ("seeds: [-1]", "seed is -1"),
        ("seeds: 5000\ncaregivers: 3", "15,000 runs, and the limit is 10,000"),
        ("preset: [quick, default]", "list several under 'vary:'"),
        ("words: missing.txt", "missing.txt: No such file"),
        ("vary: {language: en}", "should be a list"),
        ("vary: {langauge: [en]}", "did you mean 'language'"),
        ("vary: {language: [en, en]}", "lists a value twice"),
        ("vary: {synth: {scale: [0.6, 0.7]}}", "write 'synth.scale: [a, b]'"),
        ("vary: {synth.scale: [0.7, 7]}", "synth.scale is 7"),
        ("vary: {voice: [f2, nobody]}", "nobody"),
        ("vary: {mean: {a: {}}}", "'mean' is a column"),
        ("caregivers: 2\nvary: {caregiver.strictness: [0, 1]}", "vary caregiver.strictness"),
    ],
)
def test_a_bad_file_is_refused_before_any_run(tmp_path, refusal, text, cause):
    (tmp_path / "sweep.yaml").write_text(text)
    assert cause in refusal("sweep", tmp_path / "sweep.yaml", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("address", ["foo://127.0.0.1:1", "127.0.0.1", "tcp://127.0.0.1:x"])
def test_a_malformed_scheduler_address_is_named(tmp_path, refusal, address):
    (tmp_path / "sweep.yaml").write_text("seeds: 1")
    options = ["--out", tmp_path / "out", "--scheduler", address]
    assert "takes tcp://HOST:PORT" in refusal("sweep", tmp_path / "sweep.yaml", *options)


def test_intervals_are_students():
    counts = [3, 9, 4, 6]
    runs = [{"f": "a", "words_accepted": n} for n in counts] + [{"f": "b", "words_accepted": 5}]
    several, one = summarised(runs, ["f"])
    expected = stats.ttest_1samp(counts, 0).confidence_interval()
    assert (several["ci_low"], several["ci_high"]) == pytest.approx(tuple(expected))
    assert (one["f"], one["n"], one["mean"], one["ci_low"]) == ("b", 1, 5, None)


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    given = ["=1+1", " @SUM(A1)", "-1+1", "+a", "-0.5", -0.5, 'é,"\n']
    (tmp_path / "t.csv").write_bytes(csv_bytes([{"=x": cell} for cell in given]))
    cells = [row["'=x"] for row in rows_of(tmp_path / "t.csv")]
    assert cells == ["'=1+1", "' @SUM(A1)", "'-1+1", "'+a", "-0.5", "-0.5", 'é,"\n']


def sweep_file(folder, learnt, tiny, rest):
    (folder / "words.txt").write_text("\n".join(Folder(learnt).read_recipe().words))
    (folder / "sweep.yaml").write_text(f"preset: {tiny}\nwords: words.txt\n{rest}")
    return folder / "sweep.yaml"


def test_a_sweep_stays_on_loopback_outlives_a_worker_and_resumes(learnt, tiny, tmp_path):
    file = sweep_file(tmp_path, learnt, tiny, "seeds: 2\nvary: {who: {'=$x^$': {}}}")
    out = tmp_path / "out"
    command = [sys.executable, "-m", "elija", "sweep", file, "--out", out, "--workers", "2"]
    with psutil.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        workers = []
        while not workers:  # A worker opens the memory once to prepare it, and again to learn.
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
            if logs := list(out.glob("runs/seed0-*/memory.sqlite-wal")):
                family = [process, *process.children()]
                workers = [p for p in family if str(logs[0]) in {f.path for f in p.open_files()}]
        sockets = [socket for each in family for socket in each.net_connections()]
        [worker] = workers
        worker.kill()
        printed, errors = process.communicate(timeout=300)
    assert process.returncode == 0 and "Traceback" not in errors, errors
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
    assert Folder(logs[0].parent).fingerprint() == Folder(learnt).fingerprint()

    runs, table = rows_of(out / "runs.csv"), rows_of(out / "table.csv")
    mean = np.mean([int(run["words_accepted"]) for run in runs])
    assert [run["seed"] for run in runs] == ["0", "1"]
    assert list(table[0].values())[:4] == ["'=$x^$", "words_accepted", "2", f"{mean:g}"]
    assert f"\t{mean:.1f}\t" in printed
    assert (out / "plots/words_accepted.png").read_bytes().startswith(b"\x89PNG")

    written = {path: path.stat().st_mtime_ns for path in out.glob("runs/*/*")}
    assert sweep(file, out).table[0]["mean"] == mean
    assert written == {path: path.stat().st_mtime_ns for path in out.glob("runs/*/*")}


def test_on_a_given_scheduler_one_failure_spares_the_other_runs(learnt, tiny, tmp_path):
    file, out = sweep_file(tmp_path, learnt, tiny, "seeds: 2"), tmp_path / "out"
    broken = out / "runs" / read_grid(file).runs[1].name
    broken.mkdir(parents=True)
    (broken / "run.json").write_text("{")
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, processes=False, **loopback) as cluster,
        pytest.raises(RuntimeError, match=r"1 of 2 runs failed.*run\.json is damaged"),
    ):
        sweep(file, out, scheduler=cluster.scheduler_address)
    assert [run["seed"] for run in rows_of(out / "runs.csv")] == ["0"]
