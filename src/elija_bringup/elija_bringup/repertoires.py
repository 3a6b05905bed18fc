"""Starting a run from what another found alone, so that one infant can meet many caregivers."""

from __future__ import annotations

from pathlib import Path

from elija_bringup.folders import Folder, Recipe
from elija_bringup.in_process import Cores
from elija_bringup.infant import Infant
from elija_bringup.recipes import differences, node_settings
from elija_executive.repertoire import found_alone


def inheriting(recipe: Recipe, source: Path) -> Recipe:
    """The recipe with the other run's steps of discovery in place of its own."""
    with Infant(source) as other:
        try:
            steps, _ = found_alone(other.record)
        except ValueError as error:
            raise ValueError(f"{source}: {error}") from error
    theirs, ours = (
        {"core": r.cores["synth"], **r.settings["synth"]} for r in (other.recipe, recipe)
    )
    for change in differences(theirs, ours, ".synth"):
        raise ValueError(f"the repertoire in {source} is of another voice: {change}")
    heir = recipe.model_copy(update={"repertoire": str(source.resolve())}, deep=True)
    course = heir.settings["executive"]["course"]
    for step in steps:
        if step not in course:
            raise ValueError(
                f"the repertoire in {source} is from the preset {other.recipe.preset!r},"
                f" whose step {step!r} is not in this course"
            )
        course[step] = other.recipe.settings["executive"]["course"][step]
    return heir


def inherit(folder: Folder, recipe: Recipe) -> None:
    """If the recipe names a repertoire and the memory is still empty, copy it there."""
    if recipe.repertoire:
        with Cores(recipe.cores, node_settings(recipe, folder)) as cores:
            memory = cores.build("memory")
            if not memory.recall().notes:
                with Infant(recipe.repertoire) as other:
                    memory.commit(found_alone(other.record)[1])
