"""Errors, as they travel between nodes."""

from __future__ import annotations

from typing import Any

from elija_msgs.msg import Outcome

from elija_core.errors import one_line
from elija_core.lesson import NotReadyError


class Restarted(RuntimeError):
    """A node has restarted. Nothing is wrong with the request, but its context is gone."""


def outcome_of(error: Exception) -> Any:
    """The ``Outcome`` that reports an error."""
    status = Outcome.BAD_REQUEST if isinstance(error, ValueError) else Outcome.FAILED
    status = Outcome.INTERRUPTED if isinstance(error, Restarted) else status
    status = Outcome.NOT_READY if isinstance(error, NotReadyError) else status
    return Outcome(status=status, detail=one_line(error))


def raise_for(outcome: Any, node: str) -> None:
    """Raise what an ``Outcome`` from a node reports, if it is an error."""
    if outcome.status == Outcome.BAD_REQUEST:
        raise ValueError(outcome.detail)
    if outcome.status == Outcome.NOT_READY:
        raise NotReadyError(outcome.detail)
    if outcome.status == Outcome.INTERRUPTED:
        raise Restarted(outcome.detail)
    if outcome.status != Outcome.OK:
        raise RuntimeError(f"{node}: {outcome.detail}")
