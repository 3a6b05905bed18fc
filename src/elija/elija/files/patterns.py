"""Motor patterns as users write them: one posture on the command line, or a file of targets."""

from pathlib import Path
from typing import Any

import numpy as np

from elija.files.text import read_yaml
from elija.settings import unknown
from elija_core.motor import USUAL_BETA, MotorPattern
from elija_synth.parameters import PAPER_PARAMETERS, motor_space

_SPACE = motor_space("", extended=True)
_KEYS = ("targets", "durations_s", "betas")


def parse_posture(text: str) -> list[float]:
    """The values in ``"0,0.5,..."``: the papers' ten, or all fifteen."""
    return _target(text.strip("[] ,").replace(",", " ").split(), "--params")


def read_pattern(path: Path) -> MotorPattern:
    """A YAML or JSON file with a `MotorPattern`'s fields. A target may name what is not at rest."""
    document = read_yaml(path)
    for key in document.keys() - _KEYS:
        raise ValueError(f"{path}: {unknown('key', key, _KEYS)}")
    rows = document.get("targets")
    if not isinstance(rows, list) or not rows:
        raise ValueError(f"{path}: 'targets' should list at least one target")
    targets = [_target(row, f"{path}, target {index}") for index, row in enumerate(rows)]
    if len(set(map(len, targets))) > 1:
        raise ValueError(f"{path}: targets of ten values can't be mixed with other kinds")
    if "durations_s" not in document:
        raise ValueError(f"{path}: 'durations_s' is missing")
    durations_s = _one_each(document["durations_s"], len(rows), f"{path}, durations_s")
    betas = _one_each(document.get("betas", USUAL_BETA), len(rows), f"{path}, betas")
    return MotorPattern.of(targets, durations_s, betas)


def _target(row: Any, where: str) -> list[float]:
    if isinstance(row, dict):
        for name in row.keys() - _SPACE.names:
            raise ValueError(f"{where}: {unknown('parameter', name, _SPACE.names)}")
        row = [row.get(name, rest) for name, rest in zip(_SPACE.names, _SPACE.rest, strict=True)]
    count = len(row) if isinstance(row, list) else 1
    if count not in (PAPER_PARAMETERS, len(_SPACE.names)):
        raise ValueError(
            f"{where}: expected {PAPER_PARAMETERS} or {len(_SPACE.names)} values"
            f" with commas between them, and got {count}"
        )
    return [parse_number(value, where) for value in row]


def _one_each(values: Any, targets: int, where: str) -> list[float]:
    if not isinstance(values, list):
        values = [values] * targets
    if len(values) != targets:
        raise ValueError(f"{where}: expected one value or {targets}, and got {len(values)}")
    return [parse_number(value, where) for value in values]


def parse_number(value: Any, where: str) -> float:
    try:
        number = float(str(value).replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise ValueError(f"{where}: {value!r:.40} is not a number") from None
    if not abs(number) <= float(np.finfo(np.float32).max):
        raise ValueError(f"{where}: {number:g} is out of range")
    return number
