"""Bags of `audio_common_msgs` that neither Elija nor rosbags wrote."""

import csv
import io
import sqlite3
import struct
from contextlib import closing

import av
import numpy as np
import parselmouth
import pytest
import soundfile
import yaml
from mcap.writer import CompressionType, Writer

from elija import Infant, read_sound
from elija.cli import main
from elija_core.audio_files import resample
from elija_core.sound import Sound

DATA, STAMPED, INFO = (
    f"audio_common_msgs/msg/Audio{name}" for name in ("Data", "DataStamped", "Info")
)
DEFINITIONS = {
    DATA: "uint8[] data",
    INFO: "uint8 channels\nuint32 sample_rate\nstring sample_format\nuint32 bitrate\n"
    "string coding_format",
}
STARTS_S = (2.0, 4.5)


@pytest.fixture(scope="module")
def room(learnt):
    """Seven seconds, in which the caregiver says two words."""
    samples = np.random.default_rng(0).normal(0, 0.001, 7 * 16_000).astype(np.float32)
    with Infant(learnt) as infant:
        for start_s, word in zip(STARTS_S, ("moo", "eye"), strict=True):
            speech = infant.model(word).samples
            samples[round(start_s * 16_000) :][: len(speech)] += speech
    return Sound(samples, 16_000)


def cdr(*fields):
    """Little-endian CDR of 32-bit numbers, strings and byte sequences."""
    body = b""
    for field in fields:
        data = field.encode() + b"\0" if isinstance(field, str) else field
        body += bytes(-len(body) % 4)
        body += struct.pack("<I", data) if isinstance(data, int) else cdr(len(data))[4:] + data
    return b"\0\1\0\0" + body


def captured(
    room, rate_hz=16_000, channels=1, coding="wave", info=True, source="/audio", stamped=False
):
    """As audio_capture sends it: topic, type, time and CDR, with the format coming late."""
    frames = np.zeros((7 * rate_hz, channels), np.float32)
    frames[:, -1] = resample(room, rate_hz).samples
    kind = {"format": "MP3"} if coding == "mp3" else {"format": "RAW", "subtype": "PCM_16"}
    soundfile.write(file := io.BytesIO(), frames, rate_hz, **kind)
    blocks = np.array_split(np.frombuffer(file.getvalue(), np.uint8), 70)
    for at, block in enumerate(blocks):
        stamp = divmod(at * 10**8, 10**9) if stamped else (0, 0)
        yield f"{source}/audio", DATA, at * 10**8, cdr(block.tobytes())
        yield f"{source}/audio_stamped", STAMPED, at * 10**8, cdr(*stamp, "", block.tobytes())
        if info and at == 50:
            described = cdr(channels, rate_hz, "S16LE", 128, coding)
            yield f"{source}/audio_info", INFO, at * 10**8, described


def as_mcap(folder, messages):
    """A lone file, with compressed chunks and no stamps."""
    with (path := folder / "theirs.mcap").open("wb") as file:
        writer, channels = Writer(file, compression=CompressionType.ZSTD), {}
        writer.start("ros2")
        for topic, kind, time_ns, data in messages:
            if kind in DEFINITIONS:
                if topic not in channels:
                    schema = writer.register_schema(kind, "ros2msg", DEFINITIONS[kind].encode())
                    channels[topic] = writer.register_channel(topic, "cdr", schema)
                writer.add_message(channels[topic], time_ns, data, time_ns)
        writer.finish()
    return path


