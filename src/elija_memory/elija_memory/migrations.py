"""Bringing a memory of an earlier format, or a blank one, up to this one. Nothing is erased."""

from __future__ import annotations

import json
import sqlite3
from importlib.resources import files
from typing import Any

import numpy as np

from elija_core.acoustics import AcousticModel, Layer
from elija_core.memory import Change, Unit
from elija_memory import checksums, rows

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"Elja")

_EAR = "elija_perception.core:Ear"
_OFFSETS = np.array([-4, -2, 0, 2, 4], np.int32)


def migrate(database: sqlite3.Connection, version: int, in_place: bool) -> None:
    """In one transaction. Unless ``in_place``, the new tables are this connection's alone."""
    scripts = (f"format_{each}.sql" for each in range(version + 1, FORMAT_VERSION + 1))
    script = "".join(files("elija_memory").joinpath(name).read_text() for name in scripts)
    if in_place:
        script += f"PRAGMA application_id = {APPLICATION_ID};"
        script += f"PRAGMA user_version = {FORMAT_VERSION};"
    else:
        script = script.replace("CREATE TABLE", "CREATE TEMP TABLE")
    with database:
        database.executescript(f"BEGIN; {script}")
        if version == 1:
            notes = {key: json.loads(text) for key, text in database.execute("SELECT * FROM notes")}
            rows.store(database, rows.rows_of(_typed(notes)))
        if in_place:
            checksums.store_all(database)


def _typed(notes: dict[str, Any]) -> Change:
    """Format 1 kept the units, the verdicts on them and the acoustic model in notes."""
    evidence = {unit: np.zeros(2) for unit in notes.get("units", [])}
    for key, progress in notes.items():
        if key.startswith("step ") and isinstance(progress, dict) and "prototypes" in notes:
            for unit, *counts in progress.get("verdicts", ()):
                evidence[unit] += counts
    units = tuple(Unit(unit, *counts.tolist()) for unit, counts in evidence.items())
    return Change(units=units, models=(_model(notes),) if "prototypes" in notes else ())


def _model(notes: dict[str, Any]) -> AcousticModel:
    """It was fitted to cepstra of the ear's spectrogram, which only the default front end gives.

    So any other run's model gets a name that no front end has, and is fitted again to the answers.
    """
    recipe = notes.get("recipe", {})
    core = recipe.get("cores", {}).get("perception", _EAR)
    name = recipe.get("settings", {}).get("perception", {}).get("front_end", "default")
    old = {key: np.array(values, np.float32) for key, values in notes["prototypes"].items()}
    return AcousticModel(
        front_end=name if (core, name) == (_EAR, "default") else f"{name} in format 1",
        layers=(Layer(_OFFSETS, np.pad(old["projection"], ((0, 1), (0, 0)))),),
        silence=old["quiet"],
        units=old["units"].astype(np.int32),
        positions=old["places"].astype(np.int32),
        means=old["means"].reshape(-1, len(old["quiet"])),
        confirmed=old["confirmed"],
        refuted=old["refuted"],
    )
