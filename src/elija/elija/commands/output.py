"""What the commands that take -o share."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from elija.own_files import check_free, is_own_sound
from elija_core.audio_files import write_sound
from elija_core.sound import Sound


def write_output(path: Path, sound: Sound, inputs: Iterable[Path | None]) -> None:
    """Write the sound, over nothing but an earlier one of Elija's that is none of the inputs."""
    check_free(path, partial(is_own_sound, rate_hz=sound.rate_hz), "give -o another file", inputs)
    write_sound(path, sound)
