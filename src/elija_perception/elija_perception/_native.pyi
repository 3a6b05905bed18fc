from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from elija_core.sound import Floats, Ints

def vector_lanes() -> int:
    """The floats in one vector on this CPU."""

def viterbi(
    emissions: Floats,
    positions: Ints,
    entering: NDArray[np.float64],
    transitions: Floats,
    endings: Floats,
) -> tuple[list[tuple[int, int, int]], float]:
    """The least costly sequence of HMMs, with their frames, and its cost. See units/decoding.py."""

class Filters:
    def __init__(self, bands: Floats) -> None:
        """``bands`` is (bands, 13): a gain, then b, a1, a2 for each of four sections."""
    @property
    def state_size(self) -> int: ...
    def stream_powers(self, samples: Floats, hop: int, state: Floats) -> Floats:
        """Powers (frames, bands) of each whole hop. ``state`` starts as zeros and is updated."""
    def batch_powers(self, sounds: Sequence[Floats], hop: int) -> Floats:
        """Powers (frames, bands) of each whole hop of each sound, one sound after another."""

class Bank:
    def __init__(self, sequences: Sequence[Floats]) -> None:
        """Copy sequences of shape (frames, width) into the layout that the kernels search."""
    @property
    def lengths(self) -> Ints: ...
    def sequence(self, index: int) -> Floats: ...
    def cepstra(
        self,
        transform: Floats,
        mean_share: float,
        slope_weight: float,
        slope_reach: int,
        softness: float,
        floor: Floats,
        echo: float,
        decay: float,
        tail_frames: int,
    ) -> Bank:
        """Take these sequences as band powers, and give their features. See cepstra.py."""
    def align(
        self, query: Floats, gaps: Floats, diagonal: float, penalty: float, squared: bool
    ) -> Floats:
        """The cost of the cheapest path through the query and each sequence. See dtw.py."""
    def connect(
        self,
        query: Floats,
        gaps: Floats,
        diagonal: float,
        penalty: float,
        squared: bool,
        entry: float,
        keep: int,
    ) -> tuple[NDArray[np.void], Floats]:
        """One-pass DTW. See dtw.py.

        Gives the best endings (frames, keep), each a record of cost, sequence and start frame, and
        the cost (frames + 1,) of the best parse of all that comes before each frame.
        """
