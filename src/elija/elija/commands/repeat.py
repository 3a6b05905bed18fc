"""`elija repeat`: a recording, in Elija's own voice."""

import argparse
from pathlib import Path

from elija.commands.output import write_output
from elija.infant import MAX_REPEAT_S, Infant
from elija_core.audio_files import read_sound


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recording", type=Path, metavar="IN.wav", help=f"speech, up to {MAX_REPEAT_S} s")
    add("--memory", type=Path, metavar="DIR", help="a run's folder (default: the raised Elija)")
    add("--front-end", metavar="NAME", help="hear through another, such as the borrowed wav2vec2")
    add("-o", "--output", type=Path, required=True, metavar="OUT.wav", help="the file to write")


def run(args: argparse.Namespace) -> None:
    sound = read_sound(args.recording, max_seconds=MAX_REPEAT_S)
    with Infant(args.memory, front_end=args.front_end) as infant:
        write_output(args.output, infant.repeat(sound), [args.recording, *infant.folder.files()])
