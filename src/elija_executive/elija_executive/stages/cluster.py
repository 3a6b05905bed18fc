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
    """Keep only each category's exemplar, and give it the others' answers. If off, every action
    stays, and its answers are filed under the category.
    """


class Cluster(Step[ClusterSettings]):
    """A category is named by the id of its exemplar. No answer is lost."""

    Settings = ClusterSettings
    state = Stage.CLUSTER

    def run(self) -> None:
        if self.progress is not None:
            return
        self.report(0, 1)
        actions = {action.id: action for action in kept(self.agent, self.settings.shapes)}
        links = [
            link for _, link in sorted(self.agent.associations.items()) if link.action in actions
        ]
        by_answer = self.settings.by == "answer"
        members = [link.action for link in links] if by_answer else list(actions)
        exemplars: list[int] = []
        if members:
            clusters = self._clusters(list(actions.values()), links)
            exemplars = [members[at] for at in clusters.exemplars[clusters.labels]]
        exemplar_of = dict(zip(members, exemplars, strict=True))
        categories = exemplars if by_answer else [exemplar_of[link.action] for link in links]
        links = [replace(link, category=own) for link, own in zip(links, categories, strict=True)]
        dropped = []
        if self.settings.consolidate:
            links = [replace(link, action=link.category) for link in links]
            dropped = [
                replace(actions[own], kept=False) for own in sorted({*members} - {*exemplars})
            ]
        counts = {"members": len(members), "categories": len(set(exemplars))}
        self.commit(counts, actions=dropped, associations=links)
        self.report(1, 1)

    def _clusters(self, actions: Sequence[Action], links: Sequence[Association]) -> Clusters:
        agent, settings = self.agent, self.settings
        patterns, seed = [each.pattern for each in actions], int(self.random().integers(2**31))
        match settings.by:
            case "answer":
                answers = [sound for batch in agent.answers(links) for _, sound in batch]
                return agent.perception.cluster(answers, settings.count, seed)
            case "sound":
                sounds = [utterance.sound for utterance in agent.synth.render(patterns)]
                return agent.perception.cluster(sounds, settings.count, seed)
            case "motor":
                return k_means(_side_by_side([p.targets for p in patterns]), settings.count, seed)
            case "touch":
                places = [
                    utterance.touch.mean(axis=0) for utterance in agent.synth.render(patterns)
                ]
                return k_means(np.array(places), settings.count, seed)
            case "impressions":
                weights = dict(sorted(settings.measures.items()))
                scores = agent.reward.score(
                    patterns, Attention(sensitivity="sensitivity" in weights)
                )
                points = np.column_stack([measure(scores, name) * w for name, w in weights.items()])
                return spread(points, np.array([each.value for each in actions]), settings.count)


def _side_by_side(targets: Sequence[Floats]) -> Floats:
    """One row a pattern. A short pattern is taken to hold its last target."""
    longest = max(map(len, targets))
    return np.array([rows[np.arange(longest).clip(max=len(rows) - 1)].ravel() for rows in targets])
