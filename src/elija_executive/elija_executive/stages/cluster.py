"""Consolidation: sort the repertoire into categories, and keep one action of each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from elija_core.hearing import Clusters
from elija_core.lesson import Stage
from elija_core.memory import Action, Association
from elija_core.reward import Attention
from elija_core.sound import Floats
from elija_executive.search.choosing import Weights, k_means, measure, spread
from elija_executive.shapes import Shape, kept
from elija_executive.step import Step, StepSettings
from elija_executive.syllabary import answers


class ClusterSettings(StepSettings):
    shapes: tuple[Shape, ...] | None = None
    """The shapes that are sorted together; by default, all."""
    count: int = Field(ge=1, le=100_000)
    """The most categories."""
    by: Literal["motor", "sound", "answer", "touch", "impressions"]
    """What must be alike: the targets (K-means), Elija's own sound or the caregiver's answer (DTW
    K-means), the places touched (K-means), or the weighted ``measures`` (the best, spread out)."""
    measures: Weights = Field({"brightness": 1, "contact": 1, "place": 1})
    """For ``impressions``, the weight of each measure."""
    consolidate: bool = True
    """Keep only each category's exemplar, and tie the others' answers to it. If off, every action
    stays, and its answers are filed under the category."""


class Cluster(Step[ClusterSettings]):
    """A category is named by the id of its exemplar. No answer is lost."""

    Settings = ClusterSettings
    state = Stage.CLUSTER

    def run(self) -> None:
        if self.progress is not None:
            return
        self.report(0, 1)
        actions = {action.id: action for action in kept(self.mind, self.settings.shapes)}
        ties = [tie for _, tie in sorted(self.mind.associations.items()) if tie.action in actions]
        by_answer = self.settings.by == "answer"
        members = [tie.action for tie in ties] if by_answer else list(actions)
        exemplars: list[int] = []
        if members:
            clusters = self._clusters(list(actions.values()), ties)
            exemplars = [members[at] for at in clusters.exemplars[clusters.labels]]
        exemplar_of = dict(zip(members, exemplars, strict=True))
        categories = exemplars if by_answer else [exemplar_of[tie.action] for tie in ties]
        ties = [replace(tie, category=own) for tie, own in zip(ties, categories, strict=True)]
        dropped = []
        if self.settings.consolidate:
            ties = [replace(tie, action=tie.category) for tie in ties]
            dropped = [
                replace(actions[own], kept=False) for own in sorted({*members} - {*exemplars})
            ]
        counts = {"members": len(members), "categories": len(set(exemplars))}
        self.commit(counts, actions=dropped, associations=ties)
        self.report(1, 1)

    def _clusters(self, actions: Sequence[Action], ties: Sequence[Association]) -> Clusters:
        mind, settings = self.mind, self.settings
        patterns, seed = [each.pattern for each in actions], int(self.random().integers(2**31))
        match settings.by:
            case "answer":
                hers = [sound for batch in answers(mind, ties) for sound in batch]
                return mind.perception.cluster(hers, settings.count, seed)
            case "sound":
                sounds = [utterance.sound for utterance in mind.synth.render(patterns)]
                return mind.perception.cluster(sounds, settings.count, seed)
            case "motor":
                return k_means(_side_by_side([p.targets for p in patterns]), settings.count, seed)
            case "touch":
                places = [utterance.touch.mean(axis=0) for utterance in mind.synth.render(patterns)]
                return k_means(np.array(places), settings.count, seed)
            case "impressions":
                weights = dict(sorted(settings.measures.items()))
                scores = mind.reward.score(
                    patterns, Attention(sensitivity="sensitivity" in weights)
                )
                points = np.column_stack([measure(scores, name) * w for name, w in weights.items()])
                return spread(points, np.array([each.value for each in actions]), settings.count)


def _side_by_side(targets: Sequence[Floats]) -> Floats:
    """One row a pattern. A short pattern is taken to hold its last target."""
    longest = max(map(len, targets))
    return np.array([rows[np.arange(longest).clip(max=len(rows) - 1)].ravel() for rows in targets])
