"""What the executive relies on in each node. The same checks run on a core and on a process."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from elija_evaluation.contracts import caregiver, memory, perception, reward, synth
from elija_evaluation.contracts.peers import Broken, Peers

CONTRACTS = {
    "synth": synth.CLAUSES,
    "perception": perception.CLAUSES,
    "reward": reward.CLAUSES,
    "memory": memory.CLAUSES,
    "caregiver": caregiver.CLAUSES,
}
"""Each clause is a function of the `Peers`, whose docstring states what it checks."""


@dataclass(frozen=True)
class Finding:
    node: str
    clause: str
    breach: str
    """Empty if the node keeps the clause."""


def check(node: str, peers: Peers) -> Iterator[Finding]:
    """Try each clause of a node's contract."""
    for clause in CONTRACTS[node]:
        breach = ""
        try:
            clause(peers)
        except Broken as error:
            breach = str(error)
        except Exception as error:
            breach = f"raised {type(error).__name__}: {error}"
        yield Finding(node, clause.__doc__ or clause.__name__, " ".join(breach.split()))
