"""Finding utterances in a stream. The result does not depend on how the stream is cut up."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from elija_core.hearing import Heard, Segment
from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Sound
from elija_perception.noise_floor import BANDS, NoiseFloor
from elija_perception.settings import EarSettings

MARGIN_S = 0.06
"""The room that a segment includes on each side of its sound."""

_FAINT, _CLEAR = 1.3, 5.0  # Evidence that extends a segment, and that can begin one.
_RUN = 3  # Faint frames in a row that count as sound.
_RANGE = 10**-4.5  # What is this far below a segment's peak power is its echo.
_HOLD, _HOLD_RANGE = 6, 6.0  # Speech holds its power this many frames, within this factor,
_SPEECH_RANGE = 10**-2.5  # and is no further than this below its peak.
_BREATH = 50  # Frames after a segment in which a sound so far below it is only a breath.
_REACH = 35  # The most frames by which a weak onset or a burst extends speech.
_BARE_WORD_S, _ROOM_S = 0.8, 0.1


@dataclass
class _Stretch:
    """Sound that has begun, in frames since the stream began."""

    start: int
    end: int
    noise: float
    """The room's power at the start."""
    peak: float = 0
    """The greatest power that was held as speech is, or 0 if there has been only clatter."""
    held: int = 0
    """Where speech was last heard."""


class Segmenter:
    def __init__(self, settings: EarSettings) -> None:
        self._tracking = settings.noise_floor == "tracked"
        self._calibration = round(settings.calibration_s / BANDS.hop_s)
        self._closing = round(settings.closing_s / BANDS.hop_s)
        self._margin = round(MARGIN_S / BANDS.hop_s)
        self._longest = round(settings.longest_s / BANDS.hop_s) - 2 * self._margin
        self._filter = BANDS.stream()
        self._floor: NoiseFloor | None = None
        self._uncalibrated = np.zeros((0, len(BANDS.centres_hz)), np.float32)
        self._audio: deque[Floats] = deque()
        self._audio_start = self._samples = self._frame = self._run = 0
        self._clear: deque[float] = deque(maxlen=_HOLD)
        self._open: _Stretch | None = None
        self._last = _Stretch(0, 0, 0)

    def feed(self, samples: Floats) -> Heard:
        """Hear the next samples. Segments in the calibration are reported once it is over."""
        if not np.isfinite(samples).all():
            raise ValueError("the microphone's stream holds NaN or infinite samples")
        self._audio.append(samples.astype(np.float32))
        self._samples += len(samples)
        segments = self._hear(self._filter(samples), self._calibration)
        self._forget_audio()
        return self._report(segments)

    def finish(self) -> Heard:
        """The stream has ended, so close whatever is open."""
        segments = self._hear(self._uncalibrated[:0], calibration=1)
        return self._report(segments + self._close())

    def _report(self, segments: list[Segment]) -> Heard:
        speaking = self._open is not None and self._open.peak > 0
        return Heard(self._samples / MICROPHONE_RATE_HZ, speaking, tuple(segments))

    def _hear(self, powers: Floats, calibration: int) -> list[Segment]:
        if self._floor is None:
            powers = self._uncalibrated = np.concatenate([self._uncalibrated, powers])
            if len(powers) < calibration:
                return []
            self._floor = NoiseFloor(powers[: self._calibration], self._tracking)
            self._uncalibrated = powers[:0].copy()
        segments = []
        for frame in np.column_stack(self._floor.measure(powers)).tolist():
            self._frame += 1
            if self._open or self._run or frame[0] > _FAINT:
                segments += self._step(*frame)
        return segments

    def _step(self, evidence: float, power: float, noise: float) -> list[Segment]:
        stretch = self._open
        echo = _RANGE * stretch.peak if stretch else 0
        self._run = self._run + 1 if evidence > _FAINT and power > echo else 0
        if evidence > _CLEAR:
            self._clear.append(power)
        else:
            self._clear.clear()
        if self._run >= _RUN:
            stretch = self._open = stretch or _Stretch(self._frame - _RUN, self._frame, noise)
            self._extend(stretch)
        if stretch is None:
            return []
        if 2 * (noise - stretch.noise) > stretch.peak > 0:  # It was the room getting louder.
            stretch.peak = 0
            return self._close()
        quiet = self._frame - stretch.end - (_RUN if self._run else 0)
        over = quiet >= self._closing or self._frame - stretch.start >= self._longest
        return self._close() if over else []

    def _extend(self, stretch: _Stretch) -> None:
        """Take in a frame of sound. What is faint or brief counts only close to speech."""
        if len(self._clear) == _HOLD:
            held = min(self._clear)
            if max(self._clear) < _HOLD_RANGE * held and held > _SPEECH_RANGE * stretch.peak:
                stretch.peak, stretch.held = max(stretch.peak, held), self._frame
        if not stretch.peak:
            stretch.start = max(stretch.start, self._frame - _HOLD - _REACH)
        if not stretch.peak or self._frame <= stretch.held + _REACH:
            stretch.end = self._frame

    def _close(self) -> list[Segment]:
        stretch, self._open, self._run = self._open, None, 0
        if stretch is None:
            return []
        recent = self._last.peak if stretch.start < self._last.end + _BREATH else 0
        if stretch.peak <= _SPEECH_RANGE * recent:
            return []
        stretch.start = max(stretch.start - self._margin, self._last.end)
        stretch.end = min(stretch.end + self._margin, self._frame)
        self._last = stretch
        start, end = stretch.start * BANDS.hop, stretch.end * BANDS.hop
        audio = self._audio[0] if len(self._audio) == 1 else np.concatenate(self._audio)
        samples = audio[start - self._audio_start : end - self._audio_start].copy()
        rate_hz = MICROPHONE_RATE_HZ
        return [Segment(start / rate_hz, end / rate_hz, Sound(samples, rate_hz))]

    def _forget_audio(self) -> None:
        first = self._open.start if self._open else self._frame - _RUN
        needed = (first - self._margin) * BANDS.hop
        while self._audio and self._audio_start + len(self._audio[0]) <= needed:
            self._audio_start += len(self._audio.popleft())


def segments_in(blocks: Iterable[Sound], settings: EarSettings) -> Iterator[Segment]:
    """The segments of a whole recording, given as blocks at 16 kHz."""
    segmenter = Segmenter(settings)
    for block in blocks:
        yield from segmenter.feed(block.samples).segments
    yield from segmenter.finish().segments


def spoken_span(sound: Sound) -> tuple[float, float]:
    """When speech begins and ends in a recording at 16 kHz, with a little room on each side.

    It leaves out the key presses that begin and end a recording. A short one is all speech.
    """
    found = list(segments_in([sound], EarSettings())) if sound.seconds > _BARE_WORD_S else []
    if not found:
        return 0.0, sound.seconds + _ROOM_S
    return max(found[0].start_s - _ROOM_S, 0), found[-1].end_s + _ROOM_S
