"""The contract of a `Memory`. Each clause leaves it empty."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace

import numpy as np

from elija_core.acoustics import AcousticModel, Layer, Speaker
from elija_core.lesson import Signal, TurnKind
from elija_core.memory import Action, Association, Change, Note, Turn, Unit, Word
from elija_core.motor import MotorPattern
from elija_core.pcm import from_pcm
from elija_core.sound import MICROPHONE_RATE_HZ, NO_SOUND
from elija_evaluation.contracts.peers import Peers, expect, expect_refusal, same

_HEARD = from_pcm(np.arange(-32768, 32768, 41, dtype=np.int16), MICROPHONE_RATE_HZ)
_ROWS = np.linspace(-1, 2, 18, dtype=np.float32).reshape(6, 3)
_PAIR = np.array([0, 3], np.int32)
_LAYERS = Layer(_PAIR - 1, _ROWS[:5]), Layer(_PAIR[:1], _ROWS[:4])
_HMMS = _ROWS[0], 0 * _PAIR, _PAIR, _ROWS, _ROWS[1, :2], _ROWS[2, :2]
_STORED = Change(
    actions=(
        Action(0, "V", MotorPattern.of([0.1, -0.7], 0.2), (), 0.3, False),
        Action(1, "VV", MotorPattern.of([[0.1, -0.7]] * 2, [0.1, 0.2]), (0, 0), 1 / 3, True),
    ),
    turns=(
        Turn(0, TurnKind.ASK, -1, "b", _HEARD, Signal.SHOW, 1.25),
        Turn(1, TurnKind.TRY, 1, "b", NO_SOUND, Signal.ACCEPT, 0.5),
    ),
    associations=(Association(0, 1, 4, 1.5, 0.25),),
    words=(Word("b", 0, 1, True), Word("a", 0, -1, False)),
    notes=(Note("it's", '"é;--"'),),
    units=(Unit(0, 2, 0.125),),
    models=(
        AcousticModel("an LDA", _LAYERS[:1], *_HMMS),
        AcousticModel("raised", _LAYERS, *_HMMS, _ROWS[3, :2], _ROWS, _ROWS[4]),
    ),
    speakers=(Speaker(0, "raised", 1, 4, _ROWS[0], _ROWS[1, :2], _ROWS[2], _ROWS[:3]),),
)
_RECALLED = replace(_STORED, turns=tuple(replace(t, heard=NO_SOUND) for t in _STORED.turns))


@contextmanager
def _filled(peers: Peers) -> Iterator[None]:
    peers.memory.commit(_STORED)
    try:
        yield
    finally:
        peers.memory.revert(peers.memory.recall(), Change())


def _expect_recalled(peers: Peers, expected: Change) -> None:
    recalled = peers.memory.recall()
    for table in (field.name for field in fields(Change)):
        expect(same(getattr(recalled, table), getattr(expected, table)), f"its {table} differ")
    expect(same(peers.memory.words(), expected.words), "its words, asked for alone, differ")


def recalls(peers: Peers) -> None:
    """recalls what was stored exactly, with words in the order met"""
    with _filled(peers):
        _expect_recalled(peers, _RECALLED)


def keeps_audio(peers: Peers) -> None:
    """keeps every sample of the caregiver's audio"""
    with _filled(peers):
        silence, heard = peers.memory.sounds((1, 0))
        expect(same(heard, _HEARD), "the caregiver's audio came back changed")
        expect(not len(silence.samples), "a turn with no answer has audio")


def replaces(peers: Peers) -> None:
    """replaces a record that has the same key"""
    word = Word("b", 0, 0, False)
    models = _STORED.models[0], replace(_STORED.models[0], front_end="raised")
    with _filled(peers):
        peers.memory.commit(Change(words=(word,), models=models[1:]))
        _expect_recalled(peers, replace(_RECALLED, words=(word, _STORED.words[1]), models=models))


def is_atomic(peers: Peers) -> None:
    """refuses to replace a turn, and then stores nothing of that change"""
    change = Change(actions=(replace(_STORED.actions[0], id=2),), turns=_STORED.turns[:1])
    with _filled(peers):
        expect_refusal(lambda: peers.memory.commit(change), "a turn twice")
        _expect_recalled(peers, _RECALLED)


def reverts(peers: Peers) -> None:
    """erases what is reverted, and restores what it replaced"""
    note = Note(_STORED.notes[0].key, "1")
    with _filled(peers):
        peers.memory.revert(Change(turns=_STORED.turns[1:]), Change(notes=(note,)))
        _expect_recalled(peers, replace(_RECALLED, turns=_RECALLED.turns[:1], notes=(note,)))


CLAUSES = recalls, keeps_audio, replaces, is_atomic, reverts
