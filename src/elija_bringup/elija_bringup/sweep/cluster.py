"""Running infants on Dask workers. A run that loses its worker resumes on another."""

# mypy: allow-untyped-calls

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import dask.config
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, as_completed

from elija_bringup.folders import Folder, Recipe
from elija_bringup.sweep.infants import Measures, raise_infant

_LOOPBACK = "127.0.0.1"
_LOCAL_CONFIG: dict[str, Any] = {
    # Dask's eager trimming makes every large array a fresh set of page faults.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


@contextmanager
def connected(scheduler: str | None, workers: int | None, runs: int) -> Iterator[Any]:
    """A client of that scheduler or, if there is none, of a new cluster on loopback."""
    with ExitStack() as stack:
        address: Any = scheduler
        if not scheduler:
            stack.enter_context(dask.config.set(_LOCAL_CONFIG))
            cluster = LocalCluster(
                n_workers=min(workers or CPU_COUNT, runs),
                threads_per_worker=1,
                host=_LOOPBACK,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
                memory_limit=None,
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(cluster)
        yield stack.enter_context(Client(address, set_as_default=False))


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
