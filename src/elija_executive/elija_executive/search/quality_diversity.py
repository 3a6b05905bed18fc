"""Quality-diversity search: the best point in each cell of a grid of behaviour descriptors."""

from __future__ import annotations

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator

from elija_core import settings as base
from elija_core.reward import Impression
from elija_core.sound import Floats
from elija_executive.search import Box

MOST_CELLS = 2_000_000


class QualityDiversitySettings(base.Settings):
    cells: dict[str, Annotated[int, Field(ge=2, le=200)]] = Field(
        {"place": 6, "brightness": 10}, min_length=1
    )
    """The grid: how many cells divide each named behaviour descriptor."""
    generations: int = Field(30, ge=1, le=100_000)
    """How many batches are tried. The first is drawn at random."""
    population: int = Field(128, ge=2, le=8192)
    """The points in each generation."""
    spread: float = Field(0.15, gt=0, le=2)
    """The standard deviation of the random step from a parent."""
    relax: float = Field(0.15, ge=0, le=1)
    """The chance that each coordinate goes back to rest."""
    leap: float = Field(0.06, ge=0, le=1)
    """The chance that each coordinate is drawn afresh."""

    @field_validator("cells")
    @classmethod
    def _known_and_few(cls, cells: dict[str, int]) -> dict[str, int]:
        known = [impression.name.lower() for impression in Impression]
        if unknown := sorted(set(cells) - set(known)):
            raise ValueError(f"unknown impression {unknown[0]!r}; use {', '.join(known)}")
        if (count := math.prod(cells.values())) > MOST_CELLS:
            raise ValueError(f"the grid has {count} cells; the most is {MOST_CELLS}")
        return cells


class QualityDiversity:
    """MAP-Elites (Mouret and Clune, 2015), by pyribs, with two mutations of our own.

    A child of the elites x and y comes from the Iso+LineDD operator (Vassiliades and Mouret, 2018):

        child = x + spread N(0, I) + 0.2 N(0, 1) (y - x)

    Each coordinate then goes back to rest with the chance ``relax``, which sheds movements that a
    sound does not need. It is drawn afresh with the chance ``leap``, which crosses ranges in which
    an articulator has no effect. Every filled cell is as likely a parent as any other, so a place
    that few random postures reach gets as much practice as a common one.
    """

    Settings = QualityDiversitySettings

    def __init__(self, settings: QualityDiversitySettings, box: Box, seed: int) -> None:
        # pyribs takes seconds to import, and checking a preset must not wait for it.
        from ribs.archives import GridArchive
        from ribs.emitters import IsoLineEmitter

        self._settings, self._box = settings, box
        self._random = np.random.default_rng(seed)
        self._generation = 0
        # Sorted, so that the result does not hang on the order of a YAML mapping.
        cells = sorted((Impression[name.upper()], n) for name, n in settings.cells.items())
        self._columns = [impression for impression, _ in cells]
        self._archive = GridArchive(
            solution_dim=len(box.rest),
            dims=[count for _, count in cells],
            ranges=[(0, 1)] * len(cells),
            seed=self._random.integers(2**31),
        )
        self._emitter = IsoLineEmitter(
            self._archive,
            iso_sigma=settings.spread,
            initial_solutions=np.where(self._chance(0.7), box.rest, self._anywhere()),
            lower_bounds=box.lower,
            upper_bounds=box.upper,
            batch_size=settings.population,
            seed=self._random.integers(2**31),
        )

    @property
    def progress(self) -> float:
        return self._generation / self._settings.generations

    def ask(self) -> Floats:
        points = np.where(self._chance(self._settings.relax), self._box.rest, self._emitter.ask())
        points = np.where(self._chance(self._settings.leap), self._anywhere(), points)
        self._asked = points.astype(np.float32)
        return self._asked

    def tell(self, rewards: Floats, descriptors: Floats) -> None:
        self._archive.add(self._asked, rewards, descriptors[:, self._columns])
        self._generation += 1

    def finds(self) -> Floats:
        return np.asarray(self._archive.data("solution"), np.float32)

    def _anywhere(self) -> NDArray[np.float64]:
        """A third of the coordinates lie on a bound, as articulators do that press or let go."""
        shares = self._random.uniform(-0.25, 1.25, (self._settings.population, len(self._box.rest)))
        return np.asarray(self._box.lower + shares.clip(0, 1) * (self._box.upper - self._box.lower))

    def _chance(self, chance: float) -> NDArray[np.bool_]:
        return self._random.random((self._settings.population, len(self._box.rest))) < chance
