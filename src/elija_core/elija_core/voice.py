"""Speaking one pattern at a time, at the speed of a batch."""

from __future__ import annotations

from collections.abc import Sequence

from elija_core.motor import MotorPattern, Synthesiser, Utterance


class Voice:
    """Holds the last rehearsed batch. Rehearsing changes when a sound is made, never the sound."""

    def __init__(self, synth: Synthesiser) -> None:
        self._synth = synth
        self._ready: dict[bytes, Utterance] = {}

    def rehearse(self, patterns: Sequence[MotorPattern]) -> None:
        """Render these in one batch, in place of the last, ready for `speak`."""
        keys = [pattern.to_bytes() for pattern in patterns]
        self._ready = dict(zip(keys, self._synth.render(patterns), strict=True))

    def speak(self, pattern: MotorPattern) -> Utterance:
        """The pattern's utterance, rendered now unless it was rehearsed."""
        return self._ready.get(pattern.to_bytes()) or self._synth.render([pattern])[0]
