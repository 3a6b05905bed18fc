"""The audio node's core: two streams that stay open, and open again when a device comes back."""

from __future__ import annotations

import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from elija_body.audio import devices
from elija_body.audio.devices import Device
from elija_core.audio_files import resample
from elija_core.pcm import to_pcm
from elija_core.settings import Settings
from elija_core.sound import Sound

BLOCK_S = 0.05
_STALLED_S = 2.0
_RETRY_S = 0.5
_WARM_UP_BLOCKS = 6
"""A device that has just woken up may swallow its first 100 ms or so."""


class AudioSettings(Settings):
    microphone: str = ""
    """Part of its name, as `elija doctor` lists it. Empty is the system's default."""
    loudspeaker: str = ""
    """Part of its name, as `elija doctor` lists it. Empty is the system's default."""
    channels: int | None = Field(None, ge=1, le=64)
    """How many channels to record. By default, all of a sound card's and one of a server's."""
    buffer_s: float = Field(0.04, ge=0.01, le=0.5)
    """The sound that waits in the loudspeaker's buffer. Raise it if Elija's voice crackles."""


class Events(Protocol):
    """What a `SoundCard` tells its owner, from a thread of its own."""

    def opened(self, microphone: Device) -> None:
        """The blocks that follow are at this device's rate, with its channels."""

    def recorded(self, block: bytes) -> None:
        """Interleaved S16LE frames."""

    def playing(self, stamp_ns: int, start_ns: int) -> None:
        """The sound with this stamp leaves the loudspeaker at ``start_ns``, by `time.time_ns`."""

    def glitch(self, kind: str) -> None:
        """A buffer has run over or dry. The stream goes on."""

    def trouble(self, reason: str) -> None:
        """Why there is no sound; empty once there is."""


@dataclass
class _Clip:
    pcm: NDArray[np.int16]
    stamp_ns: int
    played: int = 0


class SoundCard:
    """Raises ValueError if the devices aren't there at first. Later, it waits for them."""

    Settings = AudioSettings

    def __init__(self, settings: AudioSettings, *, events: Events) -> None:
        self._settings = settings
        self._events = events
        self._clips: deque[_Clip] = deque()
        self._news: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._closing = threading.Event()
        # Digital silence puts amplifiers and wireless speakers to sleep; this is 90 dB down.
        self._hiss = np.random.default_rng(0).integers(-1, 2, (1 << 16, 1), np.int16)
        self._open()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def play(self, sound: Sound, stamp_ns: int) -> None:
        """Queue a whole sound, and return at once."""
        self._clips.append(_Clip(to_pcm(resample(sound, self.loudspeaker.rate_hz)), stamp_ns))

    def close(self) -> None:
        """Finish what is being played, and let go of the devices."""
        deadline = time.monotonic() + _STALLED_S
        while self._clips and time.monotonic() < deadline:
            time.sleep(BLOCK_S)
        time.sleep(self._latency_s + BLOCK_S)
        self._closing.set()
        self._thread.join(2 * _STALLED_S)

    def _open(self) -> None:
        sounddevice, settings = devices.portaudio(), self._settings
        self.microphone = devices.find("input", settings.microphone, settings.channels)
        self.loudspeaker = devices.find("output", settings.loudspeaker)
        self._blocks = 0
        self._clips.clear()  # The turn that they belong to is taken again.
        self._news.put(partial(self._events.opened, self.microphone))
        with ExitStack() as streams:
            for kind, device, callback, block_s, latency_s in (
                ("Output", self.loudspeaker, self._fill, settings.buffer_s / 2, settings.buffer_s),
                ("RawInput", self.microphone, self._take, BLOCK_S, 10 * BLOCK_S),
            ):
                try:
                    stream = getattr(sounddevice, f"{kind}Stream")(
                        device=device.index,
                        samplerate=device.rate_hz,
                        channels=device.channels,
                        dtype="int16",
                        blocksize=round(block_s * device.rate_hz),
                        latency=latency_s,
                        callback=callback,
                    )
                    streams.callback(stream.close)
                    if kind == "Output":
                        self._latency_s: float = stream.latency
                    stream.start()
                except sounddevice.PortAudioError as error:
                    raise ValueError(f"{device.name!r} won't open: {error}") from error
            self._filled_at = self._taken_at = time.monotonic()
            self._streams = streams.pop_all()

    def _serve(self) -> None:
        while not self._closing.is_set():
            with suppress(queue.Empty):
                self._news.get(timeout=_RETRY_S)()
            if time.monotonic() - min(self._filled_at, self._taken_at) > _STALLED_S:
                self._reconnect()
        self._streams.close()

    def _reconnect(self) -> None:
        lost = self.microphone if self._taken_at < self._filled_at else self.loudspeaker
        self._events.trouble(f"{lost.name!r} has stopped; waiting for it to come back")
        self._streams.close()
        self._news = queue.SimpleQueue()
        while not self._closing.wait(_RETRY_S):
            try:
                devices.rescan()
                self._open()
            except (ValueError, OSError, devices.portaudio().PortAudioError):
                continue
            return

    def _take(self, data: Any, _frames: int, _times: Any, status: Any) -> None:
        if status.input_overflow:
            self._news.put(partial(self._events.glitch, "input overflow"))
        self._taken_at = time.monotonic()
        self._blocks += 1
        if self._blocks == _WARM_UP_BLOCKS:
            self._news.put(partial(self._events.trouble, ""))
        if self._blocks >= _WARM_UP_BLOCKS:
            self._news.put(partial(self._events.recorded, bytes(data)))

    def _fill(self, out: NDArray[np.int16], frames: int, times: Any, status: Any) -> None:
        if status.output_underflow and self._clips:
            self._news.put(partial(self._events.glitch, "output underflow"))
        self._filled_at = time.monotonic()
        out[:] = self._hiss[:frames]
        if not self._clips:
            return
        clip = self._clips[0]
        if not clip.played:
            ahead_s = times.outputBufferDacTime - times.currentTime
            ahead_s = ahead_s if 0 < ahead_s < _STALLED_S else self._latency_s
            start_ns = time.time_ns() + round(ahead_s * 1e9)
            self._news.put(partial(self._events.playing, clip.stamp_ns, start_ns))
        part = clip.pcm[clip.played : clip.played + frames]
        out[: len(part)] = part[:, None]
        clip.played += frames
        if clip.played >= len(clip.pcm):
            self._clips.popleft()
