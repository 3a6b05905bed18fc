"""Checking a microphone, a loudspeaker and the room between them."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from elija_body.audio import devices
from elija_body.audio.core import AudioSettings, SoundCard
from elija_body.audio.devices import Device
from elija_body.intake.channels import DEAD_DB, levels_db
from elija_body.intake.core import IntakeSettings
from elija_body.intake.formats import Format
from elija_body.intake.own_voice import echo_delay
from elija_core.audio_files import resample
from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import Floats, Sound

_QUIET_S, _PROBE_S, _ECHO_S = 1.0, 0.4, 2.2
_LOUD_ROOM_DB = -40.0
"""Speech comes in near -25 dBFS at a usual gain, and should be 15 dB above the noise."""
_SPARE_S = 0.2


@dataclass(frozen=True)
class Finding:
    text: str
    fix: str = ""
    """What to do about it, if it would spoil a lesson."""


def device_lines() -> list[str]:
    """Each device's name, channels and usual rate."""
    return [
        f"{each['name']!r}: {each['max_input_channels']} in, {each['max_output_channels']} out,"
        f" {each['default_samplerate']:g} Hz"
        for each in devices.portaudio().query_devices()
    ]


class _Recorder:
    """Implements the sound card's `Events`."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.glitches: list[str] = []
        self.grown = threading.Event()

    def opened(self, microphone: Device) -> None:
        pass

    def recorded(self, block: bytes) -> None:
        self.data += block
        self.grown.set()

    def playing(self, stamp_ns: int, start_ns: int) -> None:
        pass

    def glitch(self, kind: str) -> None:
        self.glitches.append(kind)

    def trouble(self, reason: str) -> None:
        pass

    def wait(self, stream: Format, seconds: float) -> int:
        """Record this much more, and give the frames so far."""
        wanted = len(self.data) + seconds * stream.rate_hz * stream.frame_bytes
        deadline = time.monotonic() + seconds + 10
        while len(self.data) < wanted:
            if time.monotonic() > deadline:
                raise ValueError("the microphone opens, but sends no sound; plug it in again")
            self.grown.wait(1)
            self.grown.clear()
        return len(self.data) // stream.frame_bytes


def examine(audio: AudioSettings, intake: IntakeSettings) -> Iterator[Finding]:
    """Listen to the room for a second, then play a short hiss and listen for it."""
    noise = np.random.default_rng(0).normal(0, 0.08, round(_PROBE_S * RATE))
    probe = Sound((noise * np.hanning(len(noise)) ** 0.25).astype(np.float32), RATE)
    recorder = _Recorder()
    with closing(SoundCard(audio, events=recorder)) as card:
        for role, device in {
            "Microphone": card.microphone,
            "Loudspeaker": card.loudspeaker,
        }.items():
            yield Finding(f"{role}: {device.name!r}, {device.channels} x {device.rate_hz} Hz")
        stream = Format(card.microphone.rate_hz, card.microphone.channels)
        if (intake.channel or 0) >= stream.channels:
            raise ValueError(f"intake.channel should be 0 to {stream.channels - 1}")
        yield Finding("Keep quiet for four seconds. You should hear a short hiss.")
        played_at = recorder.wait(stream, _QUIET_S)
        card.play(probe, 0)
        recorder.wait(stream, _PROBE_S + _ECHO_S)
    frames = stream.frames(bytes(recorder.data))
    yield from diagnose(frames[:played_at], frames[played_at:], stream.rate_hz, probe, intake)
    if recorder.glitches:
        yield Finding(
            f"Glitches: {', '.join(recorder.glitches)}",
            f"close other programs, or use --set audio.buffer_s={min(3 * audio.buffer_s, 0.5):g}",
        )


def diagnose(
    quiet: Floats, after: Floats, rate_hz: int, probe: Sound, intake: IntakeSettings
) -> Iterator[Finding]:
    """From the frames (frames, channels) before and after the probe was played."""
    noise_db = np.median([levels_db(part) for part in np.array_split(quiet, 10)], axis=0)
    channel = int(np.argmax(noise_db > DEAD_DB)) if intake.channel is None else intake.channel
    if len(noise_db) > 1:
        levels = ", ".join(f"{place}: {level:.0f}" for place, level in enumerate(noise_db))
        yield Finding(f"Noise by channel, in dBFS: {levels}")
    heard = resample(Sound(np.ascontiguousarray(after[:, channel]), rate_hz), RATE).samples
    delay, noise = echo_delay(probe.samples, heard), noise_db[channel]
    if noise <= DEAD_DB and delay is None:
        yield Finding(
            f"Channel {channel} is silent",
            "unmute the microphone, or choose another with --set audio.microphone=NAME",
        )
        return
    quieter = "find a quieter room, or turn the gain down and sit nearer the microphone"
    yield Finding(f"Room noise: {noise:.0f} dBFS", quieter * bool(noise > _LOUD_ROOM_DB))
    if delay is None:
        yield Finding("The microphone doesn't hear the loudspeaker: fine, if you heard a hiss")
        return
    delay_s, echo = delay / RATE, heard[delay : delay + len(probe.samples)]
    longer = f"use --set intake.longest_delay_s={delay_s + 2 * _SPARE_S:.1f}"
    yield Finding(
        f"Elija's voice comes back after {1000 * delay_s:.0f} ms, at {levels_db(echo):.0f} dBFS",
        longer * (delay_s + _SPARE_S > intake.longest_delay_s),
    )
    if np.abs(after[:, channel]).max() > 0.98:
        yield Finding("The microphone clips", "turn down its gain or the loudspeaker")
