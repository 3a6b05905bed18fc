"""Running infants on Dask workers. A run that loses its worker resumes on another."""

# mypy: allow-untyped-calls

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import dask.config
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, WorkerPlugin, as_completed
from distributed.comm.addressing import get_address_host_port

from elija.runs.folders import Folder, Recipe
from elija.sweeps.infants import Measures, raise_infant

_LOOPBACK = "127.0.0.1"
_PATIENCE_S = 10
_GRACE_S = 0.8
_LOCAL_CONFIG: dict[str, Any] = {
    # Dask's eager trimming makes every large array a fresh set of page faults.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    # Each of Dask's processes would wake 50 times a second, to see whether it is late.
    "distributed.admin.tick.interval": "500ms",
    # No run waits behind another at a busy worker.
    "distributed.scheduler.worker-saturation": 1.0,
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


class _OwnCore(WorkerPlugin):
    """If every core is busy, the caregiver's voice would wait its turn on another worker's."""

    def __init__(self, cores: list[int]) -> None:
        self._cores = cores

    def setup(self, worker: Any) -> None:
        """The threads and processes that the worker goes on to start inherit this."""
        os.sched_setaffinity(0, {self._cores[worker.name]})


@contextmanager
def connected(scheduler: str | None, workers: int | None, runs: int) -> Iterator[Any]:
    """A client of that scheduler or, if there is none, of a new cluster on loopback."""
    if scheduler:
        try:
            get_address_host_port(scheduler)
        except (ValueError, NotImplementedError) as error:
            raise ValueError(f"--scheduler takes tcp://HOST:PORT, not {scheduler!r}") from error
        with Client(scheduler, timeout=_PATIENCE_S, set_as_default=False) as client:
            yield client
        return
    with (
        dask.config.set(_LOCAL_CONFIG),
        LocalCluster(
            n_workers=min(workers or CPU_COUNT, runs),
            threads_per_worker=1,
            host=_LOOPBACK,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
            memory_limit=None,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        try:
            if hasattr(os, "sched_getaffinity"):
                cores = sorted(os.sched_getaffinity(0))
                if len(cluster.workers) == len(cores):
                    client.register_plugin(_OwnCore(cores))
            yield client
        finally:
            cluster.sync(_dismiss, list(cluster.workers.values()))


async def _dismiss(nannies: Sequence[Any]) -> None:
    """Dask would wait seconds for a busy worker. A killed one loses no finished turn."""
    await asyncio.gather(
        *(each.close(timeout=_GRACE_S) for each in nannies), return_exceptions=True
    )


def raise_infants(
    client: Any, recipes: Mapping[Folder, Recipe], judge: bool
) -> Iterator[tuple[Folder, Measures | Exception]]:
    """Each run's measures or its error, as it ends."""
    folders = {
        client.submit(raise_infant, folder, recipe, judge, pure=False): folder
        for folder, recipe in recipes.items()
    }
    for future in as_completed(folders, loop=client.loop):
        if future.cancelled():
            raise OSError("the scheduler has gone; run the same command again to resume")
        yield folders.pop(future), future.exception() or future.result()
