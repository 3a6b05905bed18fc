"""The sound in anyone's bag of `audio_common_msgs`, as a `Lesson` with no turns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import av
import numpy as np

from elija_bags.gaps import Doubles, find_gaps, keeps_pace
from elija_bags.lesson import MICROPHONE, VOICE, Lesson, samples
from elija_bags.reading import AUDIO, AUDIO_INFO, STAMPED_AUDIO, Bag
from elija_bags.storage import claimed
from elija_body.intake.core import Intake, IntakeSettings
from elija_body.intake.formats import Format
from elija_core.audio_files import read_blocks
from elija_core.pcm import to_pcm
from elija_core.sound import MICROPHONE_RATE_HZ, Sound

_COMPRESSED = ("mp3", "flac", "ogg")
_USUAL = Format(MICROPHONE_RATE_HZ, 1)
_LEAST_S = 0.5
_BLOCK_S = 0.05
_PACKETS_TRIED = 12
_LEAST_GAP_S = {"stamped": 0.002, "received": 0.1}
"""By the kind of time that the messages have."""


@dataclass(frozen=True)
class _Stream:
    """A topic's messages, with their data end to end in a file."""

    file: Path
    offsets: Doubles
    """(messages,): where each begins in the file."""
    times_s: Doubles
    """(messages,): when each was stamped or else received, from the first."""
    clock: str

    def starts_s(self, pcm: Format | None) -> Doubles:
        """(messages,): the sound before each, in this format or else as it is compressed."""
        if pcm:
            return self.offsets / (pcm.rate_hz * pcm.frame_bytes)
        with _demuxer(self.file) as file:
            packets = [(p.pos, p.pts * p.time_base) for p in file.demux(audio=0) if _is_placed(p)]
        places, times_s = np.array(packets or [(0, 0)], float).T
        return np.asarray(np.interp(self.offsets, places, times_s - times_s[0]))


def unpack_audio(bag: Bag, folder: Path, topic: str | None, settings: IntakeSettings) -> Lesson:
    """Bring a topic to 16 kHz mono, as the intake would. ``folder`` is scratch.

    Silence stands in for messages that are missing, so that later times stay right.
    """
    topic = _chosen(bag, topic)
    stream = _joined(bag, topic, claimed(folder / "stream"))
    pcm = _pcm_format(bag, topic, stream, settings)
    lesson = Lesson(folder=folder)
    claimed(folder / VOICE)
    try:
        if pcm:
            sounds = _taken_in(stream.file, pcm, settings)
        else:
            sounds = read_blocks(stream.file, MICROPHONE_RATE_HZ)
        gaps = find_gaps(stream.times_s, stream.starts_s(pcm), _LEAST_GAP_S[stream.clock])
        _write_room(lesson, sounds, gaps)
    except (ValueError, av.FFmpegError) as error:
        cause = str(error).replace(str(stream.file), topic)
        raise ValueError(f"{bag.path}: {cause}") from error
    if lesson.length < _LEAST_S * MICROPHONE_RATE_HZ:
        raise ValueError(f"{bag.path} has under {_LEAST_S:g} s of sound on {topic}")
    return lesson


def _chosen(bag: Bag, topic: str | None) -> str:
    audio = [name for name, kind in bag.topics.items() if kind in (AUDIO, STAMPED_AUDIO)]
    if not audio:
        raise ValueError(f"{bag.path} has no topic of the type {AUDIO} or {STAMPED_AUDIO}")
    if topic:
        choices = [name for name in audio if name.strip("/") == topic.strip("/")]
    else:
        counts = bag.counts()
        filled = [name for name in audio if counts[name]] or audio
        # audio_capture sends each block twice, with and without a stamp.
        choices = [name for name in filled if f"{name}_stamped" not in filled]
    if len(choices) != 1:
        raise ValueError(f"{bag.path} has sound on {', '.join(audio)}; choose one with --topic")
    return choices[0]


