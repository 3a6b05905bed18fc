"""Starting a run from what another Elija knows, so that one infant can meet many caregivers."""

from __future__ import annotations

from pathlib import Path

from elija.infant import Infant
from elija.runs.folders import Recipe
from elija.runs.origins import folder_of
from elija.runs.recipes import differences, keep_edition
from elija_core.memory import Change
from elija_executive.repertoire import found_alone, known_of_sounds


def inheriting(recipe: Recipe, source: Path) -> Recipe:
    """The recipe with the other run's steps of discovery in place of its own."""
    if recipe.origin:
        raise ValueError("a run starts from a repertoire or --from another Elija, not from both")
    with Infant(source) as other:
        try:
            steps, _ = found_alone(other.record)
        except ValueError as error:
            raise ValueError(f"{source}: {error}") from error
    heir = recipe.model_copy(update={"repertoire": str(source.resolve())}, deep=True)
    keep_edition(heir.settings, other.recipe)
    _check_same_voice(other.recipe, heir, f"the repertoire in {source}")
    course = heir.settings["executive"]["course"]
    for step in steps:
        if step not in course:
            raise ValueError(
                f"the repertoire in {source} is from the preset {other.recipe.preset!r},"
                f" whose step {step!r} is not in this course"
            )
        course[step] = other.recipe.settings["executive"]["course"][step]
    return heir


def sounds_for(recipe: Recipe) -> Change:
    """What the recipe's origin knows of sounds, or ``ValueError`` if this run can't use it."""
    assert recipe.origin
    with Infant(folder_of(recipe.origin)) as other:
        _check_same_voice(other.recipe, recipe, f"the Elija {recipe.origin!r}")
        try:
            known = known_of_sounds(other.record)
        except ValueError as error:
            raise ValueError(f"{recipe.origin}: {error}") from error
    front_ends = [model.front_end for model in known.models]
    front_end = recipe.settings["perception"].get("front_end", front_ends[0])
    stages = [step["stage"] for step in recipe.settings["executive"]["course"].values() if step]
    if front_end not in front_ends and stages[:1] == ["practise"]:
        raise ValueError(
            f"the Elija {recipe.origin!r} has heard nothing through the front end {front_end!r},"
            f" only through {' and '.join(front_ends)}; let it babble first, with --preset"
            " raised-babbling"
        )
    return known


def inheritance(recipe: Recipe) -> Change:
    """What a new memory starts with: that of the recipe's repertoire or origin, if it has one."""
    if recipe.repertoire:
        with Infant(recipe.repertoire) as other:
            return found_alone(other.record)[1]
    return sounds_for(recipe) if recipe.origin else Change()


def _check_same_voice(source: Recipe, heir: Recipe, what: str) -> None:
    theirs, ours = ({"core": r.cores["synth"], **r.settings["synth"]} for r in (source, heir))
    for change in differences(theirs, ours, ".synth"):
        raise ValueError(f"{what} is of another voice: {change}")
