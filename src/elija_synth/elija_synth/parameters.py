"""The motor parameters, and the checks on a pattern of them."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from elija_core.motor import MotorPattern, MotorSpace, Role

MAX_SECONDS = 30.0
MAX_BATCH_SECONDS = 20_000
MAX_TARGETS = 3000
MAX_BETA = 1000.0
PAPER_PARAMETERS = 10


class Parameter(IntEnum):
    """Each runs from -1 to 1. The first ten are the papers'."""

    JAW = 0
    DORSUM_POSITION = 1
    DORSUM_SHAPE = 2
    APEX = 3
    LIP_HEIGHT = 4
    LIP_PROTRUSION = 5
    LARYNX_HEIGHT = 6
    VOICING = 7
    PITCH = 8
    NASALITY = 9
    TIP = 10
    BACK = 11
    CURL = 12
    GROOVE = 13
    LATERAL = 14


_ROLES = {
    Parameter.VOICING: Role.VOICING,
    Parameter.PITCH: Role.PITCH,
    Parameter.NASALITY: Role.NASALITY,
}
_REST = (0, 0, 0, 0, 0, 0, 0, 0.5, 0, -1, -1, -1, -1, -1, -1)
_EFFORT = (2, 1, 1, 1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5)


def motor_space(identity: str, extended: bool) -> MotorSpace:
    """All 15 parameters if ``extended``, or else the papers' 10, under this ``identity``."""
    used = list(Parameter)[: None if extended else PAPER_PARAMETERS]
    return MotorSpace(
        identity=identity,
        names=tuple(parameter.name.lower() for parameter in used),
        roles=tuple(_ROLES.get(parameter, Role.ARTICULATOR) for parameter in used),
        rest=np.array(_REST[: len(used)], np.float32),
        effort=np.array(_EFFORT[: len(used)], np.float32),
    )


def check_patterns(patterns: Sequence[MotorPattern], names: Sequence[str]) -> None:
    """Raise a ValueError that names the first error, if there is one."""
    for index, pattern in enumerate(patterns):
        error = _shape_error(pattern, len(names))
        if error:
            raise ValueError(f"pattern {index}: {error}")
    if not patterns:
        return
    joined = MotorPattern.join(patterns)
    if joined.seconds > MAX_BATCH_SECONDS:
        raise ValueError(
            f"the batch lasts {joined.seconds:,.0f} s, and the limit is {MAX_BATCH_SECONDS:,} s"
        )
    if _value_error(joined, names):
        for index, pattern in enumerate(patterns):
            error = _value_error(pattern, names)
            if error:
                raise ValueError(f"pattern {index}, {error}")


def _shape_error(pattern: MotorPattern, parameters: int) -> str | None:
    shape = pattern.targets.shape
    if len(shape) != 2 or shape[1] != parameters:
        return f"targets have shape {shape}, expected {parameters} values for each target"
    if not 1 <= shape[0] <= MAX_TARGETS:
        return f"{shape[0]} targets, expected 1 to {MAX_TARGETS}"
    if not pattern.durations_s.shape == pattern.betas.shape == shape[:1]:
        return f"expected a duration and a beta for each of its {shape[0]} targets"
    if pattern.seconds > MAX_SECONDS:
        return f"lasts {pattern.seconds:g} s, and the limit is {MAX_SECONDS:g} s"
    return None


def _value_error(pattern: MotorPattern, names: Sequence[str]) -> str | None:
    targets, durations, betas = pattern.targets, pattern.durations_s, pattern.betas
    for row, column in np.argwhere(~(np.abs(targets) <= 1)):
        return f"target {row}: {names[column]} is {targets[row, column]:g}, expected -1 to 1"
    for row in np.flatnonzero(~(durations > 0)):
        return f"target {row}: duration is {durations[row]:g} s, expected more than 0"
    for row in np.flatnonzero(~((betas > 0) & (betas <= MAX_BETA))):
        return f"target {row}: beta is {betas[row]:g}, expected more than 0, up to {MAX_BETA:g}"
    return None
