"""What she usually says in answer to each unit, and how surely."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elija_core.sound import Floats, Ints
from elija_executive.units.frames import Speech

_NATS_OF_EFFORT = 0.25


@dataclass(frozen=True, eq=False)
class Prototypes:
    """One entry for each unit in each place where it has been answered."""

    projection: Floats
    """(row, features): keeps what tells her answers apart, and evens out what doesn't."""
    quiet: Floats
    """(features,)"""
    units: Ints
    places: Ints
    means: Floats
    """(entries, phases, features)"""
    confirmed: Floats
    """The evidence that the unit draws this answer from her, counted in answers."""
    refuted: Floats
    efforts: Floats

    @property
    def strengths(self) -> Floats:
        """The chance of that answer."""
        return np.asarray(_posterior(self.confirmed, self.refuted), np.float32)

    @property
    def misgivings(self) -> Floats:
        """What speaks against each, in nats: unsure answers, here and elsewhere, and effort.

        Of two units that she answers alike, the plainer is the likelier to be right for others.
        """
        kin = np.unique(self.units, return_inverse=True)[1]
        confirmed, refuted = np.bincount(kin, self.confirmed), np.bincount(kin, self.refuted)
        anywhere = _posterior(confirmed, refuted)[kin]
        return np.asarray(_NATS_OF_EFFORT * self.efforts - np.log(self.strengths * anywhere) / 2)

    def after(self, verdicts: Iterable[tuple[int, float, float]]) -> Prototypes:
        """With more evidence for and against some units, in all their places."""
        confirmed, refuted = self.confirmed.copy(), self.refuted.copy()
        for unit, yes, no in verdicts:
            confirmed[self.units == unit] += yes
            refuted[self.units == unit] += no
        return replace(self, confirmed=confirmed, refuted=refuted)

    def only(self, units: Sequence[int]) -> Prototypes:
        entries = np.isin(self.units, units)
        by_entry = (f.name for f in fields(self) if f.name not in ("projection", "quiet"))
        return replace(self, **{name: getattr(self, name)[entries] for name in by_entry})

    def features(self, speech: Speech) -> Floats:
        return speech.rows() @ self.projection

    def as_note(self) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name).astype(float).round(4).tolist()
            for field in fields(self)
        }

    @classmethod
    def from_note(cls, note: dict[str, Any]) -> Prototypes:
        arrays: dict[str, Any] = {
            name: np.array(values, np.int32 if name in ("units", "places") else np.float32)
            for name, values in note.items()
        }
        return cls(**arrays)


def _posterior(confirmed: NDArray[Any], refuted: NDArray[Any]) -> NDArray[Any]:
    """The mean of the beta posterior, from a uniform prior."""
    return np.asarray((confirmed + 1) / (confirmed + refuted + 2))
