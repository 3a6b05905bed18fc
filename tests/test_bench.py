import json
from types import SimpleNamespace

import pytest

from elija.cli import main
from elija_evaluation import bench, benchmarks


def test_a_race_alternates_and_takes_medians_after_a_warm_up(monkeypatch):
    calls, clock = [], [0.0]
    monkeypatch.setattr(bench, "time", SimpleNamespace(perf_counter=lambda: clock[0]))

    def job(name, work, seconds):
        def call():
            calls.append(name)
            clock[0] += seconds.pop(0)

        return bench.Job(call, work)

    ours, theirs = job("e", 10, [99, 1, 50, 2]), job("p", 5, [99, 4, 5, 6])
    row = bench.race("sum", "items/s", ours, "peer", theirs, rounds=3)
    assert "".join(calls) == "epepepep"
    assert (row.elija, row.peer, row.ratio) == (5, 1, 5)


@pytest.fixture
def two_benchmarks(tmp_path, monkeypatch):
    (tmp_path / "lonely.py").write_text("import an_absent_peer")
    (tmp_path / "sums.py").write_text(
        "from elija_evaluation.bench import Row\n"
        "def rows(): yield Row('sums', 6, 2, 'abacus', 'sums/s', 3)"
    )
    monkeypatch.setattr(benchmarks, "__path__", [str(tmp_path)])


def test_bench_prints_rows_and_names_an_absent_peer(two_benchmarks, capsys):
    assert main(["bench", "--json"]) == 0
    out, err = capsys.readouterr()
    row = {"name": "sums", "elija": 6, "peer": 2, "peer_name": "abacus", "unit": "sums/s"}
    assert json.loads(out) == [row | {"ratio": 3} | bench.machine()]
    assert "an_absent_peer" in err


def test_an_unknown_benchmark_is_refused(two_benchmarks, capsys):
    assert main(["bench", "sum"]) == 1
    assert capsys.readouterr() == ("", "elija: no benchmark 'sum'; there are lonely, sums\n")
