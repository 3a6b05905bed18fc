"""Hearing the sound in a bag that holds no lesson to replay."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from elija.graph.description import read_graph
from elija.replay.lesson import Cast
from elija.runs.folders import Folder
from elija.runs.in_process import Cores
from elija.runs.recipes import node_settings
from elija.settings import validated
from elija_bags.lesson import Lesson, samples
from elija_bags.plain import unpack_audio
from elija_bags.reading import Bag
from elija_core.hearing import Heard
from elija_core.sound import MICROPHONE_RATE_HZ, Sound

_BLOCK = samples(5)
_SILENCE = Sound(np.zeros(samples(5), np.float32), MICROPHONE_RATE_HZ)
"""It closes what is being said as the bag ends, and fills a short bag's calibration."""


def heard_in(
    bag: Bag, scratch: Path, topic: str | None, intake: dict[str, object], who: Cast, local: bool
) -> Lesson:
    """The bag's sound, with the segments that perception finds in it."""
    core = read_graph(setup="robot")["intake"].core
    lesson = unpack_audio(bag, scratch, topic, validated("intake", core, intake))
    blocks = (lesson.room(at, at + _BLOCK) for at in range(0, lesson.length, _BLOCK))
    with _ear(who, local) as feed:
        found = (each for block in chain(blocks, [_SILENCE]) for each in feed(block).segments)
        spans = [(samples(s.start_s), min(samples(s.end_s), lesson.length)) for s in found]
    lesson.segments = [(start, end) for start, end in spans if start < end]
    return lesson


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
