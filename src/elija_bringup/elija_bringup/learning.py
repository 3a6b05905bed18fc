"""Running the course in a folder, from checking what was asked to writing the results."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from elija_bringup import in_process as local
from elija_bringup.folders import Folder, NodeSettings, replace_file
from elija_bringup.graph.description import read_graph
from elija_bringup.outputs import write_outputs
from elija_bringup.progress import progress_bars
from elija_bringup.recipes import check_same_run, node_settings, plan
from elija_bringup.settings import merged
from elija_bringup.summary import Summary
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
    graph: Path | str | None = None,
    in_process: bool = False,
    progress: Callable[[State], None] | None = None,
) -> Summary:
    """Run or resume the course in the folder ``out``, as `elija learn` does.

    ``settings`` is laid over the preset, as in ``{"synth": {"scale": 0.7}}``. ``progress`` gets
    the executive's states, in place of the bars on stderr. Bad input raises ``ValueError`` or
    ``OSError`` before anything is written.
    """
    started = time.monotonic()
    folder = Folder(Path(out))
    earlier = folder.earlier_recipe()
    overrides = merged(settings or {}, _choices(language, voice, seed))
    nodes = read_graph(Path(graph) if graph else None)
    if earlier and not graph:
        nodes = {
            name: node.model_copy(update={"core": earlier.cores.get(name, node.core)})
            for name, node in nodes.items()
        }
    recipe = plan(nodes, preset, overrides, words, earlier)
    if earlier:
        check_same_run(folder, earlier, recipe)
    if in_process:
        run_course = local.learn
    else:
        from elija_bringup.graph.learning import learn as run_course
    resolved = node_settings(recipe, folder)
    with local.Cores(recipe.cores, resolved) as cores:
        cores.build("caregiver")  # Only she can tell whether her voice and words will do.

    with folder.held(), ExitStack() as stack:
        if folder.earlier_recipe() != earlier:
            raise ValueError(f"another run has just used {folder.path}")
        replace_file(folder.recipe, recipe.model_dump_json(indent=2).encode())
        if earlier and not progress:
            added = len(recipe.words) - len(earlier.words)
            more = f", adding {added} to its {len(earlier.words)} words" if added else ""
            print(f"Resuming the run in {folder.path}{more}.", file=sys.stderr)
        run_course(nodes, resolved, progress or stack.enter_context(progress_bars()))
        stack.close()
        return write_outputs(folder, started)


def _choices(language: str | None, voice: str | None, seed: int | None) -> NodeSettings:
    chosen: NodeSettings = {
        "caregiver": {"language": language, "voice": voice, "seed": seed},
        "executive": {"seed": seed},
    }
    return {
        node: {key: value for key, value in values.items() if value is not None}
        for node, values in chosen.items()
    }
