"""`elija replay`: the caregiver's side of a bag, fed back through the graph."""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from elija.graph.recording import warn_of_losses
from elija.infant import Infant
from elija.replay.audio import heard_in
from elija.replay.changes import segment_changes, word_changes
from elija.replay.lesson import AS_RECORDED, cast, replay
from elija.runs.folders import Folder, NodeSettings
from elija.settings import parse_assignments
from elija.sweeps.tables import csv_bytes
from elija_bags.lesson import Lesson
from elija_bags.reading import Bag
from elija_bags.start import START
from elija_bags.storage import claimed
from elija_bags.unpacking import namespaces, unpack
from elija_core.audio_files import write_sound
from elija_core.files import PRIVATE_FOLDER, replace_file
from elija_core.sound import MICROPHONE_RATE_HZ

_OTHER_NOISE_FLOOR = (
    "The recorder joined late or the ear restarted, so the replay's ear measured the room's noise"
    " at another time than the lesson's did."
)
_GIVEN_AS_CUT = "Elija was given the recorded segments."
_MAY_DIFFER = "That alone can move a cut."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bag", type=Path, metavar="BAG", help="a bag's folder, or a .mcap or .db3 file")
    add("--out", type=Path, metavar="DIR", help="a new folder (default: the bag's name-replay)")
    add("--set", action="append", default=[], metavar="NODE.KEY=VALUE", help="change a setting")
    add("--graph", type=Path, metavar="FILE", help="other nodes than the lesson had")
    add("--in-process", action="store_true", help="run the same cores in one process, without ROS")
    add("--topic", metavar="NAME", help="hear just this audio topic")
    add(
        "--memory",
        type=Path,
        metavar="DIR",
        help="hear just the audio, and have this run repeat it",
    )


def run(args: argparse.Namespace) -> None:
    settings = parse_assignments(args.set)
    with Bag(args.bag) as bag, tempfile.TemporaryDirectory(prefix="elija-") as scratch:
        out = bag.unused_folder(args.out, "replay")
        if not namespaces(bag) or args.topic or args.memory:
            _hear(args, bag, Path(scratch), settings, out)
        else:
            _relearn(args, bag, Path(scratch), settings, Folder(out))


def _relearn(
    args: argparse.Namespace, bag: Bag, scratch: Path, settings: NodeSettings, out: Folder
) -> None:
    if not (start := Folder(bag.folder / START)).memory.exists():
        raise ValueError(
            f"{bag.folder} has no folder {START}, which the recorder makes at the first turn if the"
            f" memory is on its machine; --topic {namespaces(bag)[0]}microphone/audio_stamped hears"
            " just the sound"
        )
    new = cast(start.read_recipe(), args.graph, settings)
    lesson = unpack(bag, scratch)
    warn_of_losses(bag)
    lesson.as_cut = not (lesson.heard_whole or new.changes)
    out.path.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    outcome = replay(lesson, start, new, out, args.in_process)
    segments = segment_changes(lesson.segments, outcome.segments)
    if new.changes:
        print(f"Changed: {'; '.join(new.changes)}.")
        _print_words(out)
    elif not outcome.unanswered and (lesson.as_cut or not segments):
        print(f"Elija did as in the recording in all {outcome.replayed} turns.")
    if outcome.unanswered:
        print(f"In {outcome.unanswered} turns it did what the caregiver never saw: no answer came.")
    print(segments or f"It heard the same {len(lesson.segments)} segments.")
    if segments and not lesson.heard_whole:
        print(_OTHER_NOISE_FLOOR, _GIVEN_AS_CUT if lesson.as_cut else _MAY_DIFFER)
    print(f"Report: {out.report.resolve()}")


def _print_words(out: Folder) -> None:
    rows = word_changes(out.path / AS_RECORDED, out.path)
    replace_file(out.path / "changes.csv", csv_bytes(rows))
    changed = [row for row in rows if row["recorded_units"] != row["replayed_units"]]
    print(f"Elija read {len(changed)} of {len(rows)} words as other units.")
    for row in changed:
        then, now = (
            f"{row[f'{r}_units']} ({row[f'{r}_verdict']})" for r in ("recorded", "replayed")
        )
        print(f"  {row['word']}: {then} -> {now}")


def _hear(
    args: argparse.Namespace, bag: Bag, scratch: Path, settings: NodeSettings, out: Path
) -> None:
    with ExitStack() as stack:
        infant = stack.enter_context(Infant(args.memory)) if args.memory else None
        intake = settings.pop("intake", {})
        who = cast(infant.recipe if infant else None, args.graph, settings)
        lesson = heard_in(bag, scratch, args.topic, intake, who, args.in_process)
        warn_of_losses(bag, lesson.gaps)
        _write_segments(lesson, infant, out)


def _write_segments(lesson: Lesson, infant: Infant | None, out: Path) -> None:
    out.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    for number, (start, end) in enumerate(lesson.segments, 1):
        file, sound = claimed(out / f"{number:04}.wav"), lesson.room(start, end)
        write_sound(file, sound, private=True)
        if infant:
            write_sound(claimed(out / f"{number:04}-elija.wav"), infant.repeat(sound))
        print(f"{start / MICROPHONE_RATE_HZ:.2f}\t{end / MICROPHONE_RATE_HZ:.2f}\t{file}")
    if not lesson.segments:
        print("Elija heard no speech.", file=sys.stderr)
