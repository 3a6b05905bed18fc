"""Elija from Python. The commands are thin covers over these calls.

``learn`` runs the course in a folder, ``Infant`` opens what it learnt, ``evaluate`` puts its
words before the blind judge, and ``sweep`` runs many infants.
"""

from elija_bringup.files.word_lists import read_words
from elija_bringup.infant import Infant
from elija_bringup.judging import evaluate
from elija_bringup.learning import learn
from elija_bringup.summary import Summary
from elija_bringup.sweep.running import Results, sweep
from elija_core.audio_files import read_sound, write_sound
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_evaluation.verdicts import Evaluation

__all__ = [
    "Evaluation",
    "Infant",
    "MotorPattern",
    "Results",
    "Sound",
    "Summary",
    "evaluate",
    "learn",
    "read_sound",
    "read_words",
    "sweep",
    "write_sound",
]
