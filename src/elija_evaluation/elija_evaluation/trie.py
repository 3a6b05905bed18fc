"""Many token sequences as one, so that a decoder reads a shared beginning once."""

from __future__ import annotations

from collections.abc import Sequence

import torch


class Trie:
    """Sequences that follow one prompt. Node i holds ``tokens[i]`` at ``depths[i]``."""

    def __init__(self, prompt: Sequence[int], sequences: Sequence[Sequence[int]]) -> None:
        nodes: dict[tuple[int, ...], int] = {}
        whole = [(*prompt, *sequence) for sequence in sequences]
        paths = [
            [nodes.setdefault(tokens[: end + 1], len(nodes)) for end in range(len(tokens))]
            for tokens in whole
        ]
        self.tokens = torch.tensor([prefix[-1] for prefix in nodes])
        self.depths = torch.tensor([len(prefix) - 1 for prefix in nodes])
        self.parents = torch.tensor([nodes.get(prefix[:-1], 0) for prefix in nodes])
        self.ends = torch.tensor([path[-1] for path in paths])
        """The node at which each sequence ends."""
        self.ancestors = torch.zeros(len(nodes), len(nodes), dtype=torch.bool)
        """(nodes, nodes): row i marks node i and all that lead to it."""
        for node, parent in enumerate(self.parents.tolist()):
            self.ancestors[node] = self.ancestors[parent]
            self.ancestors[node, node] = True
        self.members = self.ancestors[self.ends, len(prompt) :].float()
        """(sequences, nodes after the prompt): 1 where the node is part of the sequence."""
