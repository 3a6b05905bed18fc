"""Finding PortAudio's devices by name, since their indices change when one is plugged in."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["input", "output"]

_ROLES = {"input": "microphone", "output": "loudspeaker"}
_USUAL_RATES_HZ = (48_000, 44_100, 16_000)
_MOST_REAL_CHANNELS = 16
"""A sound server claims 32 channels or more, and mixes to however many are asked for."""


@dataclass(frozen=True)
class Device:
    """A device, with a rate and a number of channels that it accepts."""

    index: int
    name: str
    rate_hz: int
    channels: int


def portaudio() -> Any:
    """The sounddevice module, whose import loads PortAudio and starts it."""
    try:
        import sounddevice
    except OSError as error:
        raise ValueError(
            "live sound needs PortAudio; on Debian or Ubuntu: apt install libportaudio2"
        ) from error
    except Exception as error:  # PortAudioError, which only the module that failed could name.
        raise _will_not_start(error) from error
    return sounddevice


def rescan() -> None:
    """PortAudio lists devices only when it starts. No stream may be open.

    Raises ValueError if it won't start again. A later call may succeed.
    """
    sounddevice = portaudio()
    with suppress(sounddevice.PortAudioError):  # It is not running, if the last call failed.
        sounddevice._terminate()
    try:
        sounddevice._initialize()
    except sounddevice.PortAudioError as error:
        raise _will_not_start(error) from error


def _will_not_start(error: Exception) -> ValueError:
    return ValueError(f"PortAudio won't start ({error}); check that the sound server is running")


def find(kind: Kind, name: str, channels: int | None = None) -> Device:
    """The device whose name is or holds ``name``; the system's default if that is empty."""
    sounddevice = portaudio()
    found = _named(kind, name) if name else _default(kind)
    most = found[f"max_{kind}_channels"]
    if channels and channels > most:
        raise ValueError(f"{found['name']!r} has {most} {kind} channels, not {channels}")
    every = most if most <= _MOST_REAL_CHANNELS else 1
    counts = [channels] if channels else [every] if kind == "input" else [1, 2, every]
    check = getattr(sounddevice, f"check_{kind}_settings")
    for rate_hz in (round(found["default_samplerate"]), *_USUAL_RATES_HZ):
        for count in counts:
            try:
                check(found["index"], count, "int16", samplerate=rate_hz)
            except sounddevice.PortAudioError as error:
                refusal = error
            else:
                return Device(found["index"], found["name"], rate_hz, count)
    raise ValueError(f"the {_ROLES[kind]} {found['name']!r} won't open: {refusal}")


def _default(kind: Kind) -> Any:
    sounddevice = portaudio()
    try:
        return sounddevice.query_devices(kind=kind)
    except sounddevice.PortAudioError as error:
        raise ValueError(
            f"there is no {_ROLES[kind]}: plug one in or, if a sound server such as PulseAudio or"
            " PipeWire has it, install ALSA's plugin (apt install libasound2-plugins)"
        ) from error


def _named(kind: Kind, name: str) -> Any:
    devices = list(portaudio().query_devices())
    usable = [each for each in devices if each[f"max_{kind}_channels"]]
    exact = [each for each in devices if _plain(each["name"]) == _plain(name)]
    alike = exact or [each for each in devices if _plain(name) in _plain(each["name"])]
    matches = [each for each in alike if each in usable]
    if len({each["name"] for each in matches}) == 1:
        return matches[0]
    if literal := [each for each in matches if each["name"] == name]:
        return literal[0]
    if matches:
        raise ValueError(f"{name!r} could be the {_ROLES[kind]} {_listed(matches, ' or ')}")
    if alike:
        raise ValueError(
            f"{alike[0]['name']!r} reports no {kind} channels: it has none, or another program"
            f" holds it; if that is a sound server, choose the {_ROLES[kind]} there, and name none"
        )
    raise ValueError(
        f"no {_ROLES[kind]} is named {name!r}; found {_listed(usable, ', ') or 'none'}"
    )


def _plain(name: str) -> str:
    """Without ALSA's card number, which changes like the index."""
    return re.sub(r"\(hw:\d+", "(hw:", " ".join(name.casefold().split()))


def _listed(devices: list[Any], between: str) -> str:
    return between.join(repr(each["name"]) for each in devices)
