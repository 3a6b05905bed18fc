"""The C++ inner loops. Lengths are in cm, areas in cm2, and a frame is a millisecond."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from elija_core.sound import Floats

MOVE: np.dtype[np.void]
"""From ``frame`` on, a channel heads for ``goal`` with stiffness ``beta``; 0 means no move."""

class Anatomy:
    """One speaker; cpp/model.hpp describes the fields."""

    def __init__(
        self,
        *,
        tongue: ArrayLike,
        lips: ArrayLike,
        larynx: ArrayLike,
        grid: ArrayLike,
        wall: ArrayLike,
        upper_lip: ArrayLike,
        area_law: ArrayLike,
        section_scale: ArrayLike,
        nose_areas: ArrayLike,
        pulse: ArrayLike,
        output_filter: ArrayLike,
        scale: float,
        f0_hz: float,
        glottis_depth: float,
        aspiration: float,
        creak: float,
        extended: bool,
        breathing: bool,
    ) -> None: ...

def lanes() -> int:
    """How many utterances this CPU performs at once."""

def perform(
    body: Anatomy, moves: NDArray[np.void], rows: Sequence[int], frames: Sequence[int], /
) -> list[tuple[Floats, Floats, Floats]]:
    """Samples, touch and trajectory of each score in ``moves`` (sum of rows, channels)."""

def outline(body: Anatomy, positions: Floats, /) -> NDArray[np.void]:
    """``areas``, ``lengths`` and adult ``inner`` and ``outer`` contours for (n, channels)."""

def ring(
    body: Anatomy, position: ArrayLike, areas: ArrayLike, lengths: ArrayLike, steps: int, /
) -> Floats:
    """The outflow, at 48 kHz, after an impulse of flow at the shut glottis of 29 sections."""
