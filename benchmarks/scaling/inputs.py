"""A small input of every kind, and one ten times the usual size."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import cycle, islice, product
from pathlib import Path
from typing import TypeVar

import numpy as np
import soundfile

from elija.infant import MAX_REPEAT_S, Infant
from elija.learning import learn
from elija.runs.folders import Folder
from elija.runs.in_process import Cores
from elija.runs.recipes import node_settings
from elija_core.audio_files import write_sound
from elija_core.lesson import Signal, TurnKind, object_id_of
from elija_core.memory import Association, Change, Note, Turn, Word
from elija_core.motor import MotorPattern
from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_synth.parameters import MAX_SECONDS

WORDS = 2190
ANSWERS = 20_000
RECORDING_S = 3600
T = TypeVar("T")


@dataclass(frozen=True)
class Inputs:
    run: Folder
    """A finished run, which also holds the files below."""
    words: list[str]
    answers: list[Sound]
    patterns: list[MotorPattern]
    """One for each word."""
    phrase: Sound
    recording_s: float

    @property
    def is_large(self) -> bool:
        return len(self.words) == WORDS

    def file(self, name: str) -> Path:
        return self.run.path / name

    def write_files(self) -> Inputs:
        self.file("words.txt").write_text("\n".join(self.words))
        write_sound(self.file("phrase.wav"), self.phrase)
        seconds = min(self.recording_s, MAX_SECONDS - 0.1)
        targets = repeated(self.patterns[0].targets.tolist(), round(10 * seconds))
        self.file("pattern.json").write_text(json.dumps({"targets": targets, "durations_s": 0.1}))
        self.file("examples").mkdir()
        for word, sound in zip(self.words, self.answers, strict=False):
            write_sound(self.file("examples") / f"{word}.wav", sound)
        hush = np.random.default_rng(0).normal(0, 1e-3, MICROPHONE_RATE_HZ)
        with soundfile.SoundFile(self.file("recording.wav"), "w", MICROPHONE_RATE_HZ, 1) as file:
            answers = cycle(self.answers)
            while file.frames < self.recording_s * MICROPHONE_RATE_HZ:
                file.write(np.r_[next(answers).samples, hush])
        return self


def made_up_words(count: int) -> list[str]:
    return [
        "".join(w)
        for w in islice(product("ao", "bdgmnlfsvz", "aeiou", "bdgmnlfsvz", "aeiou"), count)
    ]


def repeated(items: Iterable[T], count: int) -> list[T]:
    return list(islice(cycle(items), count))


def small(path: Path) -> Inputs:
    words = made_up_words(3)
    brief = {"executive": {"course": {"sounds": {"rounds": 2, "babbles": 60}}}}
    learn(path, words, preset="quick", settings=brief, in_process=True, progress=lambda _: None)
    with Infant(path) as infant:
        answers = infant.memory.sounds(tuple(tie.turn for tie in infant.record.associations))
        patterns = list(map(infant.pattern, words))
    return Inputs(Folder(path), words, answers, patterns, answers[0], 1).write_files()


def large(path: Path, seed: Inputs) -> Inputs:
    """The small run with its records copied many times, since such a lesson would take an hour."""
    folder, words = Folder(path), made_up_words(WORDS)
    path.mkdir()
    shutil.copy(seed.run.memory, folder.memory)
    recipe = seed.run.read_recipe().model_copy(update={"words": words})
    folder.recipe.write_text(recipe.model_dump_json())
    with Cores(recipe.cores, node_settings(recipe, folder)) as cores:
        memory = cores.build("memory")
        memory.commit(_copies(memory.recall(), seed, words))
    noises = np.random.default_rng(0).normal(0, 1e-3, 16 * ANSWERS + 20 * MICROPHONE_RATE_HZ)
    answers = [
        Sound(each.samples + noises[16 * at :][: len(each.samples)].astype("f4"), each.rate_hz)
        for at, each in enumerate(repeated(seed.answers, ANSWERS))
    ]
    speech = np.concatenate([each.samples for each in seed.answers])
    phrase = Sound(speech[: MAX_REPEAT_S * MICROPHONE_RATE_HZ], MICROPHONE_RATE_HZ)
    patterns = repeated(seed.patterns, WORDS)
    return Inputs(folder, words, answers, patterns, phrase, RECORDING_S).write_files()


def _copies(record: Change, seed: Inputs, words: list[str]) -> Change:
    """Answered babbles, and then for each new word its showing and a verdict on a try."""
    known = {action.id: action for action in record.actions}
    names = [object_id_of(word) for word in words[len(seed.words) :]]
    said = repeated((known[tie.action] for tie in record.associations), ANSWERS - len(seed.answers))
    said += repeated((known[word.action] for word in record.words), len(names))
    actions = [replace(action, id=id_) for id_, action in enumerate(said, max(known) + 1)]
    turns: list[Turn] = []
    ties, lexicon = [], []
    for action, name, heard in zip(
        actions, [""] * (len(said) - len(names)) + names, cycle(seed.answers)
    ):
        at = len(record.turns) + len(turns)
        turn = replace(record.turns[0], index=at, action=action.id, object_id=name, heard=heard)
        if name:
            turns.append(replace(turn, kind=TurnKind.ASK, signal=Signal.SHOW))
            turn = replace(turn, index=at + 1, kind=TurnKind.TRY, signal=Signal.ACCEPT)
            turn = replace(turn, heard=record.turns[0].heard)
            lexicon.append(Word(name, at, action.id, accepted=True))
        else:
            ties.append(Association(at, action.id, 0, 0, 0))
        turns.append(turn)
    named = Note("step naming", str(len(words)))
    return Change(tuple(actions), tuple(turns), tuple(ties), tuple(lexicon), (named,))
