"""The `elija` command. A command's module is imported only when it is called."""

import argparse
import atexit
import gc
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from elija_core.errors import one_line

COMMANDS = {
    "learn": "learn words from a caregiver, and write a report",
    "say": "say a word that Elija has learnt",
    "repeat": "hear a recording, and say it in Elija's own voice",
    "synth": "hold one posture of the vocal tract, or perform a motor pattern",
    "hear": "find the stretches of speech in a recording",
    "recognise": "label recordings, given examples",
    "evaluate": "have a blind judge pick each word from the list, and write it down",
    "report": "make a run's clips, summary and report again",
    "approve": "let runs and bags use a class that is not Elija's own",
    "sweep": "run many infants, and tabulate what they learn",
    "run": "run the live graph on a robot",
    "doctor": "check the microphone, the loudspeaker and the room",
    "record": "record a running graph as a ROS 2 bag",
    "replay": "feed the caregiver's side of a bag back through the graph",
    "export": "write a bag's lesson as WAV files, TextGrids and a table of turns",
    "check": "run the contract suite on a replacement node",
    "replicate": "set Elija beside the papers' figures and claims",
    "bench": "time Elija beside its peers",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. A failure is one line on stderr."""
    atexit.register(gc.freeze)  # Collecting large libraries' objects would delay the exit by 1 s.
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = _Parser(prog="elija", description="An infant that learns to pronounce words.")
    parser.add_argument("--version", action="version", version=_version(argv))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=summary)
            if argv[:1] == [name]:
                module = importlib.import_module(f"elija.commands.{name}")
                module.add_arguments(command)
                command.set_defaults(run=module.run)
        args = parser.parse_args(argv)
        args.run(args)
    except KeyboardInterrupt:
        print("elija: interrupted", file=sys.stderr)
        return 130
    except (ValueError, OSError, RuntimeError, ImportError, MemoryError) as error:
        print(f"elija: {one_line(error)}", file=sys.stderr)
        return 1
    return 0


def _version(argv: Sequence[str]) -> str:
    """Finding it takes longer than all the rest of `--help`, so it is found only if asked for."""
    if not argv or not argv[0].startswith("--v"):
        return ""
    from importlib.metadata import version

    return f"elija {version('elija')}"
