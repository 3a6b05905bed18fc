"""Adding a recorder to a graph."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from elija.graph.description import NodeSpec, read_graph
from elija_core.sound import MICROPHONE_RATE_HZ

if TYPE_CHECKING:
    from elija_bags.lesson import Span
    from elija_bags.reading import Bag

_GAPS_NAMED = 10
_FOLLOWED = ("face", "synth", "perception", "executive")
"""The recorder finds a topic wherever these nodes have been told to."""


def recorder(bag: Path, graph: Path | str | None, run: Path | None = None) -> NodeSpec:
    """The node that records a new bag of the run in that folder."""
    if (bag := bag.expanduser().absolute()).exists() or bag.is_symlink():
        raise ValueError(f"{bag} exists, and a bag is never overwritten; give a new name")
    if run and run.resolve().is_relative_to(bag.resolve()):
        raise ValueError(f"{bag} can't be the bag and hold the run too; give the bag another name")
    file = Path(graph) if graph else None
    node, others = read_graph(file, "bag")["recorder"], read_graph(file, "robot")
    followed = [others[name].remappings for name in _FOLLOWED if name in others]
    remappings = {old: new for own in [*followed, node.remappings] for old, new in own.items()}
    return node.model_copy(update={"parameters": {"bag": str(bag)}, "remappings": remappings})


def warn_of_losses(bag: Bag, gaps: Sequence[Span] = ()) -> None:
    """Name what the bag lacks. Damage shows only once its messages have been read."""
    lines = bag.losses()
    for start, end in gaps[:_GAPS_NAMED]:
        start_s, end_s = start / MICROPHONE_RATE_HZ, end / MICROPHONE_RATE_HZ
        lines.append(
            f"{bag.path} has a gap: {end_s - start_s:.2f} s of sound are missing,"
            f" from {start_s:.2f} s to {end_s:.2f} s."
        )
    if rest := gaps[_GAPS_NAMED:]:
        seconds = sum(end - start for start, end in rest) / MICROPHONE_RATE_HZ
        lines.append(f"It has {len(rest)} more gaps, of {seconds:.2f} s in all.")
    for line in lines:
        print(line, file=sys.stderr)


def announce(path: Path) -> None:
    """Say what has been recorded."""
    from elija_bags.reading import Bag  # Slow to import, and most runs have no bag.

    with Bag(path.expanduser()) as bag:
        warn_of_losses(bag)
        print(f"Bag: {bag.path.resolve()} ({sum(bag.counts().values())} messages)")
