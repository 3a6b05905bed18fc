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
from elija_executive.agent import Agent
from elija_executive.conversation import Conversation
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
def agent(tmp_path):
    with closing(SqliteMemory(MemorySettings(path=str(tmp_path / "memory.sqlite")))) as memory:
        agent = Agent(MaedaSynthesiser(SynthSettings()), None, None, memory)
        agent.commit(actions=TRIES)
        yield agent


def talk(agent, *script):
    room = ScriptedRoom(*script)
    return Conversation(agent, room, 2), room


def test_an_interrupted_babble_is_said_again(agent):
    conversation, room = talk(agent, Interrupted, 0.7)
    assert conversation.babble(TRIES[1]).heard is VOICE and room.said == [1, 1]


def test_what_begins_during_its_own_voice_is_no_answer_and_it_listens_for_two_seconds(agent):
    turn = talk(agent, 0.2)[0].babble(TRIES[1])
    assert not turn.heard.seconds and turn.seconds == 2.5


@pytest.mark.parametrize(("start_s", "heard"), [(-5, False), (-0.2, True), (3, True)])
def test_her_word_is_what_she_says_on_pressing_speak_however_late(agent, start_s, heard):
    turn = talk(agent, (Signal.SHOW, "cup"), start_s)[0].ask()
    assert bool(turn.heard.seconds) == heard


def test_her_verdict_is_on_the_try_that_she_chose(agent):
    choices = [(Signal.CHOOSE, "", choice) for choice in (2, 4)]
    conversation, room = talk(agent, *choices, (Signal.ACCEPT, ""))
    turn = conversation.offer(TRIES, "cup")
    assert (turn.action, turn.signal, room.said) == (2, Signal.ACCEPT, [0, 2, 2])
    assert (room.cues[-1].tries, room.cues[-1].choice) == (4, 2)


@pytest.mark.parametrize(("then", "kept"), [(Interrupted, Signal.ACCEPT), (Undone, Signal.REJECT)])
def test_a_verdict_outlasts_a_pause_but_not_an_undo(agent, then, kept):
    conversation, _ = talk(agent, (Signal.ACCEPT, ""), then, (Signal.REJECT, ""))
    assert conversation.attempt(TRIES[0], "cup").signal == kept


def test_a_known_object_is_named_and_the_question_stands(agent):
    conversation, room = talk(
        agent, (Signal.SHOW, "cup"), 1, (Signal.SHOW, "cup"), (Signal.FINISH, "")
    )
    agent.commit(turns=[conversation.ask()], words=[Word("cup", 0, 3, True)])
    assert conversation.ask().signal == Signal.FINISH and room.said == [3]


def test_undo_takes_the_memory_back_to_before_her_last_answer(agent):
    def everything(agent):
        actions = {action.id: action.kept for action in agent.actions.values()}
        turns = [turn.index for turn in agent.turns]
        return actions, turns, agent.associations, agent.words, agent.note("a"), agent.note("b")

    conversation, _ = talk(agent, 0.7, 0.7)
    first = [Association(0, 0, 0, 0, 0)]
    agent.commit(turns=[conversation.babble(TRIES[0])], associations=first, notes={"a": 1})
    agent.commit(words=[Word("cup", 0, 0, False)])
    before = everything(Agent(agent.synth, None, None, agent.memory))
    agent.commit(
        turns=[conversation.babble(TRIES[1])],
        actions=[replace(TRIES[0], kept=False), replace(TRIES[0], id=9)],
        associations=[Association(0, 0, 0, 1, 0), Association(1, 9, 0, 0, 0)],
        words=[Word("cup", 1, 9, True), Word("ball", 1, 9, True)],
        notes={"a": 2, "b": 2},
    )
    agent.commit(turns=[conversation.babble(TRIES[2])])
    for _ in range(2):
        agent.undo()
        assert (
            everything(agent) == before == everything(Agent(agent.synth, None, None, agent.memory))
        )
    assert agent.next_action == 5 and agent.memory.sounds((0,))[0].seconds
