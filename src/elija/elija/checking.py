"""Running the contract suite on a graph's nodes, as processes or in this one."""

from __future__ import annotations

import tempfile
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from elija.graph.description import NodeSpec, read_graph
from elija.runs.folders import NodeSettings
from elija.runs.in_process import Cores, LocalRoom
from elija.settings import merged, unknown
from elija_core.voice import Voice
from elija_evaluation import contracts
from elija_evaluation.contracts.peers import WORDS, Peers


def check_nodes(
    graph: Path | None = None, names: Sequence[str] = (), *, in_process: bool = False
) -> Generator[contracts.Finding]:
    """Each clause of the named nodes' contracts, or of all, and whether the node breaks it."""
    for name in set(names) - contracts.CONTRACTS.keys():
        raise ValueError(unknown("contract", name, contracts.CONTRACTS))
    nodes = {name: node for name, node in read_graph(graph).items() if name != "executive"}
    if in_process:
        connect = _cores
    else:
        from elija.graph.peers import peers as connect
    with tempfile.TemporaryDirectory() as folder:
        own = {"memory": {"path": f"{folder}/memory.sqlite"}, "caregiver": {"words": list(WORDS)}}
        settings = merged({name: node.parameters for name, node in nodes.items()}, own)
        with connect(nodes, settings) as peers:
            for name in names or contracts.CONTRACTS:
                yield from contracts.check(name, peers)


@contextmanager
def _cores(nodes: Mapping[str, NodeSpec], settings: NodeSettings) -> Iterator[Peers]:
    with Cores({name: node.core for name, node in nodes.items()}, settings) as cores:
        peers = cores.peers(cores.build("synth"))
        room = LocalRoom(Voice(peers["synth"]), cores.build("caregiver"), peers["perception"])
        yield Peers(**peers, room=room)
