"""`kill -9` on the real graph. ELIJA_KILLS sets how often each course is struck."""

import json
import os
import random
import signal
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

pytest.importorskip("rclpy")

from unhurried import BRIEF

from elija import Infant, learn
from elija.graph.description import read_graph
from elija.graph.supervisor import Graph
from elija.learning import begun
from elija.runs.folders import Folder
from elija.runs.recipes import node_settings
from elija_evaluation.contracts.peers import same
from elija_executive.course import stage_class
from elija_ros import topics

KILLS = int(os.environ.get("ELIJA_KILLS", 3))
NODES = read_graph()
NODES["executive"] = NODES["executive"].model_copy(update={"core": "unhurried:Unhurried"})
ALL = "all"


@pytest.fixture(params=["default", "paper"])
def unbroken(request, tmp_path):
    if request.param == "default":
        return Folder(request.getfixturevalue("learnt"))
    preset = str(Path(__file__).with_name("small_paper.yaml"))
    words = ["bee", "ma-ma", "who", "eye", "ba-by", "ah"]
    learn(tmp_path / "unbroken", words, preset=preset, in_process=True, progress=lambda _: None)
    return Folder(tmp_path / "unbroken")


def remembered(folder):
    """The records but for the wall times, and each turn with her audio."""
    with Infant(folder.path) as infant:
        record = infant.record
        sounds = infant.memory.sounds(tuple(turn.index for turn in record.turns))
    turns = [replace(turn, heard=sound) for turn, sound in zip(record.turns, sounds, strict=True)]
    return replace(record, turns=turns, notes=[n for n in record.notes if n.key != "seconds"])


class Killer:
    """Strikes at seeded places in the course, dealt evenly among the stages and the victims."""

    def __init__(self, folder, unbroken):
        self.folder, self.whole = folder, remembered(unbroken)
        recipe = unbroken.read_recipe()
        course = {n: step for n, step in recipe.settings["executive"]["course"].items() if step}
        self.steps, self.words = list(course), len(recipe.words)
        self.chance = random.Random(len(course))
        stages = sorted({step["stage"] for step in course.values()})
        places = [
            self.chance.choice([at for at, n in enumerate(course) if course[n]["stage"] == stage])
            + 0.7 * self.chance.random() * (stage_class(stage).state not in BRIEF)
            for stage in self.dealt(stages)
        ]
        self.due = sorted(zip(places, self.dealt([ALL, *NODES]), strict=True))
        self.struck = Counter()
        self.away = Path(os.environ["ELIJA_AWAY"])
        self.begun = self.stored = 0

    def dealt(self, options):
        return (self.chance.sample(options, len(options)) * KILLS)[:KILLS]

    def on_line(self, node, line):
        self.recovering &= "has restarted" not in line

    def watch(self, node):
        self.recovering, self.restarts = False, 0
        node.every(0.05, lambda: self.note_return(node))
        node.loop.patience_s = 300
        node.subscribe(topics.TURN, lambda start: setattr(self, "begun", start.cue.turn))

    def note_return(self, node):
        if len(node.presence.restarts) > self.restarts:
            self.restarts += 1
            self.away.unlink(missing_ok=True)

    def on_state(self, graph, state):
        if state.step not in self.steps or self.recovering or not self.due:
            return
        place = self.steps.index(state.step) + state.done / (state.total or self.words)
        if place < self.due[0][0]:
            return
        victim = self.due.pop(0)[1]
        time.sleep(self.chance.uniform(0, 0.02))
        children = [child for name, child in graph.children.items() if victim in (name, ALL)]
        for child in children:
            child.send(signal.SIGKILL)
        for child in children:
            child.wait()
        if victim not in (ALL, "executive"):
            self.away.touch()
        self.struck[self.checked_step()] += 1
        if victim in (ALL, "executive"):
            raise InterruptedError
        self.recovering = True
        graph.start_node(victim)

    def checked_step(self):
        """The step in hand. A turn is stored as the next begins, so only it may be missing."""
        record = remembered(self.folder)
        turns, notes = record.turns, {note.key: note.text for note in record.notes}
        assert len(turns) >= max(self.begun - 1, self.stored)
        assert same(turns, self.whole.turns[: len(turns)])
        self.stored = len(turns)
        return [*self.steps, "the end"][len(json.loads(notes.get("finished", "[]")))]


def test_a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one(
    unbroken, tmp_path, monkeypatch
):
    monkeypatch.setenv("ELIJA_AWAY", str(tmp_path / "away"))
    monkeypatch.setenv("ELIJA_LINGER_S", "0.06" if KILLS > 10 else "0")
    folder, recipe = Folder(tmp_path / "killed"), unbroken.read_recipe()
    killer, finished = Killer(folder, unbroken), False
    settings = node_settings(recipe, folder)
    with begun(folder, recipe, None):
        while killer.due or not finished:
            finished = False
            graph = Graph(NODES, settings, prepare=killer.watch, log=killer.on_line)
            with suppress(InterruptedError), graph:
                graph.learn(partial(killer.on_state, graph))
                finished = True
    print("kills by step:", dict(killer.struck))
    assert same(remembered(folder), killer.whole)
    learn(folder.path, in_process=True, progress=lambda _: None)
    assert folder.fingerprint() == unbroken.fingerprint()
