"""The paper preset at its full counts, once on the ROS graph and once in one process."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from elija.runs.summary import Summary
from elija_evaluation.bench import Row

_LIMIT_S, _LIMIT_MB = 300, 2000
_SAMPLE_S = 0.5


def rows(preset: str = "paper") -> Iterator[Row]:
    graph, peak_mb = _learn("--preset", preset)
    local, _ = _learn("--preset", preset, "--in-process")
    ours, theirs = graph.stage_seconds["discovery"], local.stage_seconds["discovery"]
    for name, figure, peer, peer_name, unit in (
        ("discovery", ours, _LIMIT_S, "the limit", "s on the graph"),
        ("discovery_graph", ours, theirs, "one process", "s"),
        ("paper_course_graph", graph.wall_seconds, local.wall_seconds, "one process", "s"),
        ("paper_course_memory", peak_mb, _LIMIT_MB, "the limit", "peak MB, all processes"),
    ):
        yield Row(name, figure, peer, peer_name, unit, peer / figure)


def _learn(*options: str) -> tuple[Summary, float]:
    """A whole run, and the most that its processes held at once, with shared pages in each."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        out, peak = Path(folder, "run"), 0
        command = [sys.executable, "-m", "elija", "learn", "--out", str(out), *options]
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                    own = psutil.Process(process.pid)
                    family = [own, *own.children(recursive=True)]
                    peak = max(peak, sum(each.memory_info().rss for each in family))
                    process.wait(_SAMPLE_S)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"the run failed: {''.join(log.readlines()[-1:]).strip()}")
        return Summary.model_validate_json((out / "summary.json").read_bytes()), peak / 1e6
