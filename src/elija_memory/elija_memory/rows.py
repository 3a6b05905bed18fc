"""Records as the rows that store them, and back."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elija_core.acoustics import STATES, AcousticModel, Layer, Speaker
from elija_core.lesson import Signal, TurnKind
from elija_core.memory import Action, Association, Change, Note, Turn, Unit, Word
from elija_core.motor import MotorPattern
from elija_core.pcm import from_pcm, to_pcm
from elija_core.sound import NO_SOUND, Sound
from elija_memory.checksums import Row, checked

Rows = dict[str, list[Row]]
"""By table, in an order that keeps the foreign keys."""

_STORING = {
    "turns": "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?)",  # A turn is never replaced.
    "words": "INSERT INTO words VALUES (NULL, ?1, ?2, ?3, ?4)"
    " ON CONFLICT (object_id) DO UPDATE SET turn = ?2, action = ?3, accepted = ?4",
}


def rows_of(change: Change) -> Rows:
    rows: Rows = {
        "actions": [_action_row(action) for action in change.actions],
        "turns": [
            (int(t.index), int(t.kind), int(t.action), t.object_id, int(t.signal), t.seconds)
            for t in change.turns
        ],
        "sounds": [
            (int(turn.index), turn.heard.rate_hz, to_pcm(turn.heard).tobytes())
            for turn in change.turns
            if len(turn.heard.samples)
        ],
        "associations": [
            (int(a.turn), int(a.action), int(a.category), float(a.confirmed), float(a.refuted))
            for a in change.associations
        ],
        "words": [
            (word.object_id, int(word.turn), int(word.action), bool(word.accepted))
            for word in change.words
        ],
        "notes": [astuple(note) for note in change.notes],
        "units": [
            (int(unit.action), float(unit.confirmed), float(unit.refuted)) for unit in change.units
        ],
        "models": [_model_row(model) for model in change.models],
        "layers": [
            (m.front_end, depth, _ints(each.offsets), each.weights.shape[1], _floats(each.weights))
            for m in change.models
            for depth, each in enumerate(m.layers)
        ],
        "prosodies": [
            (model.front_end, model.prosody.shape[1], _floats(model.prosody))
            for model in change.models
            if model.prosody.size
        ],
        "speakers": [_speaker_row(speaker) for speaker in change.speakers],
    }
    return {table: own for table, own in rows.items() if own}


def store(database: sqlite3.Connection, rows: Rows) -> None:
    for front_end, *_ in rows.get("models", ()):
        database.execute("DELETE FROM layers WHERE front_end = ?", (front_end,))
        database.execute("DELETE FROM prosodies WHERE front_end = ?", (front_end,))
    for table, own in rows.items():
        replacing = f"REPLACE INTO {table} VALUES ({', '.join('?' * len(own[0]))})"
        database.executemany(_STORING.get(table, replacing), own)


def erase(database: sqlite3.Connection, change: Change) -> None:
    """Erase the records that have the keys of these."""
    turns = [(int(turn.index),) for turn in change.turns]
    front_ends = [(model.front_end,) for model in change.models]
    keys: dict[str, Sequence[Row]] = {
        "speakers WHERE front_end = ? AND id = ?": [
            (speaker.front_end, int(speaker.id)) for speaker in change.speakers
        ],
        "layers WHERE front_end = ?": front_ends,
        "prosodies WHERE front_end = ?": front_ends,
        "models WHERE front_end = ?": front_ends,
        "units WHERE action = ?": [(int(unit.action),) for unit in change.units],
        "notes WHERE key = ?": [(note.key,) for note in change.notes],
        "words WHERE object_id = ?": [(word.object_id,) for word in change.words],
        "associations WHERE turn = ? AND action = ?": [
            (int(each.turn), int(each.action)) for each in change.associations
        ],
        "sounds WHERE turn = ?": turns,
        "turns WHERE turn = ?": turns,
        "actions WHERE id = ?": [(int(action.id),) for action in change.actions],
    }
    for where, own in keys.items():
        if own:
            database.executemany(f"DELETE FROM {where}", own)


def recalled(database: sqlite3.Connection) -> Change:
    """Everything but the caregiver's audio."""
    rows = partial(checked, database)
    layers, prosodies = sorted(rows("layers")), list(rows("prosodies"))
    notes = database.execute("SELECT * FROM notes ORDER BY key")
    return Change(
        actions=tuple(_action(*row) for row in rows("actions")),
        turns=tuple(
            Turn(index, TurnKind(kind), action, name, NO_SOUND, Signal(signal), seconds)
            for index, kind, action, name, signal, seconds in database.execute(
                "SELECT * FROM turns"
            )
        ),
        associations=tuple(
            Association(*row) for row in database.execute("SELECT * FROM associations")
        ),
        words=words(database),
        notes=tuple(Note(*row) for row in notes),
        units=tuple(Unit(*row) for row in database.execute("SELECT * FROM units")),
        models=tuple(_model(layers, prosodies, *row) for row in sorted(rows("models"))),
        speakers=tuple(_speaker(*row) for row in sorted(rows("speakers"))),
    )


