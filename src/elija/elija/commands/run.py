"""`elija run`: the live graph on a robot, whose own nodes supply sound, a face and objects."""

import argparse
from pathlib import Path

from elija.files.word_lists import read_words
from elija.graph.domains import shared_domain
from elija.graph.recording import announce
from elija.learning import learn
from elija.runs.folders import Folder
from elija.runs.teachers import Person
from elija.settings import merged, parse_assignments, preset_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--memory", "--out", type=Path, required=True, metavar="DIR", help="a run, or a new folder")
    add("--preset", metavar="P", help=f"for a new folder: {', '.join(preset_names())}, or a file")
    add("--words", type=Path, metavar="FILE", help="words to offer when no object is in view")
    add("--language", metavar="L", help="the default word list's language: a code or a file")
    add("--from", dest="origin", metavar="raised|DIR", help="start from that Elija's sounds")
    add("--repertoire", type=Path, metavar="DIR", help="start from another run's discovery")
    add("--sound-card", action="store_true", help="start Elija's own audio node too")
    add(
        "--detector",
        nargs="?",
        const="",
        metavar="PICTURES",
        help="start DETR too, on the topic `image` or on a folder of pictures",
    )
    add("--namespace", default="elija", help="the graph's ROS 2 namespace (default: elija)")
    add("--network", action="store_true", help="let other machines join, and hear the microphone")
    add("--set", action="append", default=[], metavar="NODE.KEY=VALUE", help="change a setting")
    add("--bag", type=Path, metavar="BAG", help="record the lesson in this new folder")
    add("--graph", type=Path, metavar="FILE", help="other nodes, remappings or a joint map")


def run(args: argparse.Namespace) -> None:
    wanted = {"live": args.sound_card, "eyes": args.detector is not None}
    person = Person(
        args.graph,
        "robot",
        [setup for setup, chosen in wanted.items() if chosen],
        namespace=args.namespace,
        domain=shared_domain() or 0,
        network=args.network,
    )
    pictures = {"detector": {"pictures": args.detector}} if args.detector else {}
    summary = learn(
        args.memory,
        args.words and read_words(args.words),
        preset=args.preset,
        language=args.language,
        settings=merged(pictures, parse_assignments(args.set)),
        repertoire=args.repertoire,
        origin=args.origin,
        graph=args.graph,
        caregiver=person,
        bag=args.bag,
    )
    print(f"Elija has {summary.words_accepted} accepted words.")
    if args.bag:
        announce(args.bag)
    print(f"Report: {Folder(args.memory).report.resolve()}")
