"""The timed commands that take a whole lesson, a judge or many infants."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable
from importlib.util import find_spec

from benchmarks.scaling.calls import Cases, command
from benchmarks.scaling.inputs import Inputs

_BRIEF = {"rounds": 1, "babbles": 20}


def bags(given: Inputs, wanted: Callable[[str], bool]) -> Cases:
    """The large lesson takes about an hour of the caregiver's time."""
    if not any(map(wanted, ("elija learn --bag", "elija replay", "elija export"))):
        return
    words, bag, file = given.words[:219], given.file("bag"), given.file
    file("taught.txt").write_text("\n".join(words))
    file("course.json").write_text(_course({} if given.is_large else _BRIEF))
    size = f"{len(words)} words"
    record = command(
        size,
        "learn",
        *("--bag", bag, "--out", file("recorded"), "--words", file("taught.txt")),
        *("--preset", file("course.json"), "--repertoire", given.run.path),
    )[2]
    yield "elija learn --bag", size, record
    if not bag.exists():
        record()
    yield command(size, "replay", bag, "--out", file("replayed"))
    yield command(size, "export", bag, "--out", file("exported"))


def studies(given: Inputs) -> Cases:
    run, file, words = given.run.path, given.file, f"{len(given.words):,} words"
    yield command("", "check")
    file("twin").symlink_to(run)
    yield command(f"languages, {words}", "replicate", "languages", run, file("twin"))
    if find_spec("distributed"):
        seeds = 100 if given.is_large else 2
        file("brief.json").write_text(_course(_BRIEF))
        file("few.txt").write_text("\n".join(given.words[:3]))
        grid = {"preset": "brief.json", "words": "few.txt", "seeds": seeds}
        file("grid.json").write_text(json.dumps(grid | {"repertoire": str(run)}))
        yield command(f"{seeds} brief infants", "sweep", file("grid.json"), "--out", file("swept"))
    if find_spec("transformers"):
        file("judged/words").mkdir(parents=True)
        shutil.copy(file(f"examples/{given.words[0]}.wav"), file("judged/words"))
        choices = "--words", file("words.txt")
        yield command(f"a clip among {words}", "evaluate", file("judged"), *choices)


def _course(sounds: dict[str, int]) -> str:
    return json.dumps({"extends": "quick", "executive": {"course": {"sounds": sounds}}})
