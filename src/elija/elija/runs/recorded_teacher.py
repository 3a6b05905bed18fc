"""Teaching from a folder of recordings, which grows and is corrected between runs."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from elija.files.word_lists import distinct, tidy
from elija.infant import Infant
from elija.runs import caregiver_names
from elija.runs.folders import Folder, NodeSettings, Recipe
from elija.runs.in_process import Cores
from elija.runs.recipes import node_settings
from elija.runs.teachers import Nodes, Report, Teacher
from elija.settings import RAISED
from elija_caregiver import recordings
from elija_caregiver.recordings import Batch
from elija_core.lesson import NotReadyError, TurnKind, object_id_of
from elija_core.memory import NO_ACTION
from elija_core.sound import Sound
from elija_executive.agent import Agent
from elija_executive.amendments import amendment
from elija_executive.step import AWAITED
from elija_memory.shipped import raised_model

_CORE = "elija_caregiver.recorded:RecordedCaregiver"
_RENDERED_AT_ONCE = 256


class Recordings(Teacher):
    """A run takes what is new in the folder. The rest costs no try, and no caregiver's time."""

    preset = "live"

    def __init__(self, path: Path, in_process: bool = False) -> None:
        if not path.is_dir():
            raise ValueError(f"--caregiver is simulated, live or a folder, and {path} is none")
        super().__init__(in_process)
        self._path = path.resolve()
        self._words: dict[str, Sound] = {}
        self._files: dict[str, Path] = {}
        self._batches: list[Batch] = []
        self._unused: dict[Path, str] = {}
        self.name = caregiver_names.name_of(str(self._path))

    def prepare(
        self, words: Sequence[str] | None, overrides: NodeSettings, run: Folder
    ) -> tuple[Sequence[str] | None, NodeSettings]:
        if self._path.is_relative_to(run.clips.resolve()):
            raise ValueError(f"Elija writes its own words in {run.clips}; give another --out")
        recorded, self._batches = recordings.words_in(self._path), recordings.batches_in(self._path)
        others = [] if run.path.resolve() == self._path else recordings.other_files(self._path)
        self._unused = {path: "not a recording" for path in others if path != run.path.resolve()}
        # An empty folder is where the first babbles go.
        if self._unused and not (recorded or self._batches):
            raise ValueError(f"{self._path} holds no recordings of words, such as ball.wav")
        paths = {object_id_of(word): path for word, path in recorded.items()}
        for word in words or ():
            if object_id_of(word) not in paths:
                raise ValueError(f"{self._path} has no recording of {word!r}")
        for word in distinct(tidy(words or recorded)) if recorded else ():
            if (speech := recordings.speech_in(path := paths.pop(object_id_of(word)))).seconds:
                self._words[word], self._files[word] = speech, path
            else:
                self._unused[path] = "no speech"
        if recorded and not (self._words or self._batches):
            raise ValueError(f"{path} holds no speech, and {self._path} has no other word")
        self._unused |= dict.fromkeys(paths.values(), "not in the word list")
        return list(self._words) or None, overrides

    def teach(self, nodes: Nodes, settings: NodeSettings, report: Report, folder: Folder) -> None:
        caregiver_names.remember(self._path)
        with Infant(folder.path) as infant:
            late, words = self._late_answers(infant), list(self._new_words(infant))
        if late:
            _amend(folder, infant.recipe, late)
        own = {"folder": str(self._path), "words": list(self._words) if late else words}
        caregiver = nodes["caregiver"].model_copy(update={"core": _CORE, "parameters": {}})
        try:
            self._run({**nodes, "caregiver": caregiver}, settings | {"caregiver": own}, report)
        except NotReadyError:
            self._tell_what_was_heard(folder, finished=False)
            raise NotReadyError(self._awaited_batch(folder).advice) from None
        self._tell_what_was_heard(folder, finished=True)

    def _late_answers(self, infant: Infant) -> dict[int, Sound]:
        """By turn, those that were saved or replaced after Elija had said their babbles."""
        turns = self._babble_turns(infant)
        return {
            turn: answer.speech
            for batch in self._batches
            for babble, answer in batch.answers.items()
            for turn in turns.get(babble, ())
            if not recordings.was_heard_as(answer.speech, *infant.memory.sounds((turn,)))
        }

    def _new_words(self, infant: Infant) -> Iterator[str]:
        """Those that Elija has not tried from the recording as it is now."""
        met = {word.object_id: word for word in infant.record.words if word.action != NO_ACTION}
        for word, speech in self._words.items():
            if not (
                object_id_of(word) in met and recordings.was_heard_as(speech, infant.model(word))
            ):
                yield word

    def _awaited_batch(self, folder: Folder) -> Batch:
        """The batch with Elija's next babble, which is exported if it has not been."""
        with Infant(folder.path) as infant:
            notes = {note.key: json.loads(note.text) for note in infant.record.notes}
            if notes.get(AWAITED, {}).get("turn") != len(infant.record.turns):
                raise ValueError("recordings can answer only the babbles of `Step.babble`")
            patterns = {action.id: action.pattern for action in infant.record.actions}
            babbles = infant.perform([patterns[action] for action in notes[AWAITED]["actions"]])
        awaited = (b for b in self._batches if recordings.digest(babbles[0]) in b.babbles)
        return next(awaited, None) or recordings.export_babbles(self._path, babbles)

    def _tell_what_was_heard(self, folder: Folder, finished: bool) -> None:
        with Infant(folder.path) as infant:
            turns = self._babble_turns(infant)
            answered = {association.turn for association in infant.record.associations}
            unheard = list(self._new_words(infant))
        unused = dict(self._unused)
        for batch in (batch for batch in self._batches if not batch.is_awaited):
            heard = {each for each in batch.babbles if answered.intersection(turns.get(each, ()))}
            count = f"{len(heard)} of {len(batch.babbles)}"
            print(f"Elija heard {count} answers to {batch.folder.name}.", file=sys.stderr)
            for babble, answer in batch.answers.items():
                if babble not in heard:
                    said = babble in turns
                    unused[answer.file] = (
                        "no speech" if said else "this run has not said its babble"
                    )
        if finished and self._words:
            count = f"{len(self._words) - len(unheard)} of {len(self._words)}"
            print(f"Elija heard {count} words.", file=sys.stderr)
            why = "Elija did not hear it, or already has that word accepted"
            unused |= {self._files[word]: why for word in unheard}
        for path, why in unused.items():
            print(f"Not used: {path} ({why})", file=sys.stderr)

    def _babble_turns(self, infant: Infant) -> dict[bytes, list[int]]:
        """The turns in which Elija said each babble, if any have been exported."""
        patterns = {action.id: action.pattern for action in infant.record.actions}
        said = [t for t in infant.record.turns if t.kind == TurnKind.BABBLE and self._batches]
        turns: dict[bytes, list[int]] = {}
        for start in range(0, len(said), _RENDERED_AT_ONCE):
            some = said[start : start + _RENDERED_AT_ONCE]
            sounds = infant.perform([patterns[turn.action] for turn in some])
            for turn, sound in zip(some, sounds, strict=True):
                turns.setdefault(recordings.digest(sound), []).append(turn.index)
        return turns


def _amend(folder: Folder, recipe: Recipe, late: dict[int, Sound]) -> None:
    """A model that the run inherited can't be fitted again, since its answers are elsewhere."""
    with Cores(recipe.cores, node_settings(recipe, folder)) as cores:
        agent = Agent(**cores.peers(cores.build("synth")))
        is_own = not recipe.origin or (
            recipe.origin == RAISED and not raised_model(agent.perception.front_end())
        )
        agent.memory.revert(*amendment(agent, late, refit=is_own))
