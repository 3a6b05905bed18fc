"""From the pieces of her word to an action."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from elija_core.memory import Action
from elija_core.sound import Floats
from elija_executive.mind import Mind
from elija_executive.units.parsing import Piece
from elija_executive.units.prototypes import Prototypes
from elija_executive.units.syllables import GLIDE, NUCLEUS, postures_of, strung

P = {"V": (0.07, 0.32), "G": (0.06, 0.15), "F": (0.09, 0.2), "N": (0.07, 0.16), "C": (0.075, 0.12), "tempo": 1.0}


def saying(mind: Mind, prototypes: Prototypes, pieces: Sequence[Piece], hop_s: float) -> Action:
    """Each piece's unit, for as long as she took over it, within what its kind of movement takes."""
    units = [mind.actions[int(prototypes.units[piece.entry])] for piece in pieces]
    seconds = [
        np.clip((piece.end - piece.start) * hop_s * P["tempo"], *P[unit.shape])
        for piece, unit in zip(pieces, units, strict=True)
    ]
    return strung(mind.next_action, units, postures_of(units), seconds, mind.space)
