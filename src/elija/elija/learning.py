"""Running the course in a folder, from checking what was asked to writing the results."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from elija.files.word_lists import distinct
from elija.graph.description import NodeSpec, read_graph
from elija.graph.recording import recorder
from elija.runs import in_process as local
from elija.runs.folders import Folder, NodeSettings, Recipe
from elija.runs.origins import origin_named
from elija.runs.outputs import write_outputs
from elija.runs.progress import progress_bars
from elija.runs.recipes import check_own_memory, check_same_run, choices, node_settings, plan
from elija.runs.repertoires import inherit, inheriting, sounds_for
from elija.runs.summary import Summary
from elija.runs.teachers import Teacher, teacher_named
from elija.settings import RAISED, merged
from elija_core.files import replace_file
from elija_core.lesson import State


def learn(
    out: Path | str,
    words: Sequence[str] | None = None,
    *,
    preset: str | None = None,
    language: str | None = None,
    voice: str | None = None,
    seed: int | None = None,
    settings: NodeSettings | None = None,
    repertoire: Path | str | None = None,
    origin: Path | str | None = None,
    graph: Path | str | None = None,
    caregiver: Path | str | Teacher | None = None,
    in_process: bool = False,
    bag: Path | str | None = None,
    progress: Callable[[State], None] | None = None,
) -> Summary:
    """Run or resume the course in the folder ``out``, as `elija learn` does.

    ``settings`` is laid over the preset, as in ``{"synth": {"scale": 0.7}}``. ``progress`` gets
    the executive's states, in place of the bars on stderr. Bad input raises ``ValueError`` or
    ``OSError`` before anything is written. ``caregiver`` is "simulated", "live" or a folder of
    recordings; a resumed run keeps its last one. ``bag`` is a new folder to record the lesson in.
    ``origin`` is the command's ``--from``: "raised", or the folder of a run.
    """
    started = time.monotonic()
    folder = Folder(Path(out))
    earlier = folder.earlier_recipe()
    overrides = merged(settings or {}, choices(language, voice, seed))
    teachers = earlier.caregivers if earlier else []
    teacher = caregiver or (teachers[-1] if teachers else "simulated")
    if not isinstance(teacher, Teacher):
        teacher = teacher_named(teacher, Path(graph) if graph else None, in_process)
    nodes, recipe = planned(
        folder, earlier, teacher, words, preset, overrides, repertoire, graph, origin
    )
    if bag and in_process:
        raise ValueError("a bag records the ROS 2 graph; leave out --in-process")
    if bag:
        nodes["recorder"] = recorder(Path(bag), graph, folder.path)

    def course(resolved: NodeSettings) -> None:
        if earlier and not progress:
            added = len(recipe.words) - len(earlier.words)
            more = f", adding {added} to its {len(earlier.words)} words" if added else ""
            print(f"Resuming the run in {folder.path}{more}.", file=sys.stderr)
        count = len(distinct(recipe.words))
        with nullcontext(progress) if progress else progress_bars(count) as report:
            teacher.teach(nodes, resolved, report, folder)

    return carry_out(folder, recipe, earlier, course, started)


def planned(
    folder: Folder,
    earlier: Recipe | None,
    teacher: Teacher,
    words: Sequence[str] | None,
    preset: str | None,
    overrides: NodeSettings,
    repertoire: Path | str | None,
    graph: Path | str | None,
    origin: Path | str | None = None,
) -> tuple[dict[str, NodeSpec], Recipe]:
    """The nodes and the recipe of a run, with all checked and nothing yet written."""
    if earlier and folder.memory.exists():
        with local.Cores(earlier.cores, node_settings(earlier, folder, read_only=True)) as cores:
            check_own_memory(folder, earlier, cores.build("memory").recall())
    nodes = read_graph(Path(graph) if graph else None)
    if earlier and not graph:
        nodes = {
            name: node.model_copy(update={"core": earlier.cores.get(name, node.core)})
            for name, node in nodes.items()
        }
    teachers = earlier.caregivers if earlier else []
    words, overrides = teacher.prepare(words, overrides)
    named = origin_named(origin) if origin else None

    def of_preset(name: str | None) -> Recipe:
        recipe = plan(nodes, name, overrides, words, earlier, named)
        if recipe.origin and not (earlier and folder.memory.exists()):
            sounds_for(recipe)
        return recipe

    if preset or earlier or origin:
        recipe = of_preset(preset)
    elif teacher.starts_raised and not repertoire:
        recipe = _raised_if_possible(of_preset, teacher.preset)
    else:
        recipe = of_preset(teacher.preset)
    recipe.caregivers = [*(name for name in teachers if name != teacher.name), teacher.name]
    if repertoire:
        recipe = inheriting(recipe, Path(repertoire))
    if earlier and folder.memory.exists():
        check_same_run(folder, earlier, recipe)
    check_cores(recipe)
    return nodes, recipe


def _raised_if_possible(of_preset: Callable[[str | None], Recipe], otherwise: str | None) -> Recipe:
    """With another tract, ear or course than it was raised with, Elija must start from birth."""
    try:
        return of_preset(RAISED)
    except ValueError as reason:
        recipe = of_preset(otherwise)
        print(f"Starting from birth, since the raised Elija won't do: {reason}.", file=sys.stderr)
        return recipe


def check_cores(recipe: Recipe) -> None:
    """Some faults, such as an unknown voice, show only when a core is built."""
    with local.Cores(recipe.cores, node_settings(recipe, Folder(Path()))) as cores:
        for node in ("synth", "perception", "caregiver"):
            if node in recipe.cores and (
                node != "caregiver" or recipe.caregivers[-1] == "simulated"
            ):
                cores.build(node)


def carry_out(
    folder: Folder,
    recipe: Recipe,
    earlier: Recipe | None,
    course: Callable[[NodeSettings], None],
    started: float,
) -> Summary:
    """Run the course in the folder, and write the results."""
    with begun(folder, recipe, earlier):
        course(node_settings(recipe, folder))
        return write_outputs(folder, started)


@contextmanager
def begun(folder: Folder, recipe: Recipe, earlier: Recipe | None) -> Iterator[None]:
    """Hold the folder, which must still hold ``earlier``, and record the recipe in it."""
    with folder.held():
        if folder.earlier_recipe() != earlier:
            raise ValueError(f"another run has just used {folder.path}")
        replace_file(folder.recipe, recipe.model_dump_json(indent=2).encode())
        inherit(folder, recipe)
        yield
