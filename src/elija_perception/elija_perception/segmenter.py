"""Finding utterances in a stream. The result does not depend on how the stream is cut up."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from elija_core.hearing import Heard, Segment
from elija_core.sound import MICROPHONE_RATE_HZ, Floats, Sound
from elija_perception.calibration import Calibrator
from elija_perception.noise_model import BANDS
from elija_perception.settings import EarSettings

MARGIN_S = 0.06
"""The room that a segment includes on each side of its sound."""

_FAINT, _CLEAR = 1.3, 5.0  # Evidence that extends a segment, and that can begin one.
_RUN = 3  # Faint frames in a row that count as sound.
_RANGE = 10**-4.5  # What is this far below a segment's peak power is its reverberation.
_HOLD, _HOLD_RANGE = 6, 6.0  # Speech holds its power this many frames, within this factor,
_SPEECH_RANGE = 10**-2.5  # and is no further than this below its peak.
_BREATH = 50  # Frames after a segment in which a sound so far below it is only a breath.
_REACH = 35  # The most frames by which a weak onset or a burst extends speech.
_BARE_WORD_S, _ROOM_S = 0.8, 0.1


@dataclass
class _OpenSegment:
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
    """A voice activity detector with a hangover, on 10 ms frames of a 16 kHz stream.

    A segment opens where a frame's `log_likelihood_ratio` exceeds 1.3 three times in a row, counts
    as speech once that exceeds 5 at a steady power for 60 ms, and closes after ``closing_s``
    of quiet.
    """

    def __init__(self, settings: EarSettings) -> None:
        self._calibrator = Calibrator(
            round(settings.calibration_s / BANDS.hop_s),
            settings.noise_floor == "tracked",
            lambda frames: self._samples_of(self._frame, self._frame + frames),
        )
        self._closing = round(settings.closing_s / BANDS.hop_s)
        self._margin = round(MARGIN_S / BANDS.hop_s)
        self._longest = round(settings.longest_s / BANDS.hop_s) - 2 * self._margin
        self._filter = BANDS.stream()
        self._audio: deque[Floats] = deque()
        self._audio_start = self._samples = self._frame = self._run = 0
        self._clear: deque[float] = deque(maxlen=_HOLD)
        self._open: _OpenSegment | None = None
        self._last = _OpenSegment(0, 0, 0)

    def feed(self, samples: Floats) -> Heard:
        """Hear the next samples. Segments in the calibration are reported once it is over."""
        if not np.isfinite(samples).all():
            raise ValueError("the microphone's stream holds NaN or infinite samples")
        self._audio.append(samples.astype(np.float32))
        self._samples += len(samples)
        segments = self._hear(self._calibrator.feed(self._filter(samples)))
        self._forget_audio()
        return self._report(segments)

    def finish(self) -> Heard:
        """The stream has ended, so close whatever is open."""
        segments = self._hear(self._calibrator.finish())
        return self._report(segments + self._close())

    def _report(self, segments: list[Segment]) -> Heard:
        speaking = self._open is not None and self._open.peak > 0
        speaking = speaking or self._calibrator.may_hold_speech
        return Heard(self._samples / MICROPHONE_RATE_HZ, speaking, tuple(segments))

    def _hear(self, measured: Iterable[Floats]) -> list[Segment]:
        segments = []
        for frame in chain.from_iterable(part.tolist() for part in measured):
            self._frame += 1
            if self._open or self._run or frame[0] > _FAINT:
                segments += self._step(*frame)
        return segments

    def _step(self, evidence: float, power: float, noise: float) -> list[Segment]:
        segment = self._open
        reverberation = _RANGE * segment.peak if segment else 0
        self._run = self._run + 1 if evidence > _FAINT and power > reverberation else 0
        if evidence > _CLEAR:
            self._clear.append(power)
        else:
            self._clear.clear()
        if self._run >= _RUN:
            segment = self._open = segment or _OpenSegment(self._frame - _RUN, self._frame, noise)
            self._extend(segment)
        if segment is None:
            return []
        if 2 * (noise - segment.noise) > segment.peak > 0:  # It was the room getting louder.
            segment.peak = 0
            return self._close()
        quiet = self._frame - segment.end - (_RUN if self._run else 0)
        over = quiet >= self._closing or self._frame - segment.start >= self._longest
        return self._close() if over else []

    def _extend(self, segment: _OpenSegment) -> None:
        """Take in a frame of sound. What is faint or brief counts only close to speech."""
        if len(self._clear) == _HOLD:
            held = min(self._clear)
            if max(self._clear) < _HOLD_RANGE * held and held > _SPEECH_RANGE * segment.peak:
                segment.peak, segment.held = max(segment.peak, held), self._frame
        if not segment.peak:
            segment.start = max(segment.start, self._frame - _HOLD - _REACH)
        if not segment.peak or self._frame <= segment.held + _REACH:
            segment.end = self._frame

    def _close(self) -> list[Segment]:
        segment, self._open, self._run = self._open, None, 0
        if segment is None:
            return []
        recent = self._last.peak if segment.start < self._last.end + _BREATH else 0
        if segment.peak <= _SPEECH_RANGE * recent:
            return []
        segment.start = max(segment.start - self._margin, self._last.end)
        segment.end = min(segment.end + self._margin, self._frame)
        self._last = segment
        sound = Sound(self._samples_of(segment.start, segment.end).copy(), MICROPHONE_RATE_HZ)
        start, end = segment.start * BANDS.hop, segment.end * BANDS.hop
        return [Segment(start / sound.rate_hz, end / sound.rate_hz, sound)]

    def _samples_of(self, start: int, end: int) -> Floats:
        """From one frame to another."""
        audio = self._audio[0] if len(self._audio) == 1 else np.concatenate(self._audio)
        return audio[start * BANDS.hop - self._audio_start : end * BANDS.hop - self._audio_start]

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


def outer_speech_bounds(sound: Sound) -> tuple[float, float]:
    """The seconds at which the first speech begins and the last ends, in a sound at 16 kHz.

    This is for a sound that is known to be speech and is about to be matched, so it is never empty,
    and keeps the pauses within and 0.1 s of room on each side, from which noise is measured. It
    leaves out key presses at the ends. `elija_core.trimming.utterances` instead edits a person's
    file: it cuts out each utterance, shortens pauses, and may find none.
    """
    found = list(segments_in([sound], EarSettings())) if sound.seconds > _BARE_WORD_S else []
    if not found:
        return 0.0, sound.seconds + _ROOM_S
    return max(found[0].start_s - _ROOM_S, 0), found[-1].end_s + _ROOM_S
