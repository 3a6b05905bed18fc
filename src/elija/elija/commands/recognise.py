"""`elija recognise`: labels for recordings, from as few as one example of each."""

import argparse
import json
from pathlib import Path
from typing import Any

from elija_core.audio_files import read_sound, recordings_in
from elija_core.hearing import Parse, Template
from elija_memory.shipped import raised_model
from elija_perception.core import FRONT_ENDS, Ear
from elija_perception.settings import EarSettings

_BEST = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a recording of one word")
    add("--examples", type=Path, required=True, metavar="DIR", help="LABEL.wav or LABEL/*.wav")
    add("--connected", action="store_true", help="a FILE may hold several words in a row")
    add("--front-end", choices=FRONT_ENDS, default="default", help="what of a sound is matched")
    add("--json", action="store_true", help=f"print the best {_BEST} readings, with distances")


def run(args: argparse.Namespace) -> None:
    """A recording that can't be read fails the command, after the others have been labelled."""
    labels, paths = zip(*_examples(args.examples), strict=True)
    ear = Ear(EarSettings(front_end=args.front_end))
    if model := raised_model(args.front_end):
        ear.adopt(model)
    ear.remember([Template(i, read_sound(path), i) for i, path in enumerate(paths)], replace=True)
    results, faults = [], []
    for file in args.files:
        try:
            sound = read_sound(file)
        except (ValueError, OSError) as error:
            faults.append(f"{file}: {error.strerror}" if isinstance(error, OSError) else str(error))
            continue
        if args.connected:
            parses = ear.parse(sound, _BEST)
        else:
            parses = [Parse((match,), match.distance) for match in ear.recognise(sound, _BEST)]
        if args.json:
            results.append({"file": file, "readings": [_reading(p, labels) for p in parses]})
        else:
            print(file, " ".join(labels[match.id] for match in parses[0].matches), sep="\t")
    if args.json:
        print(json.dumps(results, indent=2))
    if faults:
        raise ValueError("; ".join(faults))


def _examples(folder: Path) -> list[tuple[str, Path]]:
    examples = [(path.stem, path) for path in recordings_in(folder) if not path.is_dir()]
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.name.startswith("."):
            examples += [(entry.name, path) for path in recordings_in(entry)]
    examples.sort(key=lambda example: example[1])
    if not examples:
        raise ValueError(f"{folder} has no examples; expected LABEL.wav or LABEL/*.wav")
    for label, path in examples:
        if any(separator in label for separator in "\t\r\n"):
            raise ValueError(f"the label of {str(path)!r} holds a tab or a line break")
    return examples


def _reading(parse: Parse, labels: tuple[str, ...]) -> dict[str, Any]:
    words = [
        {"label": labels[match.id], "start": round(match.start_s, 3), "end": round(match.end_s, 3)}
        for match in parse.matches
    ]
    return {"distance": parse.distance, "words": words}