def as_sqlite(folder, messages):
    """As Humble writes it, with no definitions."""
    (path := folder / "theirs").mkdir()
    messages = list(messages)
    kinds = {topic: kind for topic, kind, _, _ in messages}
    ids = {topic: at for at, topic in enumerate(kinds, 1)}
    with closing(sqlite3.connect(path / "theirs_0.db3")) as database, database:
        database.executescript(
            "CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format,"
            " offered_qos_profiles);"
            "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);"
        )
        topics = [(ids[topic], topic, kind) for topic, kind in kinds.items()]
        database.executemany("INSERT INTO topics VALUES (?, ?, ?, 'cdr', '')", topics)
        rows = [(ids[topic], time_ns, data) for topic, _, time_ns, data in messages]
        database.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?)", rows)
    described = [
        {
            "topic_metadata": {"name": topic, "type": kind, "serialization_format": "cdr"},
            "message_count": sum(message[0] == topic for message in messages),
        }
        for topic, kind in kinds.items()
    ]
    information = {
        "version": 5,
        "storage_identifier": "sqlite3",
        "relative_file_paths": ["theirs_0.db3"],
        "duration": {"nanoseconds": 7 * 10**9},
        "starting_time": {"nanoseconds_since_epoch": 0},
        "message_count": len(messages),
        "topics_with_message_count": described,
    }
    (path / "metadata.yaml").write_text(yaml.dump({"rosbag2_bagfile_information": information}))
    return path


@pytest.fixture
def starts(capsys, tmp_path, monkeypatch):
    """Replay a bag, and give when each segment begins."""
    monkeypatch.chdir(tmp_path)

    def replayed(bag, *options):
        assert main(["replay", *map(str, (bag, *options))]) == 0, capsys.readouterr().err
        return [float(line.split()[0]) for line in capsys.readouterr().out.splitlines()]

    return replayed


@pytest.mark.parametrize("store", [as_mcap, as_sqlite])
@pytest.mark.parametrize(
    "stream",
    [
        {},
        {"rate_hz": 48_000, "channels": 2},
        {"coding": "mp3"},
        {"info": False},
        {"coding": "mp3", "info": False},
    ],
)
def test_the_caregiver_s_words_are_found(room, store, stream, tmp_path, starts):
    bag = store(tmp_path, captured(room, **stream))
    assert starts(bag, "--in-process") == pytest.approx(STARTS_S, abs=0.15)


@pytest.mark.parametrize(
    "stream", [{"stamped": True}, {}, {"info": False}, {"rate_hz": 48_000, "channels": 2}]
)
def test_after_a_gap_the_times_stay_right_and_the_gap_is_named(room, stream, tmp_path, capsys):
    kept = [each for each in captured(room, **stream) if not 3e9 <= each[2] < 4.2e9]
    bag, out = as_sqlite(tmp_path, kept), tmp_path / "out"
    assert main(["export", str(bag), "--out", str(out)]) == 0
    assert "1.20 s of sound are missing, from 3.00 s to 4.20 s" in capsys.readouterr().err
    with (out / "turns.csv").open(encoding="utf-8-sig") as file:
        found = [float(row["caregiver_start_s"]) for row in csv.DictReader(file)]
    assert found == pytest.approx(STARTS_S, abs=0.15)
    samples = read_sound(out / "caregiver.wav").samples
    assert not samples[48_000:67_200].any()
    assert np.allclose(samples[68_000:100_000], room.samples[68_000:100_000], atol=0.02)
    grid = parselmouth.read(str(out / "caregiver.TextGrid"))
    assert parselmouth.praat.call(grid, "Get start time of interval", 2, 2) == 3


def test_a_gap_in_mp3_is_found_too(room, tmp_path, starts):
    encoder = av.CodecContext.create("libmp3lame", "w")
    encoder.sample_rate, encoder.layout, encoder.format = 16_000, "mono", "fltp"
    encoder.bit_rate, encoder.options = 64_000, {"reservoir": "0"}
    frame = av.AudioFrame.from_ndarray(room.samples[None], "fltp", "mono")
    frame.sample_rate = 16_000
    packets = enumerate([*encoder.encode(frame), *encoder.encode(None)])
    sent = [("/audio", DATA, at * 36 * 10**6, cdr(bytes(packet))) for at, packet in packets]
    bag = as_mcap(tmp_path, [each for each in sent if not 3e9 <= each[2] < 4.2e9])
    assert starts(bag, "--in-process") == pytest.approx(STARTS_S, abs=0.15)


