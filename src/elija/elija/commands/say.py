"""`elija say`: a word that Elija has learnt."""

import argparse
from pathlib import Path

from elija.commands.output import write_output
from elija.infant import Infant


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("word", nargs="+", metavar="WORD", help="an entry of the word list")
    add("--memory", type=Path, required=True, metavar="DIR", help="a folder from `elija learn`")
    add("-o", "--output", type=Path, required=True, metavar="F.wav", help="the file to write")


def run(args: argparse.Namespace) -> None:
    with Infant(args.memory) as infant:
        write_output(args.output, infant.say(" ".join(args.word)), infant.folder.files())
