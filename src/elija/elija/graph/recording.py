"""Adding a recorder to a graph."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from elija.graph.description import NodeSpec, read_graph

if TYPE_CHECKING:
    from elija_bags.reading import Bag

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


def warn_of_losses(bag: Bag) -> None:
    if bag.lost:
        print(
            f"The recorder fell behind, and {bag.path} lacks {bag.lost} messages.", file=sys.stderr
        )


def announce(path: Path) -> None:
    """Say what has been recorded."""
    from elija_bags.reading import Bag  # Slow to import, and most runs have no bag.

    with Bag(path.expanduser()) as bag:
        warn_of_losses(bag)
        print(f"Bag: {bag.path.resolve()} ({sum(bag.counts().values())} messages)")