def test_words_that_a_gap_cuts_into_are_not_joined(room, tmp_path, starts):
    kept = [each for each in captured(room, stamped=True) if not 2.2e9 <= each[2] < 4.6e9]
    assert starts(as_sqlite(tmp_path, kept), "--in-process") == pytest.approx([2, 4.6], abs=0.15)


@pytest.mark.parametrize(
    ("name", "segments"),
    [("gap", 8), ("reindexed", 10), ("emptymeta", 10), ("zfile-nometa", 10), ("mp3-noinfo", 10)],
)
def test_the_bags_from_bug_reports(shared, name, segments, starts):
    found = starts(shared / "cases" / "bags" / name, "--in-process")
    assert len(found) == segments and found[-1] == pytest.approx(20, abs=0.1)


@pytest.mark.parametrize("command", [["export"], ["replay", "--in-process"]])
def test_what_is_made_of_a_voice_is_its_owner_s_alone(room, command, tmp_path, open_umask):
    bag, out = as_mcap(tmp_path, captured(room)), tmp_path / "out"
    assert main([*command, str(bag), "--out", str(out)]) == 0
    files = [*out.iterdir()]
    assert len(files) > 1 and not [path for path in (out, *files) if path.stat().st_mode & 0o077]
    assert not [file for file in files if bytes(tmp_path) in file.read_bytes()]


def test_through_the_graph_elija_repeats_each(room, learnt, tmp_path, starts):
    pytest.importorskip("rclpy")
    bag = as_sqlite(tmp_path, captured(room))
    (bag / "metadata.yaml").unlink()  # As when `ros2 bag record` is killed.
    assert starts(bag, "--memory", learnt) == pytest.approx(STARTS_S, abs=0.15)
    heard, said = (read_sound(f"theirs-replay/0002{end}.wav") for end in ("", "-elija"))
    with Infant(learnt) as infant:
        assert np.allclose(said.samples, infant.repeat(heard).samples, atol=1e-4)


def test_what_is_ambiguous_is_asked_for(room, tmp_path, starts, refusal):
    fast = captured(room, 44_100, info=False, source="/left")
    bag = as_mcap(tmp_path, [*fast, *captured(room, source="/right")])
    assert "/left/audio, /right/audio; choose one with --topic" in refusal("replay", bag)
    left = "--in-process", "--topic", "left/audio"
    assert "--set intake.rate_hz" in refusal("replay", bag, *left)
    assert starts(bag, *left, "--set", "intake.rate_hz=44100") == pytest.approx(STARTS_S, abs=0.15)


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.mcap", b"", "is damaged"),
        ("a.db3", b"junk" * 99, "is damaged"),
        ("a.bag", b"#ROSBAG V2.0", "ROS 1 bag"),
        ("a.wav", b"RIFF", "is not a bag"),
    ],
)
def test_what_is_no_bag_is_refused(name, content, error, tmp_path, refusal):
    (tmp_path / name).write_bytes(content)
    assert error in refusal("replay", tmp_path / name, "--out", tmp_path / "out")


def test_a_bag_with_no_sound_is_refused(room, tmp_path, refusal):
    bag = as_mcap(tmp_path, [each for each in captured(room) if each[1] == INFO])
    assert "has no topic of the type" in refusal("export", bag, "--out", tmp_path / "out")


def test_export_gives_the_sound_and_its_segments(room, tmp_path):
    out = tmp_path / "out"
    assert main(["export", str(as_mcap(tmp_path, captured(room))), "--out", str(out)]) == 0
    assert np.allclose(read_sound(out / "caregiver.wav").samples, room.samples, atol=1e-3)
    with (out / "turns.csv").open(encoding="utf-8-sig") as file:
        found = [float(row["caregiver_start_s"]) for row in csv.DictReader(file)]
    grid = parselmouth.read(str(out / "caregiver.TextGrid"))
    marked = [parselmouth.praat.call(grid, "Get start time of interval", 1, at) for at in (2, 4)]
    assert found == marked == pytest.approx(STARTS_S, abs=0.15)
