"""`elija repeat`: a recording, in Elija's own voice."""

import argparse
from pathlib import Path

from elija_bringup.infant import MAX_REPEAT_S, Infant
from elija_core.audio_files import read_sound, write_sound


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recording", type=Path, metavar="IN.wav", help=f"speech, up to {MAX_REPEAT_S} s")
    add("--memory", type=Path, required=True, metavar="DIR", help="a folder from `elija learn`")
    add("-o", "--output", type=Path, required=True, metavar="OUT.wav", help="the file to write")


def run(args: argparse.Namespace) -> None:
    sound = read_sound(args.recording, max_seconds=MAX_REPEAT_S)
    if args.output.exists() and args.output.samefile(args.recording):
        raise ValueError(f"{args.output} is the recording itself; give -o another file")
    with Infant(args.memory) as infant:
        write_sound(args.output, infant.repeat(sound))
