"""Whisper's forward pass (Radford et al., 2022), arranged for scoring given texts on a CPU.

It departs from the `transformers` model, whose weights it reads, only in how it spends time: the
matrix products may be in bfloat16 while the residual stream stays in float32, attention is a
plain product for each head, and logits are never kept.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import conv1d, gelu, layer_norm, linear

from elija_evaluation.trie import Trie

_HEAD_WIDTH = 64
_FRAMES = 1500
_VOCABULARY_BLOCK = 2048


@dataclass(frozen=True)
class Hearing:
    """The keys and values that each decoder layer attends to, and each frame's log weight."""

    layers: list[tuple[Tensor, Tensor]]
    log_weights: Tensor | None


class Whisper:
    def __init__(self, weights: Mapping[str, Tensor], dtype: torch.dtype) -> None:
        self._dtype = dtype
        self._full = weights
        self._fast = {name: weight.to(dtype) for name, weight in weights.items()}

    def hear(self, mel: Tensor, stride: int) -> Hearing:
        """Encode a log-mel spectrogram (bands, frames) that ends in silence, as if padded to 30 s.

        With a ``stride`` over 1, one frame of the padding stands for that many, and attention
        weights it to match.
        """
        x = gelu(conv1d(mel, *self._pair("encoder.conv1"), padding=1))
        x = gelu(conv1d(x, *self._pair("encoder.conv2"), padding=1, stride=2)).T
        heard = len(x)
        x = torch.cat([x[:-1], x[-2].expand(_FRAMES - heard, -1), x[-1:]])
        kept = torch.cat([torch.arange(heard), torch.arange(heard, _FRAMES, stride)])
        x = (x + self._full["encoder.embed_positions.weight"])[kept]
        log_weights = ((kept >= heard) * math.log(stride)).to(self._dtype) if stride > 1 else None
        for layer in self._layers("encoder"):
            x += self._attend(x, f"{layer}.self_attn", None, log_weights)
            x += self._feed_forward(x, layer)
        x = self._norm(x, "encoder.layer_norm").to(self._dtype)
        layers = [self._keys(x, f"{layer}.encoder_attn") for layer in self._layers("decoder")]
        return Hearing(layers, log_weights)

    def read(self, hearing: Hearing, trie: Trie) -> Tensor:
        """The decoder's last state at every node: (nodes, width)."""
        x = self._full["decoder.embed_tokens.weight"][trie.tokens]
        x += self._full["decoder.embed_positions.weight"][trie.depths]
        mask = torch.where(trie.ancestors, 0, -torch.inf).to(self._dtype)
        for layer, keys in zip(self._layers("decoder"), hearing.layers, strict=True):
            x += self._attend(x, f"{layer}.self_attn", None, mask)
            x += self._attend(x, f"{layer}.encoder_attn", keys, hearing.log_weights)
            x += self._feed_forward(x, layer)
        return self._norm(x, "decoder.layer_norm")

    def embeddings(self, tokens: Tensor) -> Tensor:
        """A token's logit is the dot product of its embedding with the decoder's state."""
        return self._full["decoder.embed_tokens.weight"][tokens]

    def logits(self, state: Tensor) -> Tensor:
        """Of every token, in float32, from one state of the decoder."""
        return self._full["decoder.embed_tokens.weight"] @ state

    def normaliser(self, states: Tensor, near: Tensor) -> Tensor:
        """log sum exp of each state's logits. Taking ``near`` off first keeps bfloat16 precise."""
        states, near = states.to(self._dtype), near.to(self._dtype)
        blocks = torch.split(self._fast["decoder.embed_tokens.weight"], _VOCABULARY_BLOCK)
        sums = [linear(block, states, -near).float().logsumexp(0) for block in blocks]
        return torch.stack(sums).logsumexp(0) + near

    def _attend(
        self, x: Tensor, name: str, keys: tuple[Tensor, Tensor] | None, bias: Tensor | None
    ) -> Tensor:
        x = self._norm(x, f"{name}_layer_norm").to(self._dtype)
        query = self._linear(x, f"{name}.q_proj") * _HEAD_WIDTH**-0.5
        parts = (part.split(_HEAD_WIDTH, 1) for part in (query, *(keys or self._keys(x, name))))
        heads = [
            (q @ k.T if bias is None else torch.addmm(bias, q, k.T)).softmax(1) @ v
            for q, k, v in zip(*parts, strict=True)
        ]
        return self._linear(torch.cat(heads, 1), f"{name}.out_proj")

    def _keys(self, x: Tensor, name: str) -> tuple[Tensor, Tensor]:
        return self._linear(x, f"{name}.k_proj"), self._linear(x, f"{name}.v_proj")

    def _feed_forward(self, x: Tensor, layer: str) -> Tensor:
        x = self._norm(x, f"{layer}.final_layer_norm").to(self._dtype)
        return self._linear(gelu(self._linear(x, f"{layer}.fc1")), f"{layer}.fc2")

    def _linear(self, x: Tensor, name: str) -> Tensor:
        return linear(x, self._fast[f"{name}.weight"], self._fast.get(f"{name}.bias"))

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return layer_norm(x, x.shape[-1:], *self._pair(name))

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self._full[f"{name}.weight"], self._full[f"{name}.bias"]

    def _layers(self, half: str) -> list[str]:
        count = sum(name.startswith(half) and name.endswith("fc1.bias") for name in self._full)
        return [f"{half}.layers.{index}" for index in range(count)]
