import os
import socket
import subprocess
import sys

import av
import numpy as np
import pytest
import soundfile

from elija_core.audio_files import read_blocks, read_sound, recordings_in, resample, write_sound
from elija_core.sound import Sound

FORMATS = [
    *(("WAV", kind) for kind in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")),
    ("WAVEX", "PCM_24"),
    ("WAVEX", "FLOAT"),
    ("FLAC", "PCM_16"),
    ("FLAC", "PCM_24"),
    ("OGG", "VORBIS"),
    ("OGG", "OPUS"),
    ("MP3", "MPEG_LAYER_III"),
]


def chirp(rate_hz, seconds=1.0):
    t = np.arange(round(seconds * rate_hz)) / rate_hz
    return 0.5 * np.sin(np.pi * t / seconds) * np.sin(2 * np.pi * (300 + 200 * t / seconds) * t)


def saved(folder, samples, rate_hz=16_000, container="WAV", kind="PCM_16"):
    path = folder / "sound.audio"
    soundfile.write(path, samples, rate_hz, kind, format=container)
    return path


def streamed(path):
    return np.concatenate([block.samples for block in read_blocks(path, 16_000)])


either_reader = pytest.mark.parametrize("read", [read_sound, streamed])


@pytest.mark.parametrize(("container", "kind"), FORMATS)
def test_every_format_gives_the_same_sound(tmp_path, container, kind):
    sound = read_sound(saved(tmp_path, chirp(48_000, 5), 48_000, container, kind))
    assert sound.rate_hz == 48_000
    assert sound.samples.dtype == np.float32
    assert np.std(sound.samples - chirp(48_000, 5)) < 0.01


def test_a_vorbis_file_of_one_page_is_read_to_within_half_a_block(tmp_path):
    """FFmpeg misplaces the end of such a file."""
    samples = read_sound(saved(tmp_path, chirp(48_000), 48_000, "OGG", "VORBIS")).samples
    assert len(samples) == pytest.approx(48_000, abs=128)
    assert np.std(samples[:47_872] - chirp(48_000)[:47_872]) < 0.01


@pytest.mark.parametrize("rate_hz", [8_000, 11_025, 16_000, 44_100, 96_000])
@pytest.mark.parametrize("channels", [1, 2, 6])
def test_any_rate_and_channels_give_the_same_sound(tmp_path, rate_hz, channels):
    path = saved(tmp_path, np.tile(chirp(rate_hz)[:, None], channels), rate_hz)
    np.testing.assert_allclose(resample(read_sound(path), 16_000).samples, chirp(16_000), atol=2e-3)
    np.testing.assert_allclose(streamed(path), chirp(16_000), atol=2e-3)


@pytest.mark.parametrize("gains", [[1, -1], [0, 1], [1, 0], [1, -1, 0, 1], [0] * 9 + [1]], ids=str)
def test_channels_that_are_inverted_or_unused_give_the_sound_itself(tmp_path, gains):
    sound = np.r_[np.zeros(80_000), chirp(16_000)]
    hiss = np.random.default_rng(0).normal(0, 1e-4, (len(sound), len(gains)))
    path = saved(tmp_path, np.outer(sound, gains) + hiss)
    np.testing.assert_allclose(read_sound(path).samples, sound, atol=1e-3)
    np.testing.assert_array_equal(streamed(path), read_sound(path).samples)


@pytest.mark.parametrize("channels", [1, 2, 3])
def test_ordinary_channels_are_averaged_exactly(tmp_path, channels):
    hiss = np.random.default_rng(0).normal(0, 0.05, (80_000, channels))
    path = saved(tmp_path, chirp(16_000, 5)[:, None] * [1, 0.4, 0.7][:channels] + hiss)
    frames, _ = soundfile.read(path, dtype="float32", always_2d=True)
    np.testing.assert_array_equal(read_sound(path).samples, frames.mean(axis=1))


def encoded(path, samples, codec, *, video_s=0, **options):
    """At 48 kHz, in the container that the name implies. With no codec, it has no audio."""
    with av.open(str(path), "w", options=options) as file:
        video = video_s and file.add_stream("mpeg4", rate=5, width=32, height=32)
        if codec:
            audio = file.add_stream(codec, rate=48_000, layout="mono")
            frame = av.AudioFrame.from_ndarray(np.float32([samples]), "flt", "mono")
            frame.sample_rate, frame.pts = 48_000, 0
            file.mux([*audio.encode(frame), *audio.encode(None)])
        if video:
            black = np.zeros((32, 32, 3), np.uint8)
            for _ in range(5 * video_s):
                file.mux(video.encode(av.VideoFrame.from_ndarray(black)))
            file.mux(video.encode(None))
    return path


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("memo.m4a", "aac", {}),
        ("safari.mp4", "aac", {"movflags": "frag_keyframe+empty_moov"}),
        ("saved.webm", "libopus", {}),
        ("browser.webm", "libopus", {"live": "1"}),
        ("note.oga", "libopus", {}),
        ("raw.aac", "aac", {}),
        ("film.mov", "aac", {"video_s": 3}),
        ("film.mkv", "libopus", {"video_s": 3}),
    ],
)
def test_what_phones_and_browsers_record_is_read_whole(tmp_path, name, codec, options):
    path = encoded(tmp_path / name, chirp(48_000), codec, **options)
    assert recordings_in(tmp_path) == [path]
    for samples, rate_hz in (read_sound(path).samples, 48_000), (streamed(path), 16_000):
        assert len(samples) / rate_hz == pytest.approx(1, abs=0.05)
        assert np.square(samples).sum() / rate_hz == pytest.approx(1 / 16, rel=0.05)


