"""`elija export`: a bag's lesson as WAV files, TextGrids and a table."""

import argparse
import tempfile
from pathlib import Path

from elija.files.word_lists import distinct
from elija.graph.recording import warn_of_losses
from elija.replay.audio import heard_in
from elija.replay.lesson import cast, words_shown
from elija.runs.folders import Folder
from elija.settings import parse_assignments
from elija.sweeps.tables import csv_bytes
from elija_bags import export
from elija_bags.reading import Bag
from elija_bags.start import START
from elija_bags.storage import claimed
from elija_bags.unpacking import namespaces, unpack
from elija_core.files import PRIVATE_FOLDER, replace_file
from elija_core.lesson import object_id_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bag", type=Path, metavar="BAG", help="a bag's folder, or a .mcap or .db3 file")
    add("--out", type=Path, metavar="DIR", help="a new folder (default: the bag's name-export)")
    add("--topic", metavar="NAME", help="export just this audio topic")
    add("--set", action="append", default=[], metavar="NODE.KEY=VALUE", help="for a plain bag")


def run(args: argparse.Namespace) -> None:
    settings = parse_assignments(args.set)
    with Bag(args.bag) as bag, tempfile.TemporaryDirectory(prefix="elija-") as scratch:
        out, start = bag.unused_folder(args.out, "export"), Folder(bag.folder / START)
        if args.topic or not namespaces(bag):
            intake = settings.pop("intake", {})
            who = cast(None, None, settings)
            lesson = heard_in(bag, Path(scratch), args.topic, intake, who, local=True)
        elif settings:
            raise ValueError("a lesson is exported as it was heard; --set is for `elija replay`")
        else:
            lesson = unpack(bag, Path(scratch))
        warn_of_losses(bag, lesson.gaps)
        export.check_length(lesson)
        words = words_shown(start.read_recipe() if start.recipe.exists() else None, lesson)
        rows = export.turns(lesson, {object_id_of(word): word for word in distinct(words)})
        out.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        export.write_caregiver(lesson, rows, out / "caregiver.wav")
        if lesson.takes:
            export.write_elija(lesson, rows, out / "elija.wav")
    replace_file(claimed(out / "turns.csv"), table_bytes(rows))
    print(f"{len(rows)} turns: {out.resolve()}")


def table_bytes(rows: list[export.Row]) -> bytes:
    """Times keep four decimals, however long the lesson."""
    return csv_bytes(
        [{k: f"{v:.4f}" if isinstance(v, float) else v for k, v in row.items()} for row in rows]
    )
