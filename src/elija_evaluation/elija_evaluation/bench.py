"""Timing Elija and a peer on the same work, in turns, so that both meet the same noise."""

from __future__ import annotations

import argparse
import importlib
import json
import pkgutil
import platform
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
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


def add_arguments(parser: argparse.ArgumentParser, package: ModuleType) -> None:
    """The arguments of a command that runs the benchmarks in a package."""
    known = ", ".join(_names(package))
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {known} (default: all)")
    parser.add_argument("--json", action="store_true", help="print a JSON list of rows")


def print_races(package: ModuleType, chosen: Sequence[str], *, as_json: bool) -> None:
    """Run these of a package's benchmarks, or all, with BLAS on one thread."""
    known, hardware = _names(package), machine()
    for name in chosen:
        if name not in known:
            raise ValueError(f"no benchmark {name!r}; there are {', '.join(known)}")
    rows = (row for name in chosen or known for row in _rows(package, name))
    if as_json:
        print(json.dumps([vars(row) | hardware for row in rows], indent=2))
        return
    print(f"{hardware['cpu']}, {hardware['vector_bits']}-bit vectors")
    print(f"{'name':<24}{'elija':>10}{'peer':>10}{'ratio':>9}  unit; peer")
    for row in rows:
        figures = f"{row.elija:>10.5g}{row.peer:>10.5g}{row.ratio:>9.2f}"
        print(f"{row.name:<24}{figures}  {row.unit}; {row.peer_name}", flush=True)


def machine() -> dict[str, str | int]:
    """The processor's name and the width of its vectors."""
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    return {
        "cpu": model[1] if model else platform.machine(),
        "vector_bits": 512 if " avx512f" in text else 256 if " avx2" in text else 128,
    }


def _names(package: ModuleType) -> list[str]:
    return [module.name for module in pkgutil.iter_modules(package.__path__)]


def _rows(package: ModuleType, name: str) -> Iterator[Row]:
    try:
        module = importlib.import_module(f"{package.__name__}.{name}")
        with threadpool_limits(1):
            yield from module.rows()
    except ModuleNotFoundError as error:
        why = f"the {name} benchmark needs {error.name}, which `make setup` installs"
        print(f"elija: {why}", file=sys.stderr)


def _speed(job: Job) -> float:
    start = time.perf_counter()
    job.call()
    return job.work / (time.perf_counter() - start)
