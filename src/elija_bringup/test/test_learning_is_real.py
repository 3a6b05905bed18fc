"""Elija's words come from what it has tied to her answers, and from nothing else."""

import random
import shutil
import sqlite3
from contextlib import closing

from elija_bringup.api import learn

WORDS = ["ma-ma", "daddy", "bee", "shoe", "cat", "sun", "no", "tea", "moon", "bus", "net", "sock"]
WORDS += ["dish", "key", "mat", "seat", "dot", "zoo", "knee", "bed"]


def accepted(folder, words, **options):
    return learn(
        folder, words, in_process=True, progress=lambda state: None, **options
    ).words_accepted


def shuffle_associations(memory):
    with closing(sqlite3.connect(memory)) as database, database:
        turns, actions, *rest = zip(*database.execute("SELECT * FROM associations"), strict=True)
        actions = random.Random(0).sample(actions, len(actions))
        database.execute("DELETE FROM associations")
        rows = zip(turns, actions, *rest, strict=True)
        database.executemany("INSERT INTO associations VALUES (?, ?, ?, ?, ?)", rows)
        # Elija derives this from the associations, and does so again if it is missing.
        database.execute("DELETE FROM notes WHERE key = 'prototypes'")


def test_with_its_associations_shuffled_under_half_as_many_words_are_accepted(tmp_path):
    whole, shuffled = tmp_path / "whole", tmp_path / "shuffled"
    before = accepted(whole, ["ah"], preset="quick")
    shutil.copytree(whole, shuffled)
    shuffle_associations(shuffled / "memory.sqlite")
    learnt, guessed = (accepted(folder, WORDS) - before for folder in (whole, shuffled))
    print(f"accepted: {learnt} of {len(WORDS)}, and {guessed} when shuffled")
    assert learnt >= len(WORDS) // 2 and guessed < learnt / 2
