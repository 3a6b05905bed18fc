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
        self._ready = dict(zip(map(_key, patterns), self._synth.render(patterns), strict=True))

    def speak(self, pattern: MotorPattern) -> Utterance:
        return self._ready.get(_key(pattern)) or self._synth.render([pattern])[0]


def _key(pattern: MotorPattern) -> bytes:
    return pattern.targets.tobytes() + pattern.durations_s.tobytes() + pattern.betas.tobytes()
