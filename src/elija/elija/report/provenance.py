"""What a report, which gets shared, says of who taught a run and of how it was set up."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from elija.graph.description import read_graph
from elija.runs.caregiver_names import LIVE, SIMULATED
from elija.runs.folders import Recipe

_FOLDERS = re.compile(r"^(\w+:)?(?![\w-]+/[\w-]+$).*/(?=.)", re.DOTALL)
"""All but the last part of a path. A name on the model hub, such as openai/whisper, is no path."""


def only_simulated(recipe: Recipe) -> bool:
    """Whether no person's voice can be in the run. Another core might play recordings."""
    return _has_own_caregiver(recipe) and set(recipe.caregivers) == {SIMULATED}


def _has_own_caregiver(recipe: Recipe) -> bool:
    return recipe.cores.get("caregiver") == read_graph()["caregiver"].core


def caregivers(recipe: Recipe) -> str:
    """A phrase for all who have taught it, the latest last."""
    core = recipe.cores.get("caregiver", "")
    simulated = "a simulated caregiver" if _has_own_caregiver(recipe) else f"the caregiver {core}"
    kinds = {SIMULATED: simulated, LIVE: "a person in the room"}
    counts = Counter(kinds.get(name, "recordings") for name in recipe.caregivers)
    phrases = [kind if n == 1 else f"{n} sets of {kind}" for kind, n in counts.items()]
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def settings_shown(recipe: Recipe) -> dict[str, Any]:
    """Those of the simulated caregiver are left out, unless that caregiver taught."""
    absent = set() if SIMULATED in recipe.caregivers else {"caregiver"}
    return {node: without_paths(own) for node, own in recipe.settings.items() if node not in absent}


def without_paths(value: Any) -> Any:
    """Settings, with each path cut to its last part."""
    if isinstance(value, dict):
        return {key: without_paths(each) for key, each in value.items()}
    if isinstance(value, list):
        return [without_paths(each) for each in value]
    return _FOLDERS.sub(r"\1", value) if isinstance(value, str) else value
