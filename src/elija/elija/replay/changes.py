"""What a replay did otherwise than the recording."""

from __future__ import annotations

import bisect
from collections.abc import Sequence
from pathlib import Path

from elija.files.word_lists import distinct
from elija.infant import Infant
from elija_bags.lesson import Span, samples
from elija_core.lesson import Signal, TurnKind, object_id_of
from elija_core.memory import NO_ACTION

_MOVED = samples(0.005)
_VERDICTS = {Signal.ACCEPT: "accepted", Signal.NONE: "not judged"}


def segment_changes(old: Sequence[Span], new: Sequence[Span]) -> str:
    """A sentence on the segments, or nothing if they are the same."""
    missed, extra = len(old) - _overlapping(old, new), len(new) - _overlapping(new, old)
    alike = 0
    for start, end in old:
        near = new[bisect.bisect_left(new, (start - _MOVED,)) :][:1]
        alike += any(abs(a - start) <= _MOVED and abs(b - end) <= _MOVED for a, b in near)
    if alike == len(old) == len(new):
        return ""
    return (
        f"Of the {len(old)} recorded segments, {missed} were missed and"
        f" {len(old) - missed - alike} cut otherwise; {extra} more were found."
    )


def word_changes(recorded: Path, replayed: Path) -> list[dict[str, str]]:
    """For each word that the caregiver showed: how each run first read it, and what came of it."""
    old, new = _readings(recorded), _readings(replayed)
    unheard = "", "not heard"
    return [
        {
            "word": word,
            "recorded_units": old.get(word, unheard)[0],
            "replayed_units": new.get(word, unheard)[0],
            "recorded_verdict": old.get(word, unheard)[1],
            "replayed_verdict": new.get(word, unheard)[1],
        }
        for word in old | new
    ]


def _overlapping(these: Sequence[Span], those: Sequence[Span]) -> int:
    """How many of these share some time with one of those."""
    before = (bisect.bisect_left(those, (end,)) for _, end in these)
    return sum(
        n > 0 and those[n - 1][1] > start for n, (start, _) in zip(before, these, strict=True)
    )


def _readings(folder: Path) -> dict[str, tuple[str, str]]:
    """The units of Elija's first sound after each word, which owes nothing to feedback."""
    with Infant(folder) as infant:
        record, names = infant.record, distinct(infant.recipe.words)
    actions = {action.id: action for action in record.actions}
    first: dict[str, str] = {}
    signals: dict[int, Signal] = {}
    shown = ""
    for turn in record.turns:
        shown = turn.object_id if turn.kind == TurnKind.ASK else shown
        if turn.action != NO_ACTION:
            first.setdefault(shown, "+".join(map(str, actions[turn.action].parts)))
            signals.setdefault(turn.action, turn.signal)
    verdicts = {
        word.object_id: _VERDICTS.get(signals[word.action], "rejected")
        for word in record.words
        if word.action in signals
    }
    ids = {name: object_id_of(name) for name in names}
    return {name: (first[id_], verdicts[id_]) for name, id_ in ids.items() if id_ in verdicts}
