"""Reading, writing and resampling sound. It reads the usual formats, and writes WAV."""

from __future__ import annotations

import io
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import soxr

from elija_core.downmix import downmix, polarities
from elija_core.files import replace_file
from elija_core.pcm import to_pcm
from elija_core.sound import Floats, Sound

if TYPE_CHECKING:
    from elija_core.decoding import AudioStream

MIN_RATE_HZ = 4_000
MAX_RATE_HZ = 384_000
MAX_SECONDS = 60.0
"""The longest file that is read whole. `read_blocks` has no limit."""
AUDIO_SUFFIXES = {".wav", ".wave", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au"}
AUDIO_SUFFIXES |= {".caf", ".m4a", ".mp4", ".aac", ".wma", ".webm", ".weba", ".mka", ".amr", ".3gp"}
AUDIO_SUFFIXES |= {".mov", ".m4v", ".mkv", ".avi"}

_MAX_AMPLITUDE = 2.0**32  # Float files are sometimes scaled like integers, but never beyond this.


def read_sound(
    path: str | Path, *, max_seconds: float = MAX_SECONDS, allow_silent: bool = False
) -> Sound:
    """A whole recording as one channel, at its own rate.

    ``path`` is a sound or video file: WAV, FLAC, Ogg, MP3, MP4, WebM and others. Its channels are
    averaged, after any that is wired backwards is inverted and any that is unused is left out.

    Raises OSError if the file can't be opened, and ValueError if it is empty, truncated, not audio,
    longer than ``max_seconds`` or, unless ``allow_silent``, silent.
    """
    with _opened(path) as file:
        blocks = list(_mono_blocks(file, path, max_seconds, allow_silent))
        return Sound(np.concatenate(blocks), file.rate_hz)


def read_blocks(path: str | Path, rate_hz: int) -> Iterator[Sound]:
    """A recording of any length as mono blocks at ``rate_hz``, in constant memory.

    Raises like `read_sound`, though some faults show only after the last block.
    """
    with _opened(path) as file:
        resampler = soxr.ResampleStream(file.rate_hz, rate_hz, 1)
        for block in _mono_blocks(file, path, np.inf, allow_silent=False):
            yield Sound(resampler.resample_chunk(block), rate_hz)
        yield Sound(resampler.resample_chunk(np.zeros(0, np.float32), last=True), rate_hz)


def wav_bytes(sound: Sound) -> bytes:
    """The sound as a 16-bit WAV file. Samples beyond full scale are clipped."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, sound.rate_hz, len(sound.samples), "NONE", ""))
        file.writeframes(to_pcm(sound).tobytes())
    return buffer.getvalue()


def write_sound(path: str | Path, sound: Sound, *, private: bool = False) -> None:
    """Write a 16-bit WAV file, under no name that says it is something else.

    A ``private`` file, for a person's voice, is its owner's alone.
    """
    if Path(path).suffix.lower() not in {".wav", ""}:
        raise ValueError(f"{path}: Elija writes WAV files, so the name should end in .wav")
    replace_file(Path(path), wav_bytes(sound), private=private, durable=False)


def recordings_in(folder: Path) -> list[Path]:
    """A folder's audio files, in order of name. Hidden ones, like macOS's ``._``, are left out."""
    visible = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    return [path for path in visible if path.suffix.lower() in AUDIO_SUFFIXES]


def resample(sound: Sound, rate_hz: int) -> Sound:
    """The same sound at ``rate_hz``, by libsoxr's band-limited interpolation."""
    if sound.rate_hz == rate_hz:
        return sound
    return Sound(soxr.resample(sound.samples, sound.rate_hz, rate_hz), rate_hz)


@contextmanager
def _opened(path: str | Path) -> Iterator[AudioStream]:
    from elija_core.decoding import decoder  # FFmpeg takes 0.1 s to load.

    with decoder(path) as file:
        if not MIN_RATE_HZ <= file.rate_hz <= MAX_RATE_HZ:
            raise ValueError(
                f"{path} is sampled at {file.rate_hz} Hz; "
                f"expected {MIN_RATE_HZ} to {MAX_RATE_HZ} Hz"
            )
        yield file


def _checked_blocks(file: AudioStream, path: str | Path, max_seconds: float) -> Iterator[Floats]:
    if (seconds := file.stated_seconds) > max_seconds:
        raise ValueError(f"{path} lasts {seconds:.1f} s; the limit is {max_seconds:g} s")
    frames = 0
    for block in file.blocks():
        frames += len(block)
        if frames / file.rate_hz > max_seconds:
            raise ValueError(f"{path} lasts too long; the limit is {max_seconds:g} s")
        if not np.abs(block).max() <= _MAX_AMPLITUDE:
            raise ValueError(f"{path} is damaged: it holds NaN, infinite or huge samples")
        yield block
    if not frames:
        raise ValueError(f"{path} is empty: it holds no samples")


def _mono_blocks(
    file: AudioStream, path: str | Path, max_seconds: float, allow_silent: bool
) -> Iterator[Floats]:
    signs = np.ones(1, np.float32)
    if file.channels > 1:
        with _opened(path) as first_pass:
            signs = polarities(_checked_blocks(first_pass, path, max_seconds), file.channels)
    low, high = np.inf, -np.inf
    for block in _checked_blocks(file, path, max_seconds):
        mono = downmix(block, signs)
        low, high = min(low, mono.min()), max(high, mono.max())
        yield mono
    if high - low <= 2 * file.step and not allow_silent:  # Dither is one step either way.
        raise ValueError(f"{path} is silent")
