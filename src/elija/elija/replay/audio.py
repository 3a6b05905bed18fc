"""Hearing the sound in a bag that holds no lesson to replay."""

from __future__ import annotations

import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from elija.graph.description import read_graph
from elija.replay.lesson import Cast
from elija.runs.folders import Folder
from elija.runs.in_process import Cores
from elija.runs.recipes import node_settings
from elija.settings import validated
from elija_bags.lesson import Lesson, Span, samples
from elija_bags.plain import unpack_audio
from elija_bags.reading import Bag
from elija_core.hearing import Heard
from elija_core.sound import MICROPHONE_RATE_HZ, Sound

_BLOCK = samples(5)
_BRIDGED = samples(0.25)
_LEAST_PIECE = samples(0.1)
"""Less of a segment on one side of a gap is only its margin."""
_SILENCE = Sound(np.zeros(samples(5), np.float32), MICROPHONE_RATE_HZ)
"""It closes what is being said as the bag ends, and fills a short bag's calibration."""


def heard_in(
    bag: Bag, scratch: Path, topic: str | None, intake: dict[str, object], who: Cast, local: bool
) -> Lesson:
    """The bag's sound, with the segments that perception finds in it."""
    core = read_graph(setup="robot")["intake"].core
    lesson = unpack_audio(bag, scratch, topic, validated("intake", core, intake))
    # The ear skips the gaps, since it would take their silence for a change of room.
    edges = [0, *chain.from_iterable(lesson.gaps), lesson.length]
    stretches = list(zip(edges[::2], edges[1::2], strict=True))
    blocks = (
        lesson.room(at, min(at + _BLOCK, end))
        for start, end in stretches
        for at in range(start, end, _BLOCK)
    )
    with _ear(who, local) as feed:
        found = [
            (samples(segment.start_s), samples(segment.end_s))
            for block in chain(blocks, [_SILENCE])
            for segment in feed(block).segments
        ]
    lesson.segments = list(_placed(found, stretches))
    return lesson


def _placed(spans: list[Span], stretches: list[Span]) -> Iterator[Span]:
    """Spans of the stretches heard end to end, as places in the stream. A long gap splits one."""
    befores = [0, *accumulate(end - start for start, end in stretches)]
    for start, end in spans:
        pieces: list[Span] = []
        for at in range(bisect.bisect(befores, start) - 1, len(stretches)):
            if befores[at] >= end:
                break
            shift = stretches[at][0] - befores[at]
            first, last = max(start, befores[at]) + shift, min(end, befores[at + 1]) + shift
            if pieces and first - pieces[-1][1] < _BRIDGED:
                first = pieces.pop()[0]
            pieces.append((first, last))
        yield from (p for p in pieces if len(pieces) == 1 or p[1] - p[0] >= _LEAST_PIECE)


@contextmanager
def _ear(who: Cast, local: bool) -> Iterator[Callable[[Sound], Heard]]:
    settings = node_settings(who.recipe, Folder(Path()))
    if local:
        with Cores(who.recipe.cores, settings) as cores:
            yield cores.build("perception").feed
    else:
        from elija.graph.listening import listening

        with listening(who.nodes["perception"], settings) as feed:
            yield feed
