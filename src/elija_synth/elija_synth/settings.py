"""What can be chosen about the voice."""

from typing import Literal

from pydantic import Field

from elija_core.settings import Settings


class SynthSettings(Settings):
    scale: float = Field(0.8, ge=0.45, le=1.3)
    """The tract's length over that of Maeda's adult woman: 0.5 is a newborn's, 0.8 the papers'."""
    growth: Literal["uniform", "vlam"] = "uniform"
    """With ``vlam`` a small tract has a child's short pharynx; ``uniform`` shrinks all alike."""
    f0_hz: float = Field(345.0, ge=60, le=800)
    """Mid-range pitch. The pitch parameter spans half an octave each way. The papers use 400."""
    extended: bool = True
    """Adds five parameters for consonants, and coarticulation. Off, it has the papers' ten."""
    edition: int = Field(2, ge=1, le=2)
    """Of the extended tract. A run keeps the one it began with, so its words sound the same."""
    breathing: bool = False
    """Lung pressure falls as air is spent, and a long utterance runs out of breath."""
    threads: int = Field(2, ge=1, le=256)
    """How many cores a large batch may use. It never changes a sound."""

    @property
    def edition_in_use(self) -> int:
        """The papers' tract has only the first."""
        return self.edition if self.extended else 1