def test_a_film_with_no_sound_says_so(tmp_path):
    with pytest.raises(ValueError, match="has no audio stream"):
        read_sound(encoded(tmp_path / "film.mp4", None, None, video_s=1))


@pytest.mark.parametrize("order", [1, -1])
def test_a_variable_rate_mp3_with_no_length_header_is_read_whole(tmp_path, order):
    """Its first frames' bit rate makes it seem much longer or shorter than it is."""
    samples = np.r_[np.zeros(4 * 44_100), np.random.default_rng(0).normal(0, 0.1, 4 * 44_100)]
    path = saved(tmp_path, samples[::order], 44_100, "MP3", "MPEG_LAYER_III")
    data = path.read_bytes()
    path.write_bytes(data[data.index(data[:2], data.index(b"Xing") + 200) :] + bytes(1500))
    assert read_sound(path, max_seconds=9).seconds == pytest.approx(8, abs=0.1)
    with pytest.raises(ValueError, match="the limit is 7 s"):
        read_sound(path, max_seconds=7)


def test_an_ogg_file_with_no_end_of_stream_bit_is_read_whole(tmp_path):
    path = encoded(tmp_path / "note.ogg", chirp(48_000, 3.5), "libopus")
    data = path.read_bytes()
    path.write_bytes(data[: data.rindex(b"OggS")])
    assert read_sound(path).seconds == pytest.approx(3, abs=0.02)


