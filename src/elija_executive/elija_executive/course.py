"""The course: which stages run, in what order, with what settings."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from elija_core.plugins import load_class
from elija_executive.step import Step, StepSettings

STAGES = {
    "discover": "elija_executive.stages.discover:Discover",
    "cluster": "elija_executive.stages.cluster:Cluster",
    "split": "elija_executive.stages.split:Split",
    "recombine": "elija_executive.stages.recombine:Recombine",
    "babble": "elija_executive.stages.babble:Babble",
    "imitate": "elija_executive.stages.imitate:Imitate",
    "explore": "elija_executive.stages.explore:Explore",
    "attune": "elija_executive.stages.attune:Attune",
    "intone": "elija_executive.stages.intone:Intone",
    "adapt": "elija_executive.stages.adapt:Adapt",
    "practise": "elija_executive.stages.practise:Practise",
    "overlap": "elija_executive.stages.overlap:Overlap",
    "name": "elija_executive.stages.name:Name",
}


def stage_class(name: object) -> type[Step[Any]]:
    """The `Step` that is named by a key of ``STAGES`` or as ``module:Class``, or a ValueError.

    >>> stage_class("practise").__name__
    'Practise'
    """
    if not isinstance(name, str) or (name not in STAGES and ":" not in name):
        raise ValueError(f"unknown stage {name!r}; use {', '.join(STAGES)} or module:Class")
    found = load_class(STAGES.get(name, name))
    if not (isinstance(found, type) and issubclass(found, Step)):
        raise ValueError(f"{name!r} is not a subclass of Step")
    return found


def _as_its_stage_wants(step: Any) -> Any:
    if not isinstance(step, dict):
        return step
    return stage_class(step.get("stage")).Settings.model_validate(step)


Course = dict[
    str, Annotated[SerializeAsAny[StepSettings] | None, BeforeValidator(_as_its_stage_wants)]
]
"""Named steps, in order. One that is set to null is left out."""
