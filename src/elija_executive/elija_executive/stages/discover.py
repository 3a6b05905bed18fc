"""Discovery: alone, Elija searches for postures that reward it (Howard and Messum, 2011)."""

from __future__ import annotations

from collections import Counter
from dataclasses import astuple, dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from elija_core.lesson import Stage
from elija_core.memory import Action
from elija_core.motor import MotorPattern, Role
from elija_core.reward import Attention, Scores
from elija_core.sound import Floats
from elija_executive.search import Box, Search, search_class
from elija_executive.search.choosing import Ranges, inside, measure
from elija_executive.shapes import Letter, Seconds, kept
from elija_executive.step import Step, StepSettings

Level = Annotated[float, Field(ge=-1, le=1)] | Literal["rest", "free"]
"""Where the parameters of one role are held, unless they are free for the search to move."""
Levels = Annotated[
    tuple[Level, ...],
    Field(min_length=1),
    BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given]),
]


class DiscoverSettings(StepSettings):
    shape: Letter
    """The letter under which the finds are filed."""
    attention: Attention
    """The weight of each term of the reward."""
    search: str = "ascent"
    """ascent, quality_diversity, or a search of your own as module:Class."""
    options: dict[str, Any] = Field({}, validate_default=True)
    """The search's own settings."""
    rounds: int = Field(1, ge=1, le=100_000)
    """Each round is a fresh search. Diversity is measured from the finds of earlier rounds."""
    voicing: Levels = ("rest",)
    """Rounds take these in turn: a value from -1 (breath) to 1, rest, or free."""
    nasality: Levels = ("rest",)
    """Likewise, from -1 (shut) to 1."""
    pitch: Levels = ("rest",)
    """Likewise."""
    before: Letter | None = None
    """Search for a posture to put before a kept action of this shape; rounds take them in turn."""
    seconds: tuple[Seconds, Seconds] = (0.1, 0.1)
    """Each target of a find is held for a random time in this range."""
    trial_s: Seconds = 0.06
    """How long each target is held while it is being tried."""
    keep: Ranges = Field({})
    """A find is discarded unless each of these measures is within [least, most]."""
    steadiest: float = Field(1, gt=0, le=1)
    """At most this share of a round's finds is kept, the least sensitive first."""

    @field_validator("attention")
    @classmethod
    def _in_range(cls, attention: Attention) -> Attention:
        if not all(abs(weight) <= 10 for weight in astuple(attention)):
            raise ValueError("every weight must be from -10 to 10")
        return attention

    @field_validator("search")
    @classmethod
    def _exists(cls, name: str) -> str:
        search_class(name)
        return name

    @field_validator("options")
    @classmethod
    def _suit_the_search(cls, options: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        if "search" in info.data:
            search_class(info.data["search"]).Settings.model_validate(options)
        return options


@dataclass(frozen=True)
class _Round:
    """Turns a search's points into targets."""

    posture: Floats
    free: list[int]
    following: Action | None

    def targets(self, points: Floats) -> Floats:
        """(points, targets, parameters)."""
        if points.ndim != 2 or points.shape[1] != len(self.free):
            raise ValueError(f"a search gave shape {points.shape}, expected (n, {len(self.free)})")
        rows = [self.posture, *(self.following.pattern.targets if self.following else ())]
        targets = np.tile(np.array(rows, np.float32), (len(points), 1, 1))
        targets[:, 0, self.free] = points
        return targets


class Discover(Step[DiscoverSettings]):
    """Each round is one commit. Progress counts rounds, trials, and the finds left at each cut."""

    Settings = DiscoverSettings
    state = Stage.DISCOVER

    def run(self) -> None:
        settings, counts = self.settings, Counter[str](self.progress or {})
        shape = settings.shape + (settings.before or "")
        following = self._following()
        self._habituate([a for a in self.agent.actions.values() if a.shape == shape], replace=True)
        for index in range(counts["rounds"], settings.rounds):
            round_ = self._round(index, following[index % len(following)])
            points, trials = self._search(index, round_)
            targets = round_.targets(points)
            scores = self._score(targets, self._attention_with_sensitivity())
            fit = inside(scores, settings.keep)
            by_steadiness = fit[np.argsort(measure(scores, "sensitivity")[fit], kind="stable")]
            steady = set(by_steadiness[: int(np.ceil(settings.steadiest * len(points)))].tolist())
            actions = self._actions(index, round_, targets, scores.rewards, steady)
            counts.update(
                rounds=1, trials=trials, found=len(points), fit=len(fit), kept=len(steady)
            )
            self.commit(counts, actions=actions)
            self._habituate([action for action in actions if action.shape == shape], replace=False)
        self.report(100 * settings.rounds, 100 * settings.rounds)

    def _following(self) -> list[Action] | list[None]:
        if self.settings.before is None:
            return [None]
        actions = kept(self.agent, [self.settings.before])
        if not actions:
            raise ValueError(
                f"step {self.name!r} needs a kept {self.settings.before}; none is left"
            )
        return [actions[at] for at in self.random().permutation(len(actions))]

    def _round(self, index: int, following: Action | None) -> _Round:
        settings, space = self.settings, self.agent.space
        posture, free = space.rest.copy(), space.having(Role.ARTICULATOR)
        for role, levels in (
            (Role.VOICING, settings.voicing),
            (Role.NASALITY, settings.nasality),
            (Role.PITCH, settings.pitch),
        ):
            level = levels[index % len(levels)]
            if level == "free":
                free += space.having(role)
            elif level != "rest":
                posture[space.having(role)] = level
        return _Round(posture, free, following)

    def _search(self, index: int, round_: _Round) -> tuple[Floats, int]:
        """The finds, and how many points were tried."""
        rest = round_.posture[round_.free]
        kind = search_class(self.settings.search)
        search: Search = kind(
            kind.Settings.model_validate(self.settings.options),
            Box(-np.ones_like(rest), np.ones_like(rest), rest),
            int(self.random(1, index).integers(2**31)),
        )
        trials = 0
        while search.progress < 1:
            self.report(int(100 * (index + search.progress)), 100 * self.settings.rounds)
            scores = self._score(round_.targets(search.ask()), self.settings.attention)
            search.tell(scores.rewards, scores.impressions)
            trials += len(scores.rewards)
        return search.finds(), trials

    def _score(self, targets: Floats, attention: Attention) -> Scores:
        timing = MotorPattern.of(np.zeros(targets.shape[1:]), self.settings.trial_s)
        trials = [MotorPattern(rows, timing.durations_s, timing.betas) for rows in targets]
        return self.agent.reward.score(trials, attention)

    def _attention_with_sensitivity(self) -> Attention:
        """Sensitivity is measured only if it has a weight, so pruning by it lends it a tiny one."""
        settings = self.settings
        prunes = settings.steadiest < 1 or "sensitivity" in settings.keep
        if prunes and not settings.attention.sensitivity:
            return Attention(**vars(settings.attention) | {"sensitivity": 1e-9})
        return settings.attention

    def _actions(
        self, index: int, round_: _Round, targets: Floats, rewards: Floats, keep: set[int]
    ) -> list[Action]:
        """A posture that was found before another is kept only as a part of the two."""
        settings, after, first = self.settings, round_.following, self.agent.next_action
        shortest, longest = sorted(settings.seconds)
        seconds = self.random(2, index).uniform(shortest, longest, size=targets.shape[:2])
        actions: list[Action] = []
        for at, (rows, reward) in enumerate(zip(targets, rewards.tolist(), strict=True)):
            own, alone = first + len(actions), MotorPattern.of(rows[0], seconds[at, 0])
            actions.append(Action(own, settings.shape, alone, (), reward, at in keep and not after))
            if after:
                shape, both = settings.shape + after.shape, MotorPattern.of(rows, seconds[at])
                actions.append(Action(own + 1, shape, both, (own, after.id), reward, at in keep))
        return actions

    def _habituate(self, actions: list[Action], replace: bool) -> None:
        weights = self.settings.attention
        if weights.motor_diversity or weights.tactile_diversity or weights.sensory_diversity:
            trials = [
                MotorPattern.of(each.pattern.targets, self.settings.trial_s) for each in actions
            ]
            self.agent.reward.habituate(trials, replace)
