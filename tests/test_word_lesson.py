"""The word lesson is the same in both courses: verdicts, silences, undo, and resuming."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from elija.graph.description import read_graph
from elija.runs.in_process import Cores
from elija.settings import merged, read_preset
from elija_core.lesson import Signal, TurnKind, Undone, object_id_of
from elija_core.memory import NO_ACTION, Change, Note
from elija_evaluation.contracts.peers import same

CORES = {name: node.core for name, node in read_graph().items()}
PRESETS = {
    "practise": Path(__file__).parents[1] / "examples" / "small.yaml",
    "imitate": Path(__file__).with_name("small_paper.yaml"),
}
WORDS = ("ma-ma", "ba-by")
FIRST, SECOND = map(object_id_of, WORDS)
SILENT, UNDO = "silent", "undo"
SHOW, ACCEPT, REJECT = Signal.SHOW, Signal.ACCEPT, Signal.REJECT
AGAIN, SKIP = Signal.AGAIN, Signal.SKIP
ROUGH = [SILENT, SHOW, REJECT, AGAIN, SILENT, SHOW, REJECT, REJECT, SHOW, AGAIN, SHOW, ACCEPT]


class Stop(Exception):
    pass


class Scripted:
    """The simulated caregiver's speech, with the gestures of a script, which it uses up."""

    def __init__(self, caregiver, script):
        self.caregiver, self.script, self.air = caregiver, script, caregiver.air

    def respond(self, cue, voice):
        if cue.kind not in (TurnKind.ASK, TurnKind.TRY) or not self.script:
            return self.caregiver.respond(cue, voice)
        if (event := self.script.pop(0)) == UNDO:
            raise Undone
        gesture = self.caregiver.respond(cue, voice)
        if event == SILENT:
            self.caregiver.respond(replace(cue, kind=TurnKind.QUIET), voice)
            return gesture
        return replace(gesture, signal=event)


class Course:
    """A course that has finished babbling. Each name gives a copy of its memory."""

    def __init__(self, stage, folder):
        self.stage, self.folder = stage, folder
        own = {node: {} for node in CORES} | {"synth": {"threads": 1}, "caregiver": {"words": ()}}
        self.settings = merged(read_preset(str(PRESETS[stage]), CORES), own)
        steps = self.settings["executive"]["course"]
        del steps["naming" if stage == "practise" else "names"]
        steps["words"] = steps["words"] | ({"posterior": True} if stage == "imitate" else {})
        self.cores("babbled").learn(lambda state: None)
        self.settings["caregiver"]["words"] = WORDS

    def cores(self, name):
        path, babbled = self.folder / name, self.folder / "babbled"
        if babbled.exists() and not path.exists():
            shutil.copy(babbled, path)
        return Cores(CORES, merged(self.settings, {"memory": {"path": str(path)}}))

    def teach(self, name, script, report=lambda state: None):
        with self.cores(name) as cores, suppress(Stop):
            caregiver = Scripted(cores.build("caregiver"), script)
            cores.executive(cores.build("synth"), caregiver, report).learn()
        with self.cores(name) as cores:
            record = cores.build("memory").recall()
        return replace(record, notes=[note for note in record.notes if note.key != "seconds"])


@pytest.fixture(scope="module", params=PRESETS)
def course(request, tmp_path_factory):
    return Course(request.param, tmp_path_factory.mktemp(request.param))


def turns_of(record, object_id, kind):
    return [turn for turn in record.turns if (turn.object_id, turn.kind) == (object_id, kind)]


def stop_once_shorter(script):
    """A report that stops the lesson when the script's next gesture has been used."""
    length = len(script)

    def report(state):
        if len(script) < length:
            raise Stop

    return report


def test_a_word_gets_different_tries_until_one_is_accepted_or_four_are_refused(course):
    record = course.teach("rough", script := list(ROUGH))
    patterns = {action.id: action.pattern.to_bytes() for action in record.actions}
    refused, accepted = record.words
    tries = turns_of(record, FIRST, TurnKind.TRY)
    assert not script and len({patterns[turn.action] for turn in tries}) == 4
    _, first, _, last = turns_of(record, FIRST, TurnKind.ASK)
    heard, said = (first, tries[0]) if course.stage == "practise" else (last, tries[-1])
    assert (refused.turn, refused.action, refused.accepted) == (heard.index, said.action, False)
    assert accepted.accepted and accepted.action == record.turns[-1].action


@pytest.mark.parametrize(
    ("script", "tries"),
    [([SHOW, SKIP], 1), ([SHOW, AGAIN, SKIP], 1), ([SILENT] * 3, 0)],
    ids=["skipped", "skipped when asked again", "never heard"],
)
def test_elija_moves_on_to_the_next_object(course, script, tries, request):
    record = course.teach(request.node.name, [*script, SHOW, ACCEPT])
    assert len(turns_of(record, FIRST, TurnKind.TRY)) == tries
    assert [word.accepted for word in record.words] == [False, True]
    assert (record.words[0].action == NO_ACTION) == (not tries)


def test_an_undone_verdict_leaves_no_trace(course):
    undone = [SHOW, REJECT, SKIP, UNDO, ACCEPT, SHOW, REJECT, UNDO, ACCEPT]
    direct = [SHOW, REJECT, ACCEPT, SHOW, ACCEPT]
    assert same(course.teach("undone", undone), course.teach("direct", direct))


def test_a_lesson_that_is_stopped_after_every_gesture_ends_as_an_unbroken_one(course):
    script = list(ROUGH)
    while script:
        course.teach("stopped", script, stop_once_shorter(script))
    assert same(course.teach("stopped", []), course.teach("unbroken", list(ROUGH)))


def as_first_released(stage, record):
    """The progress of a word in hand, in the form that each stage first stored."""
    note = next(json.loads(each.text) for each in record.notes if each.key == "step words")
    if note["asked"] is None:
        return note
    turns = record.turns[note["asked"] :]
    if stage == "practise":
        return {"verdicts": [], "asked": note["asked"]}
    parts = {action.id: list(action.parts) for action in record.actions}
    return {
        "owed": [],
        "begun": note["begun"],
        "object_id": turns[0].object_id,
        "listening": turns[-1].signal == AGAIN,
        "silences": 0,
        "tried": [parts[turn.action] for turn in turns if turn.kind == TurnKind.TRY],
    }


def test_a_word_in_hand_resumes_from_the_first_releases_progress(course):
    script, in_hand = list(ROUGH), 0
    while script:
        record = course.teach("released", script, stop_once_shorter(script))
        note = as_first_released(course.stage, record)
        in_hand += "tried" in note or "verdicts" in note
        with course.cores("released") as cores:
            cores.build("memory").commit(Change(notes=(Note("step words", json.dumps(note)),)))
    ended, whole = course.teach("released", []), course.teach("whole", list(ROUGH))
    assert in_hand == len(ROUGH) - 2
    assert same(replace(ended, notes=()), replace(whole, notes=()))
