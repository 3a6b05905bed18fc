"""Elija's words come from what it has tied to her answers, and from nothing else."""

import random
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from elija import learn
from elija_core.sound import NO_SOUND
from elija_memory.core import SqliteMemory
from elija_perception.cepstra import AdaptiveCepstra
from elija_perception.front_ends import FrontEnd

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
        database.execute("DELETE FROM models")


class Deaf(FrontEnd):
    def frames(self, sound):
        return np.ones((len(sound.samples) // 160 + 1, 32), np.float32)


class Deafened(AdaptiveCepstra):
    frames = Deaf.frames


class Forgetful(SqliteMemory):
    """It loses two in three of her answers."""

    def sounds(self, turns):
        kept = zip(turns, super().sounds(turns), strict=True)
        return [NO_SOUND if turn % 3 else sound for turn, sound in kept]


@pytest.fixture(scope="module")
def control(tmp_path_factory):
    """A run that has babbled, the words that it had accepted then, and how many more it learns."""
    babbled, whole = (tmp_path_factory.mktemp(name) / "run" for name in ("babbled", "whole"))
    before = accepted(babbled, ["ah"], preset="quick")
    return babbled, before, accepted(shutil.copytree(babbled, whole), WORDS) - before


@pytest.mark.parametrize("front_end", ["Deaf", "Deafened"])
def test_a_deaf_front_end_loses_three_quarters_of_the_words(control, front_end, tmp_path):
    babbled, _, learnt = control
    settings = {"perception": {"front_end": f"{__name__}:{front_end}"}}
    settings["executive"] = {"course": {"sounds": {"rounds": 2, "babbles": 100}}}
    guessed = accepted(tmp_path, WORDS, preset="quick", repertoire=babbled, settings=settings)
    assert guessed <= learnt / 4


def test_a_memory_that_forgets_changes_what_is_learnt(tiny, learnt, tmp_path):
    (graph := tmp_path / "graph.yaml").write_text(
        f"nodes: {{memory: {{core: '{__name__}:Forgetful'}}}}"
    )
    accepted(tmp_path / "run", ["ma-ma", "bee"], preset=tiny, graph=graph)
    for clip in "ma-ma.wav", "bee.wav":
        assert len({(run / "words" / clip).read_bytes() for run in (learnt, tmp_path / "run")}) == 2


def test_with_its_associations_shuffled_under_half_as_many_words_are_accepted(control, tmp_path):
    babbled, before, learnt = control
    shuffle_associations(shutil.copytree(babbled, tmp_path / "run") / "memory.sqlite")
    guessed = accepted(tmp_path / "run", WORDS) - before
    print(f"accepted: {learnt} of {len(WORDS)}, and {guessed} when shuffled")
    assert learnt >= len(WORDS) // 2 and guessed < learnt / 2
