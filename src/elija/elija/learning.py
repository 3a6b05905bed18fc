"""Running the course in a folder, from checking what was asked to writing the results."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from elija.files.word_lists import distinct
from elija.graph.description import NodeSpec, read_graph, with_cores
from elija.graph.recording import recorder
from elija.runs import in_process as local
from elija.runs.approval import approve_own, check_approved
from elija.runs.caregiver_names import LIVE, SIMULATED, caregiver_named, name_of
from elija.runs.folders import Folder, NodeSettings, Recipe
from elija.runs.origins import origin_named
from elija.runs.outputs import check_clips_free, write_outputs
from elija.runs.progress import progress_bars
from elija.runs.recipes import (
    check_own_memory,
    check_same_run,
    choices,
    node_settings,
    plan,
    recipe_note,
)
from elija.runs.recorded_teacher import Recordings
from elija.runs.repertoires import inheritance, inheriting, sounds_for
from elija.runs.summary import Summary
from elija.runs.teachers import Person, Teacher
from elija.settings import RAISED, merged
from elija_core.lesson import State, object_id_of
from elija_core.memory import NO_ACTION, Change


def learn(
    out: Path | str,
    words: Sequence[str] | None = None,
    *,
    preset: str | None = None,
    language: Path | str | None = None,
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

    Parameters
    ----------
    words
        The words to teach; by default the language's first words. A resumed run adds them. An
        `Entry` among them gives the caregiver its pronunciation.
    preset, language, voice, seed
        A preset's name or file, a language's code or file, the caregiver's voice, and the seed.
    settings
        Laid over the preset, as in ``{"synth": {"scale": 0.7}}``.
    repertoire, origin
        A run whose discovery to start from; or the command's ``--from``: "raised", or a run.
    graph
        A file that swaps nodes.
    caregiver
        "simulated", "live" or a folder of recordings. A resumed run keeps its last one.
    in_process
        Run the same cores in this process, without ROS.
    bag
        A new folder to record the lesson in.
    progress
        Gets the executive's states, in place of the bars on stderr.

    Returns
    -------
    The run in figures. Bad input raises ``ValueError`` or ``OSError`` before anything is written.

    >>> learn("runs/first", ["mama"], preset="quick").words_accepted  # doctest: +SKIP
    """
    started = time.monotonic()
    folder = Folder(Path(out))
    earlier = folder.earlier_recipe()
    overrides = merged(settings or {}, choices(str(language) if language else None, voice, seed))
    teacher = caregiver or caregiver_named(earlier.caregivers[-1] if earlier else SIMULATED)
    if not isinstance(teacher, Teacher):
        teacher = _teacher_named(teacher, Path(graph) if graph else None, in_process)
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


def _teacher_named(name: str | Path, graph: Path | None, in_process: bool) -> Teacher:
    """The teacher that ``--caregiver`` names."""
    if name == LIVE and in_process:
        raise ValueError("a live caregiver needs the ROS 2 graph; leave out --in-process")
    if name == LIVE:
        return Person(graph)
    return Teacher(in_process) if name == SIMULATED else Recordings(Path(name), in_process)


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
    nodes, record = read_graph(Path(graph) if graph else None), Change()
    if earlier:
        check_approved(earlier, folder.recipe, [overrides, [node.core for node in nodes.values()]])
    if earlier and folder.memory.exists():
        with local.Cores(earlier.cores, node_settings(earlier, folder, read_only=True)) as cores:
            check_own_memory(folder, earlier, record := cores.build("memory").recall())
    if earlier and not graph:
        nodes = with_cores(nodes, earlier.cores)
    teachers = map(name_of, earlier.caregivers if earlier else [])
    words, overrides = teacher.prepare(words, overrides, folder)
    source = origin_named(origin) if origin else None

    def of_preset(name: str | None) -> Recipe:
        recipe = plan(nodes, name, overrides, words, earlier, source)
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
    tried = {word.object_id for word in record.words if word.action != NO_ACTION}
    check_clips_free(folder, [word for word in recipe.words if object_id_of(word) not in tried])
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
            if node in recipe.cores and (node != "caregiver" or recipe.caregivers[-1] == SIMULATED):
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
        approve_own(recipe)
        folder.write_recipe(recipe)
        _prepare_memory(folder, recipe)
        yield


def _prepare_memory(folder: Folder, recipe: Recipe) -> None:
    """Note the recipe in the memory, which if it is still empty gets its inheritance too."""
    with local.Cores(recipe.cores, node_settings(recipe, folder)) as cores:
        memory, note = cores.build("memory"), recipe_note(recipe)
        if note not in (notes := memory.recall().notes):
            start = Change() if notes else inheritance(recipe)
            memory.commit(replace(start, notes=(*start.notes, note)))