@pytest.mark.parametrize("name", ["take:1.wav", "no#2?.wav", "pipe:0", "%03d.wav", "\udce9.wav"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, chirp(16_000)).rename(name)
    assert read_sound(name).seconds == 1


def test_tags_in_any_encoding_are_passed_over(tmp_path):
    with soundfile.SoundFile(path := tmp_path / "tagged.wav", "w", 16_000, 1) as file:
        file.title = "cafe"
        file.write(chirp(16_000))
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert read_sound(path).seconds == 1


@pytest.mark.parametrize("name", ["list.m3u8", "list.wav"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile other.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}/other.wav\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file_and_no_url(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, chirp(16_000)).rename("other.wav")
    with socket.create_server(("127.0.0.1", 0)) as server:
        (tmp_path / name).write_text(text.format(url=f"http://127.0.0.1:{server.getsockname()[1]}"))
        with pytest.raises(ValueError, match="not a readable"):
            read_sound(name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_ffmpeg_is_loaded_only_to_read_a_file():
    script = "import sys, elija_core.audio_files; sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_very_low_gain_is_not_silence(tmp_path):
    path = saved(tmp_path, 1e-6 * chirp(16_000), kind="FLOAT")
    np.testing.assert_allclose(1e6 * read_sound(path).samples, chirp(16_000), atol=1e-6)


@pytest.mark.parametrize("size", [0, 0x7FFF_F000, 0x8000_0000, 0xFFFF_FFFF])
def test_a_wav_file_whose_header_was_never_closed_is_read_whole(tmp_path, size):
    path = saved(tmp_path, chirp(16_000))
    data = bytearray(path.read_bytes())
    data[4:8] = data[40:44] = size.to_bytes(4, "little")
    path.write_bytes(data)
    assert read_sound(path).seconds == 1


@either_reader
@pytest.mark.parametrize(("container", "kind"), FORMATS)
def test_a_truncated_file_is_refused(tmp_path, read, container, kind):
    noise = np.random.default_rng(0).normal(0, 0.1, 48_000)
    path = saved(tmp_path, noise, 16_000, container, kind)
    os.truncate(path, path.stat().st_size * 7 // 10)
    with pytest.raises(ValueError, match="is truncated"):
        read(path)


@pytest.mark.parametrize("harm", ["cut", "hole"])
@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.m4a", "aac"), ("a.webm", "libopus"), ("a.ogg", "libopus"), ("a.flac", "flac")],
)
def test_a_compressed_file_that_has_lost_a_part_is_refused(tmp_path, name, codec, harm):
    noise = np.random.default_rng(0).normal(0, 0.1, 4 * 48_000)
    data = (path := encoded(tmp_path / name, noise, codec)).read_bytes()
    half = len(data) // 2
    path.write_bytes(data[:half] + (bytes(2000) + data[half + 2000 :]) * (harm == "hole"))
    with pytest.raises(ValueError, match="is truncated"):
        read_sound(path)


@either_reader
@pytest.mark.parametrize(
    ("samples", "kind", "message"),
    [
        (np.zeros(0), "PCM_16", "is empty"),
        (np.zeros(800), "PCM_16", "is silent"),
        (np.full(800, 0.2), "FLOAT", "is silent"),
        (np.resize(np.int16([0, 1, -1]), 800), "PCM_16", "is silent"),
        (np.zeros((800, 2)), "FLOAT", "is silent"),
        (np.array([0.1, np.nan]), "FLOAT", "NaN"),
    ],
)
def test_a_file_with_no_sound_is_refused(tmp_path, read, samples, kind, message):
    with pytest.raises(ValueError, match=message):
        read(saved(tmp_path, samples, kind=kind))


@either_reader
@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "is empty"), (b"dog\ncat\n" * 50, "not a readable"), (b"RIFF\0\0", "not a readable")],
)
def test_what_is_not_audio_is_refused_by_name(tmp_path, read, data, message):
    (tmp_path / "word.wav").write_bytes(data)
    with pytest.raises(ValueError, match=rf"word\.wav .*{message}"):
        read(tmp_path / "word.wav")


def test_a_missing_file_and_a_folder_say_so(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_sound(tmp_path / "absent.wav")
    with pytest.raises(IsADirectoryError):
        read_sound(tmp_path)


def test_limits_are_named(tmp_path):
    with pytest.raises(ValueError, match=r"lasts 1\.0 s; the limit is 0\.5 s"):
        read_sound(saved(tmp_path, chirp(16_000)), max_seconds=0.5)
    with pytest.raises(ValueError, match="sampled at 1000 Hz"):
        read_sound(saved(tmp_path, chirp(1_000), 1_000))


def test_writing_clips_and_does_not_wrap(tmp_path):
    write_sound(tmp_path / "loud.wav", Sound(np.float32([0.25, 3, -3]), 24_000))
    np.testing.assert_allclose(read_sound(tmp_path / "loud.wav").samples, [0.25, 1, -1], atol=1e-4)


def test_files_from_other_programs(shared):
    original = read_sound(shared / "speech/digits/7_jackson_0.wav").samples
    sevens = sorted(shared.glob("speech/wav-variants/seven-*.wav"))
    assert len(sevens) == 6
    for path in sevens:
        samples = resample(read_sound(path), 8_000).samples
        assert np.corrcoef(samples[:3400], original[:3400])[0, 1] > 0.99
    for path in shared.glob("speech/wav-variants/test-*.wav"):
        assert len(read_sound(path).samples) == soundfile.info(path).frames