def words(database: sqlite3.Connection) -> tuple[Word, ...]:
    rows = checked(database, "words")
    return tuple(Word(name, turn, action, bool(yes)) for name, turn, action, yes in rows)


def sound(database: sqlite3.Connection, turn: int) -> Sound:
    """What the caregiver said in a turn."""
    for _, rate_hz, samples in list(checked(database, "sounds", turn)):
        return from_pcm(np.frombuffer(samples, "<i2"), rate_hz)
    return NO_SOUND


def _action_row(action: Action) -> tuple[Any, ...]:
    pattern = action.pattern
    arrays = (pattern.targets, pattern.durations_s, pattern.betas)
    shapes = (pattern.targets.shape[:-1], pattern.durations_s.shape, pattern.betas.shape)
    if set(shapes) != {(pattern.durations_s.size,)} or not pattern.targets.size:
        raise ValueError(f"action {action.id} needs targets, each with a duration and a beta")
    blobs = *map(_floats, arrays), _ints(action.parts)
    return (int(action.id), action.shape, *blobs, float(action.value), bool(action.kept))


def _action(
    id_: int,
    shape: str,
    targets: bytes,
    durations_s: bytes,
    betas: bytes,
    parts: bytes,
    value: float,
    kept: int,
) -> Action:
    values, seconds, stiffness = (np.frombuffer(b, "<f4") for b in (targets, durations_s, betas))
    pattern = MotorPattern(values.reshape(len(seconds), -1), seconds, stiffness)
    return Action(id_, shape, pattern, tuple(np.frombuffer(parts, "<i4").tolist()), value, kept > 0)


def _model_row(model: AcousticModel) -> tuple[Any, ...]:
    hmms = len(model.units)
    if (
        {len(model.positions), len(model.confirmed), len(model.refuted)} != {hmms}
        or model.means.shape != (STATES * hmms, len(model.silence))
        or model.voiceprints.shape[1] != len(model.voice_variances)
    ):
        raise ValueError(f"the arrays of the acoustic model {model.front_end!r} differ in size")
    whose = _floats(model.silence), _ints(model.units), _ints(model.positions)
    rest = model.means, model.confirmed, model.refuted, model.usual, model.voiceprints
    return (model.front_end, *whose, *map(_floats, rest), _floats(model.voice_variances))


def _model(
    all_layers: Sequence[Row], prosodies: Sequence[Row], front_end: str, *blobs: bytes
) -> AcousticModel:
    layers = tuple(
        Layer(np.frombuffer(offsets, "<i4"), _matrix(np.frombuffer(weights, "<f4"), outputs))
        for owner, _, offsets, outputs, weights in all_layers
        if owner == front_end
    )
    units, positions = (np.frombuffer(blob, "<i4") for blob in blobs[1:3])
    silence, means, confirmed, refuted, usual, voiceprints, variances = (
        np.frombuffer(blob, "<f4") for blob in (blobs[0], *blobs[3:])
    )
    hmms = units, positions, _matrix(means, len(silence)), confirmed, refuted
    voices = usual, _matrix(voiceprints, len(variances)), variances
    prosody = [
        _matrix(np.frombuffer(weights, "<f4"), accents)
        for owner, accents, weights in prosodies
        if owner == front_end
    ]
    return AcousticModel(front_end, layers, silence, *hmms, *voices, *prosody)


def _speaker_row(speaker: Speaker) -> tuple[Any, ...]:
    if len(speaker.residuals) != len(speaker.occupancy):
        raise ValueError(f"speaker {speaker.id} needs a row of residuals for each occupancy")
    sums = speaker.voiceprint, speaker.observation, speaker.occupancy, speaker.residuals
    counts = speaker.id, speaker.turn, speaker.utterances
    return (speaker.front_end, *map(int, counts), *map(_floats, sums))


def _speaker(front_end: str, id_: int, turn: int, utterances: int, *blobs: bytes) -> Speaker:
    voiceprint, observation, occupancy, flat = (np.frombuffer(blob, "<f4") for blob in blobs)
    residuals = _matrix(flat, len(flat) // max(len(occupancy), 1))
    return Speaker(id_, front_end, turn, utterances, voiceprint, observation, occupancy, residuals)


def _floats(values: NDArray[Any]) -> bytes:
    return values.astype("<f4").tobytes()


def _ints(values: Any) -> bytes:
    return np.array(values, "<i4").tobytes()


def _matrix(values: NDArray[np.float32], columns: int) -> NDArray[np.float32]:
    return values.reshape(-1 if columns else 0, columns)
