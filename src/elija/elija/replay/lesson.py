"""Running a recorded lesson again, with the nodes that it had or with others."""

from __future__ import annotations

import json
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from elija.files.text import read_yaml
from elija.files.word_lists import distinct, tidy
from elija.graph.description import NodeSpec, read_graph, with_cores
from elija.runs import in_process as local
from elija.runs.approval import approve_own, check_approved
from elija.runs.folders import Folder, NodeSettings, Recipe
from elija.runs.outputs import write_outputs
from elija.runs.progress import progress_bars
from elija.runs.recipes import differences, node_settings, plan, recipe_note
from elija.settings import merged
from elija_bags.lesson import Lesson
from elija_bags.player import OUTCOME, Outcome
from elija_bags.storage import claimed
from elija_core.files import PRIVATE_FOLDER
from elija_core.lesson import Signal, Stage, object_id_of
from elija_core.memory import Change
from elija_executive.course import stage_class

AS_RECORDED = "as-recorded"
"""Where a replay with other nodes keeps the one with the same nodes."""
_MAY_CHANGE = ("perception", "executive")


@dataclass(frozen=True)
class Cast:
    """The nodes of a run, and their settings."""

    nodes: Mapping[str, NodeSpec]
    recipe: Recipe
    changes: list[str]
    """How they differ from those of the run that they are laid over."""


def cast(earlier: Recipe | None, graph: Path | None, overrides: NodeSettings) -> Cast:
    """An earlier run's nodes or else the usual ones, with a graph file and settings laid over."""
    usual, nodes = read_graph(), read_graph(graph)
    if earlier:
        given = [overrides, [node.core for node in nodes.values()]]
        check_approved(earlier, "that recording's run.json", given)
        kept = {
            n: c for n, c in earlier.cores.items() if n in usual and not _names_a_core(graph, n)
        }
        nodes = with_cores(nodes, kept)
    own = {n: node.parameters for n, node in nodes.items() if node.core and graph}
    recipe = plan(nodes, None, merged(own, overrides), None, earlier)
    if not earlier:
        return Cast(nodes, recipe, [])
    recipe.caregivers = earlier.caregivers
    before = _as_it_was(earlier).recipe
    changes = []
    for name in usual:
        old, new = (
            {"executable": specs[name].executable, "core": r.cores[name], **r.settings[name]}
            for specs, r in ((usual, before), (nodes, recipe))
        )
        changed = list(differences(old, new, f".{name}"))
        if changed and name not in _MAY_CHANGE:
            raise ValueError(f"a replay can change only perception and the executive: {changed[0]}")
        changes += changed[:1] if old["core"] != new["core"] else changed
    return Cast(nodes, recipe, changes)


def _as_it_was(earlier: Recipe) -> Cast:
    nodes = with_cores(read_graph(), earlier.cores)
    recipe = plan(nodes, None, {}, None, earlier)
    return Cast(nodes, recipe.model_copy(update={"caregivers": earlier.caregivers}), [])


def replay(lesson: Lesson, start: Folder, new: Cast, out: Folder, in_process: bool) -> Outcome:
    """Go on from the run in ``start``, in a copy at ``out``.

    Only the babbles that were said have answers, and which those were depended on the old nodes.
    So other nodes take over where babbling ends, with all the answers in the memory.
    """
    started = time.monotonic()
    old = _as_it_was(start.read_recipe())
    lesson.save()
    with out.held():
        _copy_run(start, out, new.recipe, lesson)
        if new.changes:
            _play(lesson, old, out, in_process=True, only_babbling=True)
            _copy_run(out, same := Folder(out.path / AS_RECORDED), old.recipe, lesson)
            _play(lesson, old, same, in_process=True)
            write_outputs(same, started)
            _forget_old_nodes(new, out)
        outcome = _play(lesson, new, out, in_process)
        write_outputs(out, started)
    return outcome


def words_shown(recipe: Recipe | None, lesson: Lesson) -> list[str]:
    """The word list, and the detected objects that the caregiver named."""
    gestures = (take.gesture for take in lesson.takes if take.gesture)
    shown = {gesture.object_id for gesture in gestures if gesture.signal == Signal.SHOW}
    words = [*(recipe.words if recipe else ())]
    words += [label for label in lesson.objects if object_id_of(label) in shown]
    return tidy(words) if words else []


def _names_a_core(graph: Path | None, node: str) -> bool:
    return graph is not None and "core" in (read_yaml(graph).get("nodes", {}).get(node) or {})


def _copy_run(source: Folder, target: Folder, recipe: Recipe, lesson: Lesson) -> None:
    target.path.mkdir(PRIVATE_FOLDER, exist_ok=True)
    shutil.copyfile(source.memory, claimed(target.memory))
    approve_own(recipe)
    target.write_recipe(recipe.model_copy(update={"words": words_shown(recipe, lesson)}))


def _play(
    lesson: Lesson, who: Cast, folder: Folder, in_process: bool, only_babbling: bool = False
) -> Outcome:
    settings = node_settings(who.recipe, folder)
    executive = settings["executive"]
    if only_babbling:
        executive = executive | {"course": _to_the_last_babble(executive["course"])}
    played = {"lesson": str(lesson.folder)}
    settings |= {
        "caregiver": played,
        "executive": played
        | {"executive": who.recipe.cores["executive"], "settings": json.dumps(executive)},
    }
    cores = {"caregiver": "elija_bags.player:Player", "executive": "elija_bags.player:Replaying"}
    nodes = dict(who.nodes)
    for name, core in cores.items():
        nodes[name] = nodes[name].model_copy(update={"core": core, "parameters": {}})
    learn = local.learn
    if not in_process:
        from elija.graph.learning import learn
    with progress_bars(len(distinct(who.recipe.words))) as report:
        learn(nodes, settings, report)
    return Outcome.model_validate_json((lesson.folder / OUTCOME).read_bytes())


def _to_the_last_babble(course: Mapping[str, Any]) -> dict[str, Any]:
    steps = [(name, step) for name, step in course.items() if step]
    stages = [stage_class(step["stage"]).state for _, step in steps]
    before_words = list(takewhile(lambda stage: stage != Stage.LEARN_WORDS, stages))
    last = max((at for at, stage in enumerate(before_words) if stage == Stage.BABBLE), default=-1)
    return dict(steps[: last + 1])


def _forget_old_nodes(new: Cast, folder: Folder) -> None:
    """Note the new settings and, if the ear is new, erase the model that the old one fitted."""
    new_ear = any(change.startswith("perception.") for change in new.changes)
    with local.Cores(new.recipe.cores, node_settings(new.recipe, folder)) as cores:
        memory = cores.build("memory")
        # One that it inherited can't be fitted again, since those answers are not in this run.
        models = memory.recall().models if new_ear and not new.recipe.origin else ()
        memory.revert(Change(models=models), Change(notes=(recipe_note(new.recipe),)))
