"""`elija say`: a word that Elija has learnt."""

import argparse
from pathlib import Path

from elija.infant import Infant
from elija_core.audio_files import write_sound


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("word", nargs="+", metavar="WORD", help="an entry of the word list")
    add("--memory", type=Path, required=True, metavar="DIR", help="a folder from `elija learn`")
    add("-o", "--output", type=Path, required=True, metavar="F.wav", help="the file to write")


def run(args: argparse.Namespace) -> None:
    with Infant(args.memory) as infant:
        write_sound(args.output, infant.say(" ".join(args.word)))
