"""What only a person does: pausing, choosing among tries, undoing and showing a known object."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from elija_core.hearing import Heard, Segment
from elija_core.lesson import Gesture, Interrupted, Signal, TurnKind, Undone
from elija_core.memory import Action, Association, Word
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_executive.conversation import Conversation
from elija_executive.mind import Mind
from elija_memory.core import MemorySettings, SqliteMemory
from elija_synth.core import MaedaSynthesiser, SynthSettings

TRIES = [Action(n, "V", MotorPattern.of([n], 0.5), (), 0, True) for n in range(5)]
VOICE = Sound(np.full(1600, 0.25, np.float32), 16_000)


class ScriptedRoom:
    """The script holds gestures, exceptions, and when she starts to speak, relative to now."""

    def __init__(self, *script):
        self.script, self.cues, self.said, self.now_s = list(script), [], [], 0.0

    def begin(self, cue, pattern):
        self.cues.append(cue)
        self.said += [pattern.targets.item()] if pattern else []
        return self.now_s + (pattern.seconds if pattern else 0)

    def gesture(self):
        self.now_s += 60
        return Gesture(0, *self.script.pop(0))

    def now(self):
        return self.now_s

    def listen(self, until_s):
        if self.cues[-1].kind == TurnKind.QUIET or not self.script or type(self.script[0]) is tuple:
            self.now_s = max(until_s, self.now_s)
            return Heard(self.now_s, False, ())
        if isinstance(event := self.script.pop(0), type):
            raise event
        start_s, self.now_s = self.now_s + event, self.now_s + 0.1
        return Heard(self.now_s, False, (Segment(start_s, start_s + 0.1, VOICE),))


@pytest.fixture
def mind(tmp_path):
    with closing(SqliteMemory(MemorySettings(path=str(tmp_path / "memory.sqlite")))) as memory:
        mind = Mind(MaedaSynthesiser(SynthSettings()), None, None, memory)
        mind.commit(actions=TRIES)
        yield mind


def talk(mind, *script):
    room = ScriptedRoom(*script)
    return Conversation(mind, room, 2), room


def test_an_interrupted_babble_is_said_again(mind):
    conversation, room = talk(mind, Interrupted, 0.7)
    assert conversation.babble(TRIES[1]).heard is VOICE and room.said == [1, 1]


def test_what_begins_during_its_own_voice_is_no_answer_and_it_listens_for_two_seconds(mind):
    turn = talk(mind, 0.2)[0].babble(TRIES[1])
    assert not turn.heard.seconds and turn.seconds == 2.5


@pytest.mark.parametrize(("start_s", "heard"), [(-5, False), (-0.2, True), (3, True)])
def test_her_word_is_what_she_says_on_pressing_speak_however_late(mind, start_s, heard):
    turn = talk(mind, (Signal.SHOW, "cup"), start_s)[0].ask()
    assert bool(turn.heard.seconds) == heard


def test_her_verdict_is_on_the_try_that_she_chose(mind):
    choices = [(Signal.CHOOSE, "", choice) for choice in (2, 4)]
    conversation, room = talk(mind, *choices, (Signal.ACCEPT, ""))
    turn = conversation.offer(TRIES, "cup")
    assert (turn.action, turn.signal, room.said) == (2, Signal.ACCEPT, [0, 2, 2])
    assert (room.cues[-1].tries, room.cues[-1].choice) == (4, 2)


@pytest.mark.parametrize(("then", "kept"), [(Interrupted, Signal.ACCEPT), (Undone, Signal.REJECT)])
def test_a_verdict_outlasts_a_pause_but_not_an_undo(mind, then, kept):
    conversation, _ = talk(mind, (Signal.ACCEPT, ""), then, (Signal.REJECT, ""))
    assert conversation.attempt(TRIES[0], "cup").signal == kept


def test_a_known_object_is_named_and_the_question_stands(mind):
    conversation, room = talk(
        mind, (Signal.SHOW, "cup"), 1, (Signal.SHOW, "cup"), (Signal.FINISH, "")
    )
    mind.commit(turns=[conversation.ask()], words=[Word("cup", 0, 3, True)])
    assert conversation.ask().signal == Signal.FINISH and room.said == [3]


def test_undo_takes_the_memory_back_to_before_her_last_answer(mind):
    def everything(mind):
        actions = {action.id: action.kept for action in mind.actions.values()}
        turns = [turn.index for turn in mind.turns]
        return actions, turns, mind.associations, mind.words, mind.note("a"), mind.note("b")

    conversation, _ = talk(mind, 0.7, 0.7)
    first = [Association(0, 0, 0, 0, 0)]
    mind.commit(turns=[conversation.babble(TRIES[0])], associations=first, notes={"a": 1})
    mind.commit(words=[Word("cup", 0, 0, False)])
    before = everything(Mind(mind.synth, None, None, mind.memory))
    mind.commit(
        turns=[conversation.babble(TRIES[1])],
        actions=[replace(TRIES[0], kept=False), replace(TRIES[0], id=9)],
        associations=[Association(0, 0, 0, 1, 0), Association(1, 9, 0, 0, 0)],
        words=[Word("cup", 1, 9, True), Word("ball", 1, 9, True)],
        notes={"a": 2, "b": 2},
    )
    mind.commit(turns=[conversation.babble(TRIES[2])])
    for _ in range(2):
        mind.undo()
        assert everything(mind) == before == everything(Mind(mind.synth, None, None, mind.memory))
    assert mind.next_action == 5 and mind.memory.sounds((0,))[0].seconds
