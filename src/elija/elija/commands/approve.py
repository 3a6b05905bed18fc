"""`elija approve`: let stored runs and bags use classes that are not Elija's own."""

import argparse

from elija.runs.approval import approve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="MODULE:CLASS", help="a class that you trust")


def run(args: argparse.Namespace) -> None:
    approve(*args.names)
