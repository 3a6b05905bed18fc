"""Raises an Elija: `python -m tools.raising WORK --out FOLDER`. It resumes if stopped."""

from __future__ import annotations

import argparse
import json
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import chain, repeat
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from elija import Infant, learn
from elija.graph.description import read_graph
from elija.runs.folders import Folder
from elija.runs.recipes import plan
from elija.settings import RAISED
from elija_core.acoustics import AcousticModel
from elija_core.memory import Action, Change, Note, Unit
from elija_executive.units.priors import effort
from elija_memory.core import MemorySettings, SqliteMemory
from elija_synth.settings import SynthSettings
from tools.raising.babbling import babbled, replies, shares, units_to_try
from tools.raising.caregivers import everyone, first_caregiver
from tools.raising.corpus import Corpus
from tools.raising.relabelling import relabelled
from tools.raising.training import borrowed_model, first_model, own_model

_SEED = 1
_FIRST_STEPS, _STEPS, _BORROWED_STEPS = 3000, 8000, 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.raising", description=__doc__)
    add = parser.add_argument
    add("work", type=Path, help="a folder for the first lesson and for the answers")
    add("--out", type=Path, required=True, help="a new folder for the raised Elija")
    add("--voices", type=Path, help="a folder of Kokoro's voices, where the hub lacks them")
    add("--steps", type=int, default=_STEPS, help="of training")
    args = parser.parse_args()
    if args.out.exists():
        parser.exit(1, f"{args.out} exists; give another --out, or remove it\n")

    infancy, answers = args.work / "infancy", args.work / "answers"
    learn(
        infancy, preset=str(Path(__file__).with_name("infancy.yaml")), seed=_SEED, in_process=True
    )
    answers.mkdir(exist_ok=True)
    with Infant(infancy) as infant:
        space = infant.synth.motor_space()
        units = units_to_try(infant.record, space)
    caregivers = list(everyone(args.voices))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        heard = babbled(units, space, answers, pool)
        first = first_caregiver(len(heard))
        first_replies = replies(first, next(shares(heard, [first])), answers)
        each = pool.map(replies, caregivers, shares(heard, caregivers), repeat(answers))
        everything = list(chain.from_iterable(tqdm(each, "caregivers", len(caregivers))))
    babbles, shapes = [row for row, _ in heard], {unit.id: unit.shape for unit in units}
    efforts = {unit.id: effort(unit, space) for unit in units}
    corpus = Corpus(first_replies, babbles, shapes)
    rows = relabelled(first_model(corpus, _FIRST_STEPS), corpus.clean, babbles, efforts)
    corpus = Corpus(everything, rows, shapes)
    models = [own_model(corpus, args.steps), borrowed_model(corpus, _BORROWED_STEPS)]
    units = [unit for unit in units if unit.id in corpus.shapes]
    write(Folder(args.out), units, intoned(units, models, space.identity), space.identity)


def intoned(
    units: Sequence[Action], models: Sequence[AcousticModel], synthesiser: str
) -> list[AcousticModel]:
    """The models, each with the prosody that the step `intone` learns through the first."""
    with TemporaryDirectory() as work:
        before, after = Path(work, "before"), Path(work, "after")
        write(Folder(before), units, models, synthesiser)
        preset = str(Path(__file__).with_name("intoning.yaml"))
        learn(after, preset=preset, origin=before, seed=_SEED, in_process=True)
        with Infant(after) as infant:
            [prosody] = [model.prosody for model in infant.record.models if model.prosody.size]
    return [replace(model, prosody=prosody) for model in models]


def write(
    folder: Folder, units: Sequence[Action], models: Sequence[AcousticModel], synthesiser: str
) -> None:
    """A run's folder with no turns, and so with no one's audio."""
    folder.path.mkdir(parents=True)
    recipe = plan(read_graph(), RAISED, {}, None, None).model_copy(update={"words": []})
    recipe.settings["synth"]["edition"] = SynthSettings().edition
    folder.recipe.write_text(recipe.model_dump_json(indent=2) + "\n")
    known = Change(
        actions=tuple(replace(unit, parts=(unit.id,)) for unit in units),
        notes=(Note("synthesiser", json.dumps(synthesiser)),),
        units=tuple(Unit(unit.id) for unit in units),
        models=tuple(models),
    )
    with closing(SqliteMemory(MemorySettings(path=str(folder.memory)))) as memory:
        memory.commit(known)
    # Out of WAL mode, readers make no files beside it, wherever it is installed.
    with closing(sqlite3.connect(folder.memory)) as database:
        database.executescript("PRAGMA journal_mode = DELETE; VACUUM;")
    (folder.path / f".{folder.memory.name}.lock").unlink()


if __name__ == "__main__":
    main()
