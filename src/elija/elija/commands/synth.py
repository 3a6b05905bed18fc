"""`elija synth`: hold one posture of the vocal tract, or perform a motor pattern."""

import argparse
import json
import re
from pathlib import Path

from elija.commands.output import write_output
from elija.extras import require
from elija.files.patterns import parse_number, parse_posture, read_pattern
from elija.settings import validated
from elija_core.motor import MotorPattern
from elija_synth.core import MaedaSynthesiser
from elija_synth.parameters import PAPER_PARAMETERS

_HELD_S = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Before Python 3.13, argparse takes "-0.5,0,..." for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    what = parser.add_mutually_exclusive_group(required=True).add_argument
    what("pattern", nargs="?", type=Path, metavar="FILE", help="a motor pattern, in YAML or JSON")
    what(
        "--params",
        metavar="VALUES",
        help="j,d,s,a,lh,lp,lx,g,f0,n, each from -1 to 1, for Maeda's tract as the papers use it;"
        " add tip,back,curl,groove,lateral for the extended tract",
    )
    add = parser.add_argument
    add("--seconds", type=float, metavar="T", help=f"how long to hold it (default: {_HELD_S})")
    add("--scale", type=float, metavar="S", help="the tract's size; 1 is adult (default: 0.8)")
    add("--growth", choices=("uniform", "vlam"), help="vlam gives a small tract a short pharynx")
    add("--f0-hz", type=float, metavar="HZ", help="the middle of the pitch range")
    add("--breathing", action="store_true", help="let lung pressure fall as air is spent")
    add("-o", "--output", type=Path, metavar="F.wav", help="write the sound")
    add("--plot", type=Path, metavar="F.png", help="draw the tract, formants and spectrogram")
    add("--json", action="store_true", help="print areas_cm2, lengths_cm and formants_hz")


def run(args: argparse.Namespace) -> None:
    pattern = _pattern(args)
    chosen = {name: getattr(args, name) for name in ("scale", "growth", "f0_hz", "breathing")}
    values = {name: value for name, value in chosen.items() if value is not None}
    values["extended"] = pattern.targets.shape[1] > PAPER_PARAMETERS
    synth = MaedaSynthesiser(validated("synth", "elija_synth.core:MaedaSynthesiser", values))
    [utterance] = synth.render([pattern])
    longest = pattern.targets[pattern.durations_s.argmax()]
    shape, response = synth.shape(longest), synth.response(longest)
    if args.output:
        write_output(args.output, utterance.sound, [args.pattern])
    if args.plot:
        require("plot")
        from elija.voice_picture import draw, save

        save(draw(shape, response, utterance.sound), args.plot)
    if args.json:
        tube = {"areas_cm2": shape.areas_cm2.tolist(), "lengths_cm": shape.lengths_cm.tolist()}
        print(json.dumps(tube | {"formants_hz": response.formants_hz}))
    else:
        print(f"length     {shape.lengths_cm.sum():.1f} cm")
        print(f"narrowest  {shape.areas_cm2.min():.2f} cm2")
        print(f"formants   {' '.join(f'{hz:.0f}' for hz in response.formants_hz)} Hz")


def _pattern(args: argparse.Namespace) -> MotorPattern:
    if args.params is not None:
        seconds = _HELD_S if args.seconds is None else parse_number(args.seconds, "--seconds")
        return MotorPattern.of(parse_posture(args.params), seconds)
    if args.seconds is not None:
        raise ValueError("--seconds goes with --params; a pattern file has its own durations")
    return read_pattern(args.pattern)