def _joined(bag: Bag, topic: str, path: Path) -> _Stream:
    offsets, received, stamps = [], [], []
    with path.open("wb") as file:
        for _, time_ns, message in bag.messages([topic]):
            offsets.append(file.tell())
            received.append(time_ns)
            if bag.topics[topic] == STAMPED_AUDIO:
                stamps.append(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec)
                message = message.audio
            file.write(message.data)
    stamped = len(set(stamps)) > 1  # Some publishers leave the stamp at 0.
    times_ns = np.array(stamps if stamped else received, np.int64)
    times_s = (times_ns - times_ns[:1]) / 1e9
    return _Stream(path, np.array(offsets, float), times_s, "stamped" if stamped else "received")


def _pcm_format(bag: Bag, topic: str, stream: _Stream, settings: IntakeSettings) -> Format | None:
    """The stream's format, or None if it is compressed, and so tells its own."""
    if settings.rate_hz:
        return _checked(bag, Format(settings.rate_hz, settings.channels, settings.sample_format))
    infos = [name for name, kind in bag.topics.items() if kind == AUDIO_INFO]
    beside = [name for name in infos if _namespace(name) == _namespace(topic)]
    sources = {_namespace(n) for n, kind in bag.topics.items() if kind in (AUDIO, STAMPED_AUDIO)}
    formats = {
        Format(info.sample_rate, info.channels, info.sample_format or "S16LE", info.coding_format)
        for _, _, info in bag.messages(beside or (infos if len(sources) == 1 else []))
    }
    if len(formats) > 1:
        raise ValueError(f"{bag.path} gives {len(formats)} formats for {topic}; expected one")
    if formats:
        given = formats.pop()
        return None if given.coding.lower() in _COMPRESSED else _checked(bag, given)
    if _is_compressed(stream.file):
        return None
    if not keeps_pace(stream.times_s, stream.starts_s(_USUAL)):
        raise ValueError(
            f"{bag.path} has no audio_info for {topic}, whose pace isn't that of 16 kHz mono S16LE;"
            " --set intake.rate_hz, intake.channels and intake.sample_format"
        )
    return _USUAL


def _checked(bag: Bag, pcm: Format) -> Format:
    if fault := pcm.fault():
        raise ValueError(f"{bag.path}: {fault}")
    return pcm


def _demuxer(path: Path) -> Any:
    return av.open(str(path), options={"format_whitelist": ",".join(_COMPRESSED)})


def _is_placed(packet: Any) -> bool:
    return packet.pos is not None and packet.pts is not None


def _is_compressed(path: Path) -> bool:
    """PCM may hold what looks like an MP3 frame, but not a dozen in a row that decode."""
    try:
        with _demuxer(path) as file:
            return len([*islice(file.decode(audio=0), _PACKETS_TRIED)]) == _PACKETS_TRIED
    except av.FFmpegError:
        return False


def _taken_in(path: Path, pcm: Format, settings: IntakeSettings) -> Iterator[Sound]:
    intake = Intake(settings)
    intake.describe(pcm)
    idle = intake.trouble
    with path.open("rb") as file:
        for data in iter(partial(file.read, round(_BLOCK_S * pcm.rate_hz) * pcm.frame_bytes), b""):
            yield intake.feed(data)
            if intake.trouble not in ("", idle):
                raise ValueError(intake.trouble)


def _write_room(lesson: Lesson, sounds: Iterable[Sound], gaps: list[tuple[float, float]]) -> None:
    """Write the microphone's file, and note its length and its gaps."""
    ahead = [(samples(at_s), samples(length_s)) for at_s, length_s in reversed(gaps)]
    came = 0
    with claimed(lesson.folder / MICROPHONE).open("wb") as file:
        for sound in sounds:
            rest = to_pcm(sound)
            came += len(rest)
            while ahead and ahead[-1][0] < came:
                at, length = ahead.pop()
                before, rest = np.split(rest, [len(rest) - (came - at)])
                file.write(before.tobytes())
                start = file.tell() // 2
                lesson.gaps.append((start, file.seek(2 * (start + length)) // 2))
            file.write(rest.tobytes())
        lesson.blocks = [file.tell() // 2]


def _namespace(topic: str) -> str:
    return topic.rpartition("/")[0]
