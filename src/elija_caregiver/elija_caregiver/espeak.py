"""espeak-ng, which is under the GPL, as a separate and repeatable process."""

from __future__ import annotations

import marshal
import subprocess
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from elija_core.sound import Sound


class Manner(NamedTuple):
    """espeak-ng's own scales: words a minute, and 0 to 99 for the pitch and its range."""

    rate: int
    pitch: int
    pitch_range: int


class Espeak:
    """One voice. Its process ends with this object, or with the program."""

    def __init__(self, voice: str) -> None:
        worker = Path(__file__).with_name("espeak_worker.py")
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", str(worker), voice],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        weakref.finalize(self, _end, self._process)
        greeting = self._reply()
        if isinstance(greeting, str):
            raise ValueError(greeting)
        self._rate_hz: int = greeting

    def read(self, voice: str, texts: Sequence[str]) -> list[str]:
        """How `voice` reads each plain text, in IPA with spaces between the phonemes."""
        return list(self._ask("read", voice, list(texts)))

    def say(
        self, phonemes: str, manner: Manner, rising: bool = False
    ) -> tuple[Sound, list[tuple[str, int]]]:
        """Speak espeak-ng's phoneme names. Also gives each one's name and first sample."""
        audio, starts = self._ask("say", phonemes, rising, *manner)
        samples = (np.frombuffer(audio, np.int16) / 32768).astype(np.float32)
        return Sound(samples, self._rate_hz), starts

    def _ask(self, method: str, *arguments: Any) -> Any:
        assert self._process.stdin is not None
        marshal.dump((method, arguments), self._process.stdin)
        self._process.stdin.flush()
        return self._reply()

    def _reply(self) -> Any:
        assert self._process.stdout is not None
        try:
            return marshal.load(self._process.stdout)
        except EOFError:
            raise OSError("espeak-ng stopped unexpectedly") from None


def _end(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()
