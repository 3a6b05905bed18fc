"""The instrument's ceiling: words performed from written scores, with no learning.

``python -m benchmarks.ceiling DIR`` writes DIR/words/<word>.wav for ``elija evaluate``.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from elija_core.audio_files import write_sound
from elija_core.motor import MotorPattern, MotorSpace
from elija_core.sound import Floats
from elija_synth.core import MaedaSynthesiser

_BETA = 50.0
_FIRST_PITCH, _LAST_PITCH = 0.3, -0.3


def _scores() -> Any:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


def postures(space: MotorSpace) -> dict[str, Floats]:
    """One target for each speech sound."""
    table = {}
    for sound, values in _scores()["postures"].items():
        named = dict(zip(space.names, values.pop("shape", ()), strict=False)) | values
        table[sound] = space.rest.copy()
        table[sound][[space.names.index(name) for name in named]] = list(named.values())
    return table


def pattern_of(score: str, table: dict[str, Floats], space: MotorSpace) -> MotorPattern:
    """The pattern for a score such as ``"b 80 iy 300"``, on a falling pitch."""
    sounds, durations_ms = score.split()[::2], score.split()[1::2]
    targets = np.array([table[sound] for sound in sounds])
    targets[:, space.names.index("pitch")] = np.linspace(_FIRST_PITCH, _LAST_PITCH, len(sounds))
    return MotorPattern.of(targets, np.array(durations_ms, float) / 1000, _BETA)


def word_patterns(space: MotorSpace) -> dict[str, MotorPattern]:
    table = postures(space)
    return {word: pattern_of(score, table, space) for word, score in _scores()["words"].items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder / "words"
    folder.mkdir(parents=True, exist_ok=True)
    synth = MaedaSynthesiser(MaedaSynthesiser.Settings())
    patterns = word_patterns(synth.motor_space())
    for word, utterance in zip(patterns, synth.render(list(patterns.values())), strict=True):
        write_sound(folder / f"{word}.wav", utterance.sound)


if __name__ == "__main__":
    main()
