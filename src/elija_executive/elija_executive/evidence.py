"""Evidence for and against an association or a unit, and the beta posterior that it gives."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, TypeVar

from numpy.typing import NDArray

from elija_core.lesson import Signal
from elija_core.memory import Association, Unit

Counts = TypeVar("Counts", float, NDArray[Any])
Record = TypeVar("Record", Association, Unit)


def posterior_mean(successes: Counts, trials: Counts) -> Counts:
    """The mean of a chance's beta posterior, from a uniform prior (Laplace's rule of succession).

        p = (successes + 1) / (trials + 2)

    The counts may be fractions, or arrays of one shape. This is what "strength" means in Elija.

    >>> posterior_mean(0, 0), posterior_mean(6, 6)
    (0.5, 0.875)
    """
    mean: Counts = (successes + 1) / (trials + 2)
    return mean


def with_verdict(record: Record, verdict: Signal, blame: float) -> Record:
    """The record, after the caregiver's verdict on a try that used it.

    Acceptance is one success. One wrong part is enough for a rejection, so that counts as only
    ``blame`` of a failure. With no verdict, the record is unchanged.

    >>> with_verdict(Unit(action=7), Signal.REJECT, blame=0.25)
    Unit(action=7, confirmed=0.0, refuted=0.25)
    """
    if verdict == Signal.ACCEPT:
        return replace(record, confirmed=record.confirmed + 1)
    return record if verdict == Signal.NONE else replace(record, refuted=record.refuted + blame)
