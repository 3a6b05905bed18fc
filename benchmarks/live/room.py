"""The air between a sound server's loudspeaker, its microphone and a caregiver."""

from __future__ import annotations

import io
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from benchmarks.live.sound_server import SoundServer
from elija_caregiver.air import pink_loop
from elija_caregiver.recogniser import PADDING_S
from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import Floats, Sound

_BLOCK = RATE // 100
AUDIBLE = 3e-4
_PAUSE_BLOCKS = 20


@dataclass(frozen=True)
class Acoustics:
    noise_db: float = -52.0
    """Pink noise, against full scale. The caregiver speaks at about -23 dB."""
    echo_db: float = 0.0
    """The loudspeaker at the microphone."""
    delay_s: float = 0.4
    """From the loudspeaker to the microphone. The caregiver's voice takes as long."""
    reverberation_s: float = 0.3


class VirtualRoom:
    """Long-lived streams carry everything, since a new stream for each clip loses its ends."""

    def __init__(self, server: SoundServer, acoustics: Acoustics) -> None:
        self.utterances: queue.SimpleQueue[tuple[int, Sound]] = queue.SimpleQueue()
        """Each of Elija's, with when it was over."""
        self.onsets_ns: list[int] = []
        """When each utterance began to leave the loudspeaker, by `time.time_ns`."""
        random = np.random.default_rng(0)
        self._noise = _pink(random) * np.float32(10 ** (acoustics.noise_db / 20))
        self._noise_heard = 0
        self._response = _response(random, acoustics.reverberation_s)
        self._echo = 10 ** (acoustics.echo_db / 20)
        self._speech: deque[Floats] = deque()
        self._speaker = server.stream("speaker.monitor", RATE, 0.01)
        # The buffer is the delay, and a long one also rides out a busy machine.
        self._air = server.stream("microphone", RATE, acoustics.delay_s)
        self._hum = server.stream("microphone", RATE, 1)
        for job in (self._carry, self._keep_humming):
            threading.Thread(target=_until_closed, args=[job], daemon=True).start()

    def say(self, samples: Floats) -> None:
        """Have the caregiver say this now, in place of whatever is being said."""
        whole = np.pad(samples, (0, -len(samples) % _BLOCK))
        self._speech = deque(whole.reshape(-1, _BLOCK))

    def at_caregiver(self, sound: Sound) -> Sound:
        """With the room's reverberation, and its noise, which is there before and after too."""
        dry = np.pad(sound.samples, round(PADDING_S * RATE))
        wet = np.convolve(dry, self._response)[: len(dry)]
        positions = self._noise_heard + np.arange(len(wet))
        self._noise_heard += len(wet)
        return Sound(wet + self._noise.take(positions, mode="wrap"), RATE)

    def _carry(self) -> None:
        ringing = np.zeros(_BLOCK + len(self._response) - 1, np.float32)
        blocks: list[Floats] = []
        quiet = 0
        with io.BufferedReader(self._speaker) as speaker:
            while len(block := np.frombuffer(speaker.read(4 * _BLOCK), np.float32)) == _BLOCK:
                audible = np.flatnonzero(np.abs(block) > AUDIBLE)
                if len(audible):
                    ringing += self._echo * np.convolve(block, self._response)
                    if not blocks:
                        ago_ns = int(_BLOCK - audible[0]) * 10**9 // RATE
                        self.onsets_ns.append(time.time_ns() - ago_ns)
                quiet = 0 if len(audible) else quiet + 1
                if blocks or len(audible):
                    blocks.append(block)
                if blocks and quiet == _PAUSE_BLOCKS:
                    samples = np.concatenate(blocks[: 4 - _PAUSE_BLOCKS])
                    self.utterances.put((time.time_ns(), Sound(samples, RATE)))
                    blocks = []
                speech = self._speech
                self._air.write((ringing[:_BLOCK] + (speech.popleft() if speech else 0)).tobytes())
                ringing = np.concatenate([ringing[_BLOCK:], np.zeros(_BLOCK, np.float32)])

    def _keep_humming(self) -> None:
        while True:
            self._hum.write(self._noise.tobytes())


def _until_closed(job: Callable[[], None]) -> None:
    with suppress(OSError, ValueError):
        job()


def _pink(random: np.random.Generator) -> Floats:
    noise = pink_loop(1 << 18, random)
    return np.asarray(noise / noise.std(), np.float32)


def _response(random: np.random.Generator, reverberation_s: float) -> Floats:
    """The direct sound, and a tail with a tenth of its energy."""
    seconds = np.arange(round(reverberation_s * RATE)) / RATE
    tail = random.normal(size=len(seconds)) * 10 ** (-3 * seconds / reverberation_s)
    tail *= 0.1**0.5 / np.linalg.norm(tail)
    tail[0] = 1
    return np.asarray(tail, np.float32)
