"""`elija learn`: the whole course, from discovery to naming."""

import argparse
from pathlib import Path

from elija.files.word_lists import read_words
from elija.graph.recording import announce
from elija.learning import learn
from elija.runs.folders import Folder
from elija.settings import parse_assignments, preset_names
from elija_caregiver.languages import shipped_codes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the run's folder; resumes if used")
    add("--preset", metavar="P", help=f"{', '.join(preset_names())}, or a YAML file")
    add("--words", type=Path, metavar="FILE", help="one word a line (default: some first words)")
    add(
        "--language",
        metavar="L",
        help=f"{', '.join(shipped_codes())}, or a YAML file (default: en)",
    )
    add("--voice", metavar="V", help="the caregiver's voice, such as f2 or en-us+m3")
    add("--seed", type=int, metavar="N", help="one seed gives one result (default: 0)")
    add(
        "--caregiver",
        metavar="WHO",
        help="simulated (the default), live, or a folder of recordings",
    )
    add("--set", action="append", default=[], metavar="NODE.KEY=VALUE", help="change a setting")
    add("--from", dest="origin", metavar="raised|DIR", help="start from that Elija's sounds")
    add("--repertoire", type=Path, metavar="DIR", help="start from another run's discovery")
    add("--graph", type=Path, metavar="FILE", help="other nodes than config/graph.yaml's")
    add("--bag", type=Path, metavar="BAG", help="record the lesson in this new folder")
    add("--in-process", action="store_true", help="run the same cores in one process, without ROS")


def run(args: argparse.Namespace) -> None:
    summary = learn(
        args.out,
        args.words and read_words(args.words),
        preset=args.preset,
        language=args.language,
        voice=args.voice,
        seed=args.seed,
        settings=parse_assignments(args.set),
        repertoire=args.repertoire,
        origin=args.origin,
        graph=args.graph,
        caregiver=args.caregiver,
        in_process=args.in_process,
        bag=args.bag,
    )
    minutes = max(round(summary.caregiver_seconds / 60), 1)
    print(
        f"The caregiver accepted {summary.words_accepted} of {summary.words_taught} words,"
        f" in {minutes} minute{'s' * (minutes > 1)} of her time."
    )
    if args.bag:
        announce(args.bag)
    print(f"Report: {Folder(args.out).report.resolve()}")
