"""Reading, writing and resampling sound. Formats are libsndfile's: WAV, FLAC, Ogg, MP3 and more."""

from __future__ import annotations

import io
import os
import re
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import soxr

from elija_core.files import replace_file
from elija_core.pcm import to_pcm
from elija_core.sound import Floats, Sound

MIN_RATE_HZ = 4_000
MAX_RATE_HZ = 384_000
MAX_SECONDS = 60.0
"""The longest file that is read whole. `read_blocks` has no limit."""
AUDIO_SUFFIXES = {".wav", ".wave", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au"}
AUDIO_SUFFIXES |= {".caf", ".m4a", ".mp4", ".aac", ".wma", ".webm", ".weba", ".mka", ".amr", ".3gp"}

_BLOCK_VALUES = 1 << 16
_DATA_CHUNK_OVERRUN = re.compile(r"(?:data|SSND) : (\d+) \(should be (\d+)\)")
_UNKNOWN_SIZE = 0x7F00_0000  # A recorder that writes to a pipe declares about 2 or 4 GiB.
_UNKNOWN_FRAMES = 2**63 - 1
_DITHER = {"PCM_16": 2**-14, "PCM_U8": 2**-6}  # Editors save silence as one step either way.
_MAX_AMPLITUDE = 2.0**32  # Float files are sometimes scaled like integers, but never beyond this.


def read_sound(
    path: str | Path, *, max_seconds: float = MAX_SECONDS, allow_silent: bool = False
) -> Sound:
    """A whole recording at its own rate, with its channels averaged.

    Raises OSError if the file can't be opened, and ValueError if it is empty, silent, truncated,
    not audio or longer than ``max_seconds``.
    """
    with _opened(path) as file:
        seconds = file.frames / file.samplerate
        if seconds > max_seconds:
            raise ValueError(f"{path} lasts {seconds:.1f} s; the limit is {max_seconds:g} s")
        return Sound(np.concatenate([*_mono_blocks(file, path, allow_silent)]), file.samplerate)


def read_blocks(path: str | Path, rate_hz: int) -> Iterator[Sound]:
    """A recording of any length as mono blocks at ``rate_hz``, in constant memory.

    Raises like `read_sound`, though some faults show only after the last block.
    """
    with _opened(path) as file:
        resampler = soxr.ResampleStream(file.samplerate, rate_hz, 1)
        for block in _mono_blocks(file, path, allow_silent=False):
            yield Sound(resampler.resample_chunk(block), rate_hz)
        yield Sound(resampler.resample_chunk(np.zeros(0, np.float32), last=True), rate_hz)


def wav_bytes(sound: Sound) -> bytes:
    """The sound as a 16-bit WAV file. Samples beyond full scale are clipped."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:  # Into a buffer, soundfile would swallow a Ctrl-C.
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
    """The same sound at another rate."""
    if sound.rate_hz == rate_hz:
        return sound
    return Sound(soxr.resample(sound.samples, sound.rate_hz, rate_hz), rate_hz)


@contextmanager
def _opened(path: str | Path) -> Iterator[soundfile.SoundFile]:
    # Python names the cause of a failure to open, where libsndfile says "System error".
    with Path(path).open("rb", buffering=0) as raw, _decoder(raw, path) as file:
        if not MIN_RATE_HZ <= file.samplerate <= MAX_RATE_HZ:
            raise ValueError(
                f"{path} is sampled at {file.samplerate} Hz; "
                f"expected {MIN_RATE_HZ} to {MAX_RATE_HZ} Hz"
            )
        if file.frames == _UNKNOWN_FRAMES:
            raise ValueError(f"{path} does not state its length; save it again, not through a pipe")
        if _ends_early(file.extra_info):
            raise _truncated(path)
        yield file


def _decoder(raw: io.FileIO, path: str | Path) -> soundfile.SoundFile:
    if not raw.seekable():
        raise ValueError(f"{path} is a pipe; save the recording to a file first")
    if not Path(path).stat().st_size:
        raise ValueError(f"{path} is empty")
    try:
        return soundfile.SoundFile(os.dup(raw.fileno()))  # It closes what it is given.
    except soundfile.LibsndfileError as error:
        raise ValueError(f"{path} is not a readable WAV, FLAC, Ogg or MP3 audio file") from error


def _ends_early(log: str) -> bool:
    """libsndfile reads what there is of a truncated WAV or Ogg file, and only logs the fault."""
    if overrun := _DATA_CHUNK_OVERRUN.search(log):
        return int(overrun[2]) < int(overrun[1]) < _UNKNOWN_SIZE
    return "Last page lacks an end-of-stream bit" in log or "Junk after the last page" in log


def _truncated(path: str | Path) -> ValueError:
    return ValueError(f"{path} is truncated or damaged: its audio stops before the declared end")


def _mono_blocks(
    file: soundfile.SoundFile, path: str | Path, allow_silent: bool
) -> Iterator[Floats]:
    frames, low, high = 0, np.inf, -np.inf
    try:
        while len(block := file.read(_BLOCK_VALUES // file.channels, "float32", always_2d=True)):
            if not np.abs(block).max() <= _MAX_AMPLITUDE:
                raise ValueError(f"{path} is damaged: it holds NaN, infinite or huge samples")
            mono = block.mean(axis=1)
            frames, low, high = frames + len(mono), min(low, mono.min()), max(high, mono.max())
            yield mono
    except soundfile.LibsndfileError as error:
        raise _truncated(path) from error
    if frames < 0.9 * file.frames:  # An MP3 file's declared length may be an estimate.
        raise _truncated(path)
    if frames == 0:
        raise ValueError(f"{path} is empty: its header declares no samples")
    if high - low <= _DITHER.get(file.subtype, 0) and not allow_silent:
        raise ValueError(f"{path} is silent" + ", or its channels cancel" * (file.channels > 1))
