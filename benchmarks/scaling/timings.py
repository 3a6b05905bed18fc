"""Timing each call once on the small input, and once on the large."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from benchmarks.scaling import calls, inputs, studies


@dataclass(frozen=True)
class Timing:
    name: str
    size: str
    seconds: float
    cpu_seconds: float
    """Of this process and all that it has started."""


def timings(names: Sequence[str]) -> Iterator[Timing]:
    """The calls whose names hold any of these, or all."""

    def wanted(name: str) -> bool:
        return not names or any(part in name for part in names)

    bags = partial(studies.bags, wanted=wanted)
    with tempfile.TemporaryDirectory(prefix="elija-") as scratch, threadpool_limits(1):
        small = inputs.small(Path(scratch, "small"))
        large = inputs.large(Path(scratch, "large"), small)
        for group in (calls.commands, calls.python, bags, studies.studies, calls.services):
            for given in (small, large):
                for name, size, call in group(given):
                    if wanted(name):
                        cpu_s, started = _cpu_s(), time.perf_counter()
                        call()
                        yield Timing(name, size, time.perf_counter() - started, _cpu_s() - cpu_s)


def _cpu_s() -> float:
    own = psutil.Process()
    return float(sum(sum(each.cpu_times()[:4]) for each in (own, *own.children())))
