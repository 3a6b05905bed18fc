"""`elija report`: a run's words, summary and report, made again from its memory."""

import argparse
from pathlib import Path

from elija.runs.outputs import write_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a folder from `elija learn`")
    add("--with-voices", action="store_true", help="put in the voices of the people who taught it")


def run(args: argparse.Namespace) -> None:
    print(f"Report: {write_report(args.folder, with_voices=args.with_voices).resolve()}")
