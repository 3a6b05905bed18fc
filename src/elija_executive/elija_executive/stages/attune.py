"""Exploring from the plainest postures, to end with one unit for each sound that is said back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from elija_core.acoustics import NUCLEUS, AcousticModel, Fit, Position
from elija_core.memory import Action
from elija_core.motor import MotorPattern, MotorSpace, Role
from elija_core.reward import Attention, Impression
from elija_executive.stages.explore import Count, Explore, ExploreSettings
from elija_executive.units.babbles import Form
from elija_executive.units.categories import distinct, scatters
from elija_executive.units.priors import prior_costs, strengths
from elija_executive.units.relaxation import plainest
from elija_executive.units.selection import select_units
from elija_executive.units.syllables import GLIDE, ONSET, ONSET_S, diphthong, is_diphthong

_THINNED_BY = 0.5
_COMBINED_AT = (0.3, 0.6)
"""These and the last are shares of the step."""
_CLOSE_SHARE = 0.35
_OF_NUCLEI, _OF_CONSTRICTIONS, _OF_A_GLIDE = 0.15, 0.8, 1.7
_MOST_SCATTER = (1.5, 3.0, 3.5)
_LEAST_STRENGTH = (0.38, 0.27, 0.07)
"""Each is of a diphthong, another nucleus, and a margin."""
_STRENGTH_FOR_EFFORT = 0.12
"""The more that a margin needs, for each unit of its weighted effort."""
_FIRST_LEEWAY = 4.0


class AttuneSettings(ExploreSettings):
    babbles: int = Field(400, ge=1, le=20_000)
    """In each round."""
    forms: list[Form] = Field(["CVC", "CVCVC", "CV", "VCV", "CVC", "CVCV", "VC"], min_length=1)
    """The forms of its babbles, in turn. V is a nucleus, and C any other unit."""
    nuclei: tuple[Count, Count] = (70, 26)
    """How many monophthongs it starts with at most, and the most that it ends with."""
    margins: tuple[Count, Count] = (60, 60)
    """How many constrictions it starts with at most, and the most margins that it ends with."""


class Attune(Explore[AttuneSettings]):
    """It starts with monophthongs and constrictions, and makes glides and diphthongs of the former.

    So each round's babbles are spent on the units that still have something to teach.
    """

    Settings = AttuneSettings

    @staticmethod
    def freedom(unit: Action, space: MotorSpace) -> NDArray[np.bool_]:
        """The articulators of an open posture. A constriction sounds alike over a wide region."""
        is_open = unit.shape in (NUCLEUS, GLIDE)
        return np.asarray(np.equal(space.roles, Role.ARTICULATOR) & is_open)

    def first_margins(self, opens: Sequence[Action], others: Sequence[Action]) -> list[Action]:
        rest = MotorPattern.of(self.agent.space.rest, ONSET_S)
        onset = [replace(action, shape=ONSET, pattern=rest) for action in opens[:1]]
        return onset + plainest(others, self.agent)[: self.settings.margins[0]]

    def additions(self, round_: int, kept: Sequence[Action]) -> list[Action]:
        """Twice in the step, the closest monophthongs become glides, and the ends of diphthongs.

        The closest are those that Elija hears as quietest. The ends are the two corners of its
        timbre that have a low first formant: one with the tongue in front, and one with it back.
        """
        rounds = self.settings.rounds
        nuclei = [unit for unit in kept if unit.shape == NUCLEUS and not is_diphthong(unit)]
        if round_ + 1 not in (int(share * rounds) for share in _COMBINED_AT) or not nuclei:
            return []
        sensed = self.agent.reward.score([u.pattern for u in nuclei], Attention()).impressions
        tilt, bow = sensed[:, Impression.TIMBRE_1], sensed[:, Impression.TIMBRE_2]
        ends = dict.fromkeys([int(np.argmax(bow - tilt)), int(np.argmax(bow + tilt))])
        by_loudness = np.argsort(sensed[:, Impression.LOUDNESS], kind="stable").tolist()
        close = ends | dict.fromkeys(by_loudness[: round(_CLOSE_SHARE * len(nuclei))])
        new = [replace(nuclei[at], shape=GLIDE, parts=(nuclei[at].id,)) for at in close]
        others = [nuclei[at] for at in by_loudness if at not in close]
        new += [diphthong(start, nuclei[end]) for end in ends for start in others]
        known = {unit.parts for unit in kept}
        return [unit for unit in new if unit.parts not in known]

    def pruned(self, fit: Fit, round_: int) -> tuple[set[int], AcousticModel]:
        """One HMM for each thing that the caregiver says back, and the units that have any.

        A nucleus is judged as a whole, and a margin apart in each position. The bar rises against
        those whose answers scatter. Of any that are answered alike, the cheapest stays:

            cost = ln(scatter / sqrt(strength here * strength anywhere)) + w effort + moves

        w is 0.8 for a constriction and 0.15 for a nucleus. For a glide w effort is 1.7, which is
        more than for a plain closure. A diphthong has one move.
        """
        model, along = fit.model, (round_ + 1) / self.settings.rounds
        units = [self.agent.actions[unit] for unit in model.units.tolist()]
        shapes, moves = np.array([u.shape for u in units]), np.array(list(map(is_diphthong, units)))
        nuclear, efforts = shapes == NUCLEUS, self._inventory.efforts()
        groups = model.units * len(Position) + model.positions * ~nuclear
        scatter = scatters(fit)
        strength = strengths(model, groups)
        costs = np.log(scatter / np.sqrt(strength * strengths(model, model.units)))
        hard = np.where(nuclear, _OF_NUCLEI, _OF_CONSTRICTIONS) * [efforts[u.id] for u in units]
        hard[shapes == GLIDE] = _OF_A_GLIDE
        leeway = np.interp(along, (0.3, 0.8), (_FIRST_LEEWAY, 1))
        kinds = np.select([moves, nuclear], [0, 1], 2)
        barred = scatter > leeway * np.take(_MOST_SCATTER, kinds)
        least = np.take(_LEAST_STRENGTH, kinds) + _STRENGTH_FOR_EFFORT * ~nuclear * hard
        barred |= leeway * strength < least
        barred |= ~np.isin(model.units, self._within_counts(fit, efforts, along))
        chosen = distinct(model, groups, np.where(barred, np.inf, costs + hard + moves))
        unheard = {unit.id for unit in self._inventory.kept()} - set(model.units.tolist())
        model = model.where(chosen | (shapes == ONSET))
        return {*model.units.tolist(), *unheard}, model

    def _within_counts(self, fit: Fit, efforts: Mapping[int, float], along: float) -> list[int]:
        """As in `Explore`, but only a margin that was given up may be taken up again."""
        kept, (start, end) = self._inventory.kept(), self.settings.nuclei
        priors = prior_costs(fit.model, efforts)
        plain = [unit.id for unit in kept if unit.shape == NUCLEUS and not is_diphthong(unit)]
        count = round(start * (end / start) ** min(along / _THINNED_BY, 1))
        margins = [unit.id for unit in self._inventory.tried() if unit.shape != NUCLEUS]
        if along == 1:
            margins = select_units(fit, priors, margins, self.settings.margins[1])
        diphthongs = [unit.id for unit in kept if is_diphthong(unit)]
        return [*select_units(fit, priors, plain, count), *diphthongs, *margins]
