"""Showing the executive's progress on stderr."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from tqdm import tqdm

from elija_core.lesson import Stage, State


@contextmanager
def progress_bars(words: int = 0) -> Iterator[Callable[[State], None]]:
    """A listener for states that draws a bar for each step; into a log, it redraws seldom.

    Elija can't know how many ``words`` are to come, but the bar can.
    """
    bars: dict[str, tqdm[NoReturn]] = {}

    def show(state: State) -> None:
        for step in bars.keys() - {state.step}:
            bars[step].n = bars[step].total
            bars.pop(step).close()
        if state.stage == Stage.IDLE:
            return
        total = max(state.total, words) if state.stage == Stage.LEARN_WORDS else state.total
        if state.step not in bars:
            bars[state.step] = tqdm(
                desc=state.step.ljust(16),
                total=total,
                initial=state.done,
                mininterval=0.1 if sys.stderr.isatty() else 10,
                miniters=0,
                bar_format="{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]",
                delay=1,  # It is drawn only once it is held, so that Ctrl-C always ends its line.
            )
            bars[state.step].delay = 0
            bars[state.step].refresh()
        bar = bars[state.step]
        bar.total = total
        bar.update(state.done - bar.n)

    try:
        yield show
    finally:
        for bar in bars.values():
            bar.close()
