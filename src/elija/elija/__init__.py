"""Elija from Python. The commands are thin covers over these calls.

``learn`` runs the course in a folder, ``Infant`` opens what it learnt, ``evaluate`` puts its
words before the blind judge, and ``sweep`` runs many infants. Each name is imported when it is
first used, so that `elija --help` need not wait for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from elija.files.word_lists import Entry as Entry
    from elija.files.word_lists import read_words as read_words
    from elija.infant import Infant as Infant
    from elija.judging import evaluate as evaluate
    from elija.learning import learn as learn
    from elija.runs.approval import approve as approve
    from elija.runs.outputs import write_report as write_report
    from elija.runs.summary import Summary as Summary
    from elija.sweeps.running import Results as Results
    from elija.sweeps.running import sweep as sweep
    from elija_core.audio_files import read_sound as read_sound
    from elija_core.audio_files import write_sound as write_sound
    from elija_core.motor import MotorPattern as MotorPattern
    from elija_core.sound import Sound as Sound
    from elija_evaluation.verdicts import Evaluation as Evaluation

_HOMES = {
    "Evaluation": "elija_evaluation.verdicts",
    "Infant": "elija.infant",
    "MotorPattern": "elija_core.motor",
    "Results": "elija.sweeps.running",
    "Sound": "elija_core.sound",
    "Summary": "elija.runs.summary",
    "approve": "elija.runs.approval",
    "evaluate": "elija.judging",
    "learn": "elija.learning",
    "read_sound": "elija_core.audio_files",
    "Entry": "elija.files.word_lists",
    "read_words": "elija.files.word_lists",
    "sweep": "elija.sweeps.running",
    "write_report": "elija.runs.outputs",
    "write_sound": "elija_core.audio_files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'elija' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
