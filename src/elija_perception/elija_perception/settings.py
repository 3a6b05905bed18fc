"""The perception node's settings."""

from typing import Literal

from pydantic import Field

from elija_core.settings import Settings


class EarSettings(Settings):
    front_end: str = Field(
        "default", pattern=r"^(default|gammatone|vocoder|wav2vec2|[\w.]+:[\w.]+)$"
    )
    """What is heard: default, gammatone, vocoder, or a FrontEnd of your own as module:Class.

    Or wav2vec2, a borrowed ear that was trained on transcribed speech.
    """
    search: Literal["all", "two-stage"] = "all"
    """Match a sound against every template, or first against one of each category."""
    parsing: Literal["connected", "pauses"] = "connected"
    """Find templates in fluent speech, or match each stretch between pauses on its own."""
    noise_floor: Literal["tracked", "calibrated"] = "tracked"
    """Follow the room's noise and any automatic gain, or keep what was measured at the start."""
    calibration_s: float = Field(1.5, ge=0.5, le=5)
    """The first unbroken sound of the stream, from which the room's noise is first measured."""
    closing_s: float = Field(0.25, ge=0.1, le=2)
    """The quiet that ends a segment. It must outlast the closure of a stop."""
    longest_s: float = Field(10, ge=1, le=29)
    """A segment is cut off at this length."""
    pause_s: float = Field(0.08, ge=0.03, le=1)
    """The quiet that separates syllables, when parsing by pauses."""
