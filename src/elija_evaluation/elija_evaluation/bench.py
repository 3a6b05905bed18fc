"""Timing Elija and a peer on the same work, in turns, so that both meet the same noise."""

from __future__ import annotations

import importlib
import pkgutil
import platform
import re
import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Job:
    """A call to time, and the work that it does, such as seconds of audio."""

    call: Callable[[], object]
    work: float = 1.0


@dataclass(frozen=True)
class Row:
    """Two speeds in ``unit``. Above a ``ratio`` of 1, Elija is the faster."""

    name: str
    elija: float
    peer: float
    peer_name: str
    unit: str
    ratio: float


def race(name: str, unit: str, elija: Job, peer_name: str, peer: Job, rounds: int = 5) -> Row:
    """Warm both jobs up, time them alternately, and compare their median work a second."""
    for job in (elija, peer):
        job.call()
    speeds = [(_speed(elija), _speed(peer)) for _ in range(rounds)]
    ours, theirs = map(statistics.median, zip(*speeds, strict=True))
    return Row(name, ours, theirs, peer_name, unit, ours / theirs)


def find(*packages: ModuleType) -> dict[str, str]:
    """The module of each benchmark in these packages, by name."""
    return {
        module.name: f"{package.__name__}.{module.name}"
        for package in packages
        for module in pkgutil.iter_modules(package.__path__)
    }


def run(
    known: Mapping[str, str], chosen: Sequence[str], skipped: Callable[[str], None]
) -> Iterator[Row]:
    """Run these benchmarks, or all, with BLAS on one thread. ``skipped`` hears of absent peers."""
    for name in chosen:
        if name not in known:
            raise ValueError(f"no benchmark {name!r}; there are {', '.join(known)}")
    return (row for name in chosen or known for row in _rows(name, known[name], skipped))


def machine() -> dict[str, str | int]:
    """The processor's name and the width of its vectors."""
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    return {
        "cpu": model[1] if model else platform.machine(),
        "vector_bits": 512 if " avx512f" in text else 256 if " avx2" in text else 128,
    }


def _rows(name: str, path: str, skipped: Callable[[str], None]) -> Iterator[Row]:
    try:
        module = importlib.import_module(path)
        with threadpool_limits(1):
            yield from module.rows()
    except ModuleNotFoundError as error:
        skipped(f"the {name} benchmark needs {error.name}, which `make setup` installs")


def _speed(job: Job) -> float:
    start = time.perf_counter()
    job.call()
    return job.work / (time.perf_counter() - start)
