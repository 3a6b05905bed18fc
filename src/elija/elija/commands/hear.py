"""`elija hear`: the stretches of speech in a recording."""

import argparse
import json
from pathlib import Path

from elija_core.audio_files import read_blocks
from elija_core.sound import MICROPHONE_RATE_HZ
from elija_perception.segmenter import segments_in
from elija_perception.settings import EarSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a recording of any length")
    parser.add_argument("--json", action="store_true", help="print JSON, not START<TAB>END lines")


def run(args: argparse.Namespace) -> None:
    segments = segments_in(read_blocks(args.file, MICROPHONE_RATE_HZ), EarSettings())
    spans = [(segment.start_s, segment.end_s) for segment in segments]
    if args.json:
        print(json.dumps({"segments": [{"start": start, "end": end} for start, end in spans]}))
        return
    for start, end in spans:
        print(f"{start:.2f}\t{end:.2f}")
