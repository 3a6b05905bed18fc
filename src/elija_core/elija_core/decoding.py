"""A file's audio as samples, by FFmpeg through PyAV."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np

from elija_core.sound import Floats

_SELF_CONTAINED = {
    "format_whitelist": "wav,w64,flac,ogg,mp3,aiff,au,caf,mov,aac,asf,matroska,amr,ac3,wv,"
    "nistsphere,ircam,voc,avi,flv,mpeg,mpegts",
    "protocol_whitelist": "none",
}
"""Playlists are not among these formats, and none may open a URL or another file."""
_TOLERANCES = {
    **dict.fromkeys(["flac", "aiff", "au"], (0.0, 0.0)),
    **dict.fromkeys(["wav", "ogg", "mp3"], (0.15, 0.0)),
    **dict.fromkeys(["mov", "matroska"], (0.15, 0.02)),
}
"""The formats that state a length, and by how much their audio may fall short of it: seconds of an
encoder's padding, and a share for the drift of a recorder's clock."""
_UNKNOWN_WAV_SIZE = 0x7F00_0000  # A recorder that writes to a pipe declares about 2 or 4 GiB.
_LONGEST_OGG_PAGE = 65_307
_STEPS = {"s16": 2**-15, "u8": 2**-7}
_BLOCK_VALUES = 1 << 16


@contextmanager
def decoder(path: str | Path) -> Iterator[AudioStream]:
    """Open a file's audio. Raises OSError if it can't be read, and ValueError if it has none."""
    with Path(path).open("rb", buffering=0) as file:
        if not file.seekable():
            raise ValueError(f"{path} is a pipe; save the recording to a file first")
        if not os.fstat(file.fileno()).st_size:
            raise ValueError(f"{path} is empty")
        try:
            container = av.open(file, "r", container_options=_SELF_CONTAINED)
        except (av.FFmpegError, OSError) as error:
            raise ValueError(f"{path} is not a readable audio file, or is truncated") from error
        with container:
            yield AudioStream(container, file, path)


class AudioStream:
    """The first audio stream of a sound or video file."""

    def __init__(
        self, container: av.container.InputContainer, file: io.FileIO, path: str | Path
    ) -> None:
        if not container.streams.audio:
            raise ValueError(f"{path} has no audio stream")
        self._container, self._file, self._path = container, file, path
        self._kind = container.format.name.partition(",")[0]
        self._stream = container.streams.audio[0]
        codec = self._stream.codec_context
        if not (codec and codec.format and codec.sample_rate and codec.layout.nb_channels):
            raise ValueError(f"{path} is not a readable audio file")
        if self._kind == "flac":
            codec.options = {"err_detect": "crccheck+explode"}
        self.rate_hz = codec.sample_rate
        self.channels = codec.layout.nb_channels
        self.step = _STEPS.get(codec.format.packed.name, 0.0)
        """The quantisation step of 8-bit and 16-bit samples, against full scale; otherwise 0."""

    @property
    def stated_seconds(self) -> float:
        """The length that the file states, or 0 where FFmpeg could only guess from a bit rate."""
        stream, container = self._stream, self._container
        # Only an MP3 file with a length header has a start time: its encoder's delay.
        if self._kind not in _TOLERANCES or (self._kind == "mp3" and not stream.start_time):
            return 0.0
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        if container.duration and len(container.streams) == 1:
            return float(container.duration - (container.start_time or 0)) / av.time_base
        return 0.0

    def blocks(self) -> Iterator[Floats]:
        """Samples (frames, channels), with full scale at 1. Raises ValueError if some are lost."""
        to_floats = av.AudioResampler(
            "flt", rate=self.rate_hz, frame_size=_BLOCK_VALUES // self.channels
        )
        frames = 0
        try:
            for frame in self._frames():
                for block in to_floats.resample(frame):
                    frames += block.samples
                    yield np.asarray(block.to_ndarray(), np.float32).reshape(-1, self.channels)
        except av.FFmpegError as error:
            raise self._damaged() from error
        padding_s, drift = _TOLERANCES.get(self._kind, (0, 0))
        due = round((self.stated_seconds * (1 - drift) - padding_s) * self.rate_hz)
        if frames < due or self._ends_within_a_page():
            raise self._damaged()

    def _frames(self) -> Iterator[av.AudioFrame | None]:
        """Each decoded frame, and then None, which flushes a resampler."""
        first, interrupted = None, False
        for packet in self._container.demux(self._stream):
            if packet.is_corrupt and not self._is_open_ended_wav():
                raise self._damaged()
            try:
                frames = self._stream.decode(packet)
            except av.InvalidDataError:
                if self._kind != "mp3":  # Tags and padding may stand before and after its frames.
                    raise
                interrupted = first is not None
                continue
            for frame in frames:
                if interrupted:
                    raise self._damaged()
                form = frame.sample_rate, frame.layout.nb_channels, frame.format.name
                if form != (first := first or form) or form[1] != self.channels:
                    raise ValueError(f"{self._path} changes its rate or channels part-way")
                frame.pts = None
                yield frame
        if first:
            yield None

    def _is_open_ended_wav(self) -> bool:
        """FFmpeg calls the last packet corrupt where a header has no size, as in a cut file."""
        size = int.from_bytes(os.pread(self._file.fileno(), 4, 4), "little")
        cut = os.fstat(self._file.fileno()).st_size - 8 < size < _UNKNOWN_WAV_SIZE
        return self._kind == "wav" and not cut

    def _ends_within_a_page(self) -> bool:
        """FFmpeg drops the last page of a cut Ogg file without a word (RFC 3533, section 6)."""
        if self._kind != "ogg":
            return False
        start = max(os.fstat(self._file.fileno()).st_size - _LONGEST_OGG_PAGE, 0)
        tail = os.pread(self._file.fileno(), _LONGEST_OGG_PAGE, start)
        page = tail[tail.rfind(b"OggS\0") :]
        return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])

    def _damaged(self) -> ValueError:
        return ValueError(f"{self._path} is truncated or damaged: part of its audio is missing")
