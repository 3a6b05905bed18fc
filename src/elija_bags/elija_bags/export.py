"""A lesson as WAV files on one time line, with Praat TextGrids and a table of turns.

Each file is new, and its owner's alone.
"""

from __future__ import annotations

import bisect
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from praatio import textgrid

from elija_bags.lesson import Lesson, Span, Take, samples
from elija_bags.storage import claimed
from elija_core.lesson import Signal, TurnKind
from elija_core.pcm import to_pcm
from elija_core.sound import MICROPHONE_RATE_HZ

Row = dict[str, Any]

_MOST_SAMPLES = 2**31 - 64
"""What a 16-bit WAV file can hold."""
_BLOCK = samples(30)


def check_length(lesson: Lesson) -> None:
    rate_hz = max(lesson.voice_rate_hz, MICROPHONE_RATE_HZ)
    hours, most = lesson.length / MICROPHONE_RATE_HZ / 3600, _MOST_SAMPLES / rate_hz / 3600
    if hours > most:
        raise ValueError(f"the lesson lasts {hours:.1f} hours, and a WAV file holds {most:.1f}")


def turns(lesson: Lesson, words: Mapping[str, str]) -> list[Row]:
    """A row for each take or, if there are none, for each segment. ``words`` is by object id."""
    if not lesson.takes:
        return [{"caregiver_start_s": _s(a), "caregiver_end_s": _s(b)} for a, b in lesson.segments]
    rows, word = [], ""
    for take, end in _timed(lesson):
        cue, gesture = take.cue, take.gesture
        object_id = cue.object_id or (gesture.object_id if gesture else "")
        if cue.kind != TurnKind.BABBLE:  # A babble after a word is practice of that word.
            word = words.get(object_id, object_id)
        silent = take.start + samples((take.voice[1] - take.voice[0]) / lesson.voice_rate_hz)
        answer = _answer(lesson, take, silent, end)
        rows.append(
            {
                "turn": cue.turn,
                "kind": cue.kind.name.lower(),
                "word": word,
                "start_s": _s(take.start),
                "end_s": _s(end),
                "elija_end_s": _s(min(silent, end)) if silent > take.start else None,
                "caregiver_start_s": answer and _s(answer[0]),
                "caregiver_end_s": answer and _s(answer[1]),
                "gesture": gesture.signal.name.lower() if gesture and gesture.signal else "",
                "counts": int(take.stands),
            }
        )
    return rows


def write_caregiver(lesson: Lesson, rows: list[Row], path: Path) -> None:
    """The microphone's stream, and beside it a TextGrid."""
    starts = range(0, lesson.length, _BLOCK)
    blocks = (to_pcm(lesson.room(at, min(at + _BLOCK, lesson.length))) for at in starts)
    _write_wav(path, MICROPHONE_RATE_HZ, blocks)
    said = {row["caregiver_start_s"]: row.get("word") for row in rows}
    tiers = {"speech": [(_s(a), _s(b), said.get(_s(a)) or "speech") for a, b in lesson.segments]}
    if lesson.gaps:
        tiers["gap"] = [(_s(start), _s(end), "missing") for start, end in lesson.gaps]
    if lesson.takes:
        tiers["gesture"] = [(row["start_s"], row["end_s"], row["gesture"]) for row in rows]
    _write_grid(lesson, tiers, path)


def write_elija(lesson: Lesson, rows: list[Row], path: Path) -> None:
    """Elija's utterances, each at the start of its turn, and beside them a TextGrid."""
    _write_wav(path, lesson.voice_rate_hz, _voice_track(lesson))
    voiced = [row for row in rows if row["elija_end_s"]]
    tiers = {
        "turn": [(row["start_s"], row["end_s"], f"{row['turn']} {row['kind']}") for row in rows],
        "utterance": [(r["start_s"], r["elija_end_s"], r["word"] or r["kind"]) for r in voiced],
    }
    _write_grid(lesson, tiers, path)


def _timed(lesson: Lesson) -> list[tuple[Take, int]]:
    """Each take, with where the next begins."""
    takes = [take for take in lesson.takes if take.start <= lesson.length]
    ends = [take.start for take in takes[1:]] + [lesson.length]
    return list(zip(takes, ends, strict=False))


def _answer(lesson: Lesson, take: Take, silent: int, end: int) -> Span | None:
    """The first speech after Elija's sound. A word must also end after its object is shown."""
    shown = take.readings[-1] if take.readings and take.cue.kind == TurnKind.ASK else 0
    if take.cue.kind == TurnKind.ASK and not (take.gesture and take.gesture.signal == Signal.SHOW):
        return None
    first, last = (bisect.bisect_left(lesson.segments, (at,)) for at in (silent, end))
    return next((span for span in lesson.segments[first:last] if span[1] > shown), None)


def _voice_track(lesson: Lesson) -> Iterator[Any]:
    def place(at: int) -> int:
        return round(at * lesson.voice_rate_hz / MICROPHONE_RATE_HZ)

    def silence(count: int) -> Iterator[Any]:
        return (np.zeros(min(_BLOCK, count - at), np.int16) for at in range(0, count, _BLOCK))

    written = 0
    for take, end in _timed(lesson):
        yield from silence(place(take.start) - written)
        yield (sound := to_pcm(lesson.voice(take))[: place(end) - place(take.start)])
        written = place(take.start) + len(sound)
    yield from silence(place(lesson.length) - written)


def _write_wav(path: Path, rate_hz: int, blocks: Iterable[Any]) -> None:
    with soundfile.SoundFile(claimed(path), "w", rate_hz, 1, "PCM_16") as file:
        for block in blocks:
            file.write(block)


def _write_grid(lesson: Lesson, tiers: Mapping[str, list[Any]], beside: Path) -> None:
    grid = textgrid.Textgrid(0, _s(lesson.length))
    for name, entries in tiers.items():
        filled = [(start, end, text) for start, end, text in entries if start < end and text]
        grid.addTier(textgrid.IntervalTier(name, filled, 0, _s(lesson.length)))
    grid.save(
        str(claimed(beside.with_suffix(".TextGrid"))), "long_textgrid", includeBlankSpaces=True
    )


def _s(place: int) -> float:
    return place / MICROPHONE_RATE_HZ
