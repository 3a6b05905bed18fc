"""The sound in anyone's bag of `audio_common_msgs`, as a `Lesson` with no turns."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from elija_bags.lesson import MICROPHONE, VOICE, Lesson
from elija_bags.reading import AUDIO, AUDIO_INFO, STAMPED_AUDIO, Bag
from elija_body.intake.core import Intake, IntakeSettings
from elija_body.intake.formats import Format
from elija_core.audio_files import read_blocks
from elija_core.pcm import to_pcm
from elija_core.sound import MICROPHONE_RATE_HZ, Sound

_COMPRESSED = ("mp3", "flac", "ogg")
_USUAL = Format(MICROPHONE_RATE_HZ, 1)
_LEAST_S = 0.5


def unpack_audio(bag: Bag, folder: Path, topic: str | None, settings: IntakeSettings) -> Lesson:
    """Bring a topic to 16 kHz mono, as the intake would. ``folder`` is scratch."""
    topic = _chosen(bag, topic)
    stream = _format(bag, topic, settings)
    lesson = Lesson(folder=folder)
    compressed = stream.coding.lower() in _COMPRESSED
    sounds = _decoded(bag, topic, folder) if compressed else _taken_in(bag, topic, stream, settings)
    (folder / VOICE).touch()
    with (folder / MICROPHONE).open("wb") as file:
        for sound in sounds:
            file.write(to_pcm(sound).tobytes())
        lesson.blocks = [file.tell() // 2]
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


def _format(bag: Bag, topic: str, settings: IntakeSettings) -> Format:
    if settings.rate_hz:
        return Format(settings.rate_hz, settings.channels, settings.sample_format)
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
        return formats.pop()
    times, sizes = [], []
    for _, time_ns, message in bag.messages([topic]):
        times.append(time_ns)
        sizes.append(len(_data(message)))
    usual_bytes = (times[-1] - times[0]) / 1e9 * _USUAL.rate_hz * _USUAL.frame_bytes if times else 0
    if not 0.8 * usual_bytes < sum(sizes[1:]) < 1.25 * usual_bytes:
        raise ValueError(
            f"{bag.path} has no audio_info for {topic}, whose pace isn't that of 16 kHz mono S16LE;"
            " --set intake.rate_hz, intake.channels and intake.sample_format"
        )
    return _USUAL


def _taken_in(bag: Bag, topic: str, stream: Format, settings: IntakeSettings) -> Iterator[Sound]:
    if fault := stream.fault():
        raise ValueError(f"{bag.path}: {fault}")
    intake = Intake(settings)
    intake.describe(stream)
    idle = intake.trouble
    for _, _, message in bag.messages([topic]):
        yield intake.feed(_data(message))
        if intake.trouble not in ("", idle):
            raise ValueError(f"{bag.path}: {intake.trouble}")


def _decoded(bag: Bag, topic: str, folder: Path) -> Iterator[Sound]:
    with (joined := folder / "compressed").open("wb") as file:
        file.writelines(_data(message) for _, _, message in bag.messages([topic]))
    try:
        yield from read_blocks(joined, MICROPHONE_RATE_HZ)
    except ValueError as error:
        raise ValueError(str(error).replace(str(joined), f"{topic} in {bag.path}")) from error


def _data(message: Any) -> bytes:
    return bytes(getattr(message, "audio", message).data)


def _namespace(topic: str) -> str:
    return topic.rpartition("/")[0]
