"""summary.json: a run in figures."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel

from elija.files.word_lists import distinct, file_name
from elija.infant import Infant
from elija_core.lesson import Signal, TurnKind, object_id_of
from elija_core.memory import NO_ACTION, Turn


class WordResult(BaseModel):
    word: str
    file: str | None
    """The try that Elija keeps as its word, within the run's folder."""
    accepted: bool
    tries: int
    """How many it offered for a verdict. To name the object later is no new try."""
    kept_try: int | None = None
    """Which of them it keeps, from 1."""


class Summary(BaseModel):
    words_taught: int
    words_accepted: int
    caregiver_seconds: float
    """All the audio time of the lesson: both speakers' sounds, and the listening between."""
    utterances: int
    """The sounds that Elija made to the caregiver: babbles and tries."""
    babbles: int
    responses: int
    """The babbles that the caregiver answered."""
    wall_seconds: float
    stage_seconds: dict[str, float]
    preset: str
    language: str
    seed: int
    words: list[WordResult]


def summarise(infant: Infant, wall_seconds: float) -> Summary:
    record, recipe = infant.record, infant.recipe
    met = {word.object_id: word for word in record.words}
    tries = _tries(record.turns)
    words = [
        WordResult(
            word=name,
            file=None if word.action == NO_ACTION else f"words/{file_name(name)}",
            accepted=word.accepted,
            tries=len(own := tries[word.object_id]),
            kept_try=own.index(word.action) + 1 if word.action in own else None,
        )
        for name in distinct(recipe.words)
        if (word := met.get(object_id_of(name)))
    ]
    babbles = {turn.index for turn in record.turns if turn.kind == TurnKind.BABBLE}
    notes = {note.key: note.text for note in record.notes}
    stages: dict[str, float] = {"discovery": 0, **json.loads(notes.get("seconds", "{}"))}
    return Summary(
        words_taught=len(words),
        words_accepted=sum(word.accepted for word in words),
        caregiver_seconds=round(sum(turn.seconds for turn in record.turns), 2),
        utterances=sum(turn.action != NO_ACTION for turn in record.turns),
        babbles=len(babbles),
        responses=len(babbles & {association.turn for association in record.associations}),
        wall_seconds=round(max(wall_seconds, sum(stages.values())), 2),
        stage_seconds={stage: round(seconds, 2) for stage, seconds in stages.items()},
        preset=recipe.preset,
        language=recipe.language,
        seed=recipe.settings["executive"]["seed"],
        words=words,
    )


def _tries(turns: Iterable[Turn]) -> dict[str, list[int]]:
    """For each object, the action of each try. The log has a naming turn as a try too."""
    tries, accepted = defaultdict(list), set()
    for turn in turns:
        if turn.kind == TurnKind.TRY and (turn.object_id, turn.action) not in accepted:
            tries[turn.object_id].append(turn.action)
            if turn.signal == Signal.ACCEPT:
                accepted.add((turn.object_id, turn.action))
    return tries
