"""Deciding which part of a stream shows the room, when the stream may hold digital silence."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from elija_core.room_noise import is_room_noise, is_sustained_voice
from elija_core.sound import Floats
from elija_perception.noise_floor import NoiseFloor
from elija_perception.noise_model import BANDS, is_digital_silence

_MUTE = 10  # Silent frames in a row. Fewer are a dropout.
_NO_FRAMES = np.zeros((0, len(BANDS.centres_hz)), np.float32)


class Calibrator:
    """Holds frames back until the room's noise is known, and then passes them on, measured.

    The room is measured in the first unbroken sound of the calibration's length, so the zeros with
    which a headset begins are passed over. A shorter sound that ends in silence, or a sustained
    voice after silence, has come through a noise gate, and is measured against that silence.
    """

    def __init__(self, length: int, tracking: bool, audio: Callable[[int], Floats]) -> None:
        """``length`` is in frames. ``audio`` gives the samples of so many frames that are held."""
        self._length, self._tracking, self._audio = length, tracking, audio
        self._floor: NoiseFloor | None = None
        self._held = _NO_FRAMES
        self._silent_frames = 0
        self._was_muted = False

    @property
    def may_hold_speech(self) -> bool:
        """Whether a sound has broken a digital silence, and is still held."""
        return self._was_muted and not is_digital_silence(self._held).all()

    def feed(self, powers: Floats) -> Iterator[Floats]:
        """From powers (frames, bands), results of `NoiseFloor.measure`. Use each as it comes."""
        start, previous = 0, -1
        for frame in np.flatnonzero(is_digital_silence(powers)).tolist():
            self._silent_frames = 1 + self._silent_frames * (frame == previous + 1)
            previous = frame
            if self._silent_frames % _MUTE == 0:
                yield from self._measure(powers[start : frame + 1], self._length)
                yield from self._on_mute()
                start = frame + 1
        self._silent_frames *= previous == len(powers) - 1
        yield from self._measure(powers[start:], self._length)

    def finish(self) -> Iterator[Floats]:
        """The stream has ended, so the room is measured in whatever is held."""
        return self._measure(_NO_FRAMES, least=1)

    def _measure(self, powers: Floats, least: int) -> Iterator[Floats]:
        if self._floor is None:
            powers = self._held = np.concatenate([self._held, powers])
            sounding = np.flatnonzero(~is_digital_silence(powers))[: self._length]
            if len(sounding) < least:
                return
            if self._was_muted and is_sustained_voice(self._audio(int(sounding[-1]) + 1)):
                self._floor = NoiseFloor.of_silence(self._tracking)
            else:
                self._floor = NoiseFloor(powers[sounding], self._tracking)
            self._held = _NO_FRAMES
        yield self._floor.measure(powers)

    def _on_mute(self) -> Iterator[Floats]:
        self._was_muted = True
        if self._floor is None:
            held, self._held = self._held, _NO_FRAMES
            if is_digital_silence(held).all() or is_room_noise(self._audio(len(held))):
                yield np.zeros((len(held), 3), np.float32)
            else:
                yield NoiseFloor.of_silence(tracking=False).measure(held)
        elif not self._floor.has_heard_the_room:
            self._floor = None
