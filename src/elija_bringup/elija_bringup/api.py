"""Elija from Python. The commands are thin covers over these calls.

``learn`` runs the course in a folder, ``Infant`` opens what it learnt, and ``evaluate`` puts its
words before the blind judge.
"""

from elija_bringup.infant import Infant
from elija_bringup.judging import evaluate
from elija_bringup.learning import learn
from elija_bringup.summary import Summary
from elija_bringup.word_lists import read_words
from elija_core.audio_files import read_sound, write_sound
from elija_evaluation.verdicts import Evaluation

__all__ = [
    "Evaluation",
    "Infant",
    "Summary",
    "evaluate",
    "learn",
    "read_sound",
    "read_words",
    "write_sound",
]
