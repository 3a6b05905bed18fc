"""Elija babbles to many caregivers, and keeps their answers."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from elija_caregiver.phones import Pronunciation
from elija_core.acoustics import NUCLEUS
from elija_core.audio_files import resample
from elija_core.memory import Action, Change
from elija_core.motor import MotorSpace
from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_executive.units.babbles import babbles
from elija_executive.units.syllables import GLIDE
from elija_synth.core import MaedaSynthesiser
from tools.raising.caregivers import Caregiver
from tools.raising.interests import heard_in, most_wordlike

_FORMS = (
    "CVC", "CV", "CVCV", "CVC", "CCVC", "VC", "CVCC", "CVCVC", "CVCC", "CCV", "CVCCV", "CVCV",
    "VCV", "CCVCC", "CVCVCV", "CVVC", "CVCCVC", "VCC",
)  # fmt: skip
_BABBLES, _ANSWERED = 70_000, 9_000
_FAR, _SIMPLE = 0.75, 3
_PERTURBATION_SD = 0.05
_BATCH = 1000

Heard = list[tuple[tuple[int, ...], Pronunciation]]
"""The units of each babble that will be answered, and what a caregiver heard in it."""
Run = list[tuple[int, Pronunciation]]
"""Babbles that are made in a row, as their places in that list, and what was heard in each."""


@dataclass(frozen=True)
class Reply:
    """All that Elija gets: who spoke, the sound, and which of its babbles it had just made."""

    caregiver: str
    sound: Sound
    babbles: Sequence[int]


def units_to_try(record: Change, space: MotorSpace) -> list[Action]:
    """The open postures that the first lesson kept, and the plainest constriction of each kind.

    A kind is the set of parameters that are far from rest. It is tried if the lesson kept one of
    it, or if it is simple: one synthetic voice says some sounds too faintly for an LDA to keep.
    """
    ids = {unit.action for unit in record.units}
    tried = [action for action in record.actions if action.id in ids]
    kinds: dict[tuple[int, ...], list[Action]] = {}
    for unit in tried:
        if unit.shape not in (NUCLEUS, GLIDE):
            far = np.abs(unit.pattern.targets[0] - space.rest) > _FAR
            kinds.setdefault(tuple(np.flatnonzero(far)), []).append(unit)
    plainest = {
        min(kind, key=lambda unit: np.square(unit.pattern.targets[0] - space.rest).sum()).id
        for far, kind in kinds.items()
        if len(far) <= _SIMPLE or any(unit.kept for unit in kind)
    }
    return [
        replace(unit, kept=True)
        for unit in tried
        if unit.id in plainest or (unit.kept and unit.shape in (NUCLEUS, GLIDE))
    ]


def babbled(units: Sequence[Action], space: MotorSpace, folder: Path, pool: Executor) -> Heard:
    """Made once, and kept in the folder."""
    path = folder / "babbles.pickle"
    if not path.exists():
        rng = np.random.default_rng(0)
        plan = list(islice(babbles(units, _FORMS, _PERTURBATION_SD, space, rng), _BABBLES))
        batches = [plan[at : at + _BATCH] for at in range(0, len(plan), _BATCH)]
        heard = list(chain.from_iterable(tqdm(pool.map(_heard, batches), "babbling", len(batches))))
        chosen = rng.permutation(most_wordlike(heard, _ANSWERED))
        _keep(path, [(plan[at].parts, heard[at]) for at in chosen])
    return list(pickle.loads(path.read_bytes()))


def shares(heard: Heard, caregivers: Iterable[Caregiver]) -> Iterator[list[Run]]:
    """For each caregiver, the runs of babbles to answer."""
    source = cycle(enumerate(word for _, word in heard))
    return ([list(islice(source, length)) for length in each.runs] for each in caregivers)


def replies(caregiver: Caregiver, runs: Sequence[Run], folder: Path) -> list[Reply]:
    """Made once, and kept in the folder."""
    path = folder / f"{caregiver.name}.pickle"
    if not path.exists():
        rng = np.random.default_rng(zlib.crc32(caregiver.name.encode()))
        sounds = caregiver.answers([[word for _, word in run] for run in runs], rng)
        name = caregiver.name if caregiver.one_voice else ""
        found = [
            Reply(name, resample(sound, MICROPHONE_RATE_HZ), [at for at, _ in run])
            for sound, run in zip(sounds, runs, strict=True)
            if sound
        ]
        _keep(path, found)
    return list(pickle.loads(path.read_bytes()))


def _heard(batch: Sequence[Action]) -> list[Pronunciation]:
    synth = MaedaSynthesiser(MaedaSynthesiser.Settings(threads=1))
    utterances = synth.render([action.pattern for action in batch])
    with threadpool_limits(1):
        return heard_in((each.sound for each in utterances), np.random.default_rng(batch[0].id))


def _keep(path: Path, value: object) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(value))
    partial.replace(path)
