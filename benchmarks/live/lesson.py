"""One lesson by topics and again through a noisy, reverberant room, in real time.

python -m benchmarks.live.lesson OUT [more arguments of `elija learn`]
"""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from benchmarks.live.room import Acoustics, VirtualRoom
from benchmarks.live.sound_server import SoundServer
from benchmarks.live.visitor import Page, SeatedCaregiver, Visitor
from elija.runs.folders import Folder
from elija.runs.recipes import node_settings
from elija_caregiver.core import CaregiverSettings

_ELIJA = (sys.executable, "-m", "elija")


@contextmanager
def started(
    arguments: Sequence[object], environment: Mapping[str, str]
) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """An `elija` command that has a console, and the console's address. It ends as by Ctrl-C."""
    command = [*_ELIJA, *map(str, arguments), "--set", "console.open_browser=false"]
    pipes: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env={**os.environ, **environment}, **pipes) as elija:
        assert elija.stderr
        relay = threading.Thread(target=sys.stderr.writelines, args=[elija.stderr], daemon=True)
        try:
            line = ""
            for line in elija.stderr:
                if url := re.search(r"http://\S+", line):
                    relay.start()
                    yield elija, url[0]
                    return
            raise RuntimeError(line.strip().removeprefix("elija: "))
        finally:
            elija.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                elija.wait(60)
            elija.kill()
            if relay.is_alive():
                relay.join()


def caregiver_of(folder: Path) -> SeatedCaregiver:
    """The simulated caregiver that a run's recipe describes, to sit in a `VirtualRoom`."""
    run = Folder(folder)
    return SeatedCaregiver(CaregiverSettings(**node_settings(run.read_recipe(), run)["caregiver"]))


def through_the_room(folder: Path, arguments: Sequence[object], acoustics: Acoustics) -> None:
    """Run or resume `elija learn --caregiver live`, and teach it from this process."""
    with SoundServer() as server:
        room = VirtualRoom(server, acoustics)
        learn = ["learn", "--caregiver", "live", "--out", folder, *arguments]
        with started(learn, server.environment) as (elija, url):
            Visitor(caregiver_of(folder), room, Page(url)).teach()
            if elija.wait():
                raise RuntimeError("the live lesson failed")


def main(out: str, *arguments: str) -> None:
    by_topics, by_sound = Path(out, "topics"), Path(out, "room")
    subprocess.run([*_ELIJA, "learn", "--preset=live", "--out", by_topics, *arguments], check=True)
    through_the_room(by_sound, arguments, Acoustics())
    for folder in (by_topics, by_sound):
        summary = json.loads((folder / "summary.json").read_bytes())
        print(
            f"{folder.name}: {summary['words_accepted']} of {summary['words_taught']} words"
            f" accepted, {summary['responses']} of {summary['babbles']} babbles answered,"
            f" {summary['caregiver_seconds'] / 60:.1f} minutes"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
