import os

import numpy as np
import pytest
import soundfile

from elija_core.audio_files import read_blocks, read_sound, resample, write_sound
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
    sound = read_sound(saved(tmp_path, chirp(48_000), 48_000, container, kind))
    assert sound.rate_hz == 48_000
    assert sound.samples.dtype == np.float32
    assert np.std(sound.samples - chirp(48_000)) < 0.01


@pytest.mark.parametrize("rate_hz", [8_000, 11_025, 16_000, 44_100, 96_000])
@pytest.mark.parametrize("channels", [1, 2, 6])
def test_any_rate_and_channels_give_the_same_sound(tmp_path, rate_hz, channels):
    path = saved(tmp_path, np.tile(chirp(rate_hz)[:, None], channels), rate_hz)
    np.testing.assert_allclose(resample(read_sound(path), 16_000).samples, chirp(16_000), atol=2e-3)
    np.testing.assert_allclose(streamed(path), chirp(16_000), atol=2e-3)


def test_sound_on_one_channel_of_two_is_kept(tmp_path):
    path = saved(tmp_path, np.outer(chirp(16_000), [0, 1]))
    np.testing.assert_allclose(read_sound(path).samples, chirp(16_000) / 2, atol=1e-4)


def test_very_low_gain_is_not_silence(tmp_path):
    path = saved(tmp_path, 1e-6 * chirp(16_000), kind="FLOAT")
    np.testing.assert_allclose(1e6 * read_sound(path).samples, chirp(16_000), atol=1e-6)


def test_a_wav_file_from_a_pipe_has_no_length_and_is_read_whole(tmp_path):
    path = saved(tmp_path, chirp(16_000))
    data = bytearray(path.read_bytes())
    data[4:8] = data[40:44] = b"\xff" * 4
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


@either_reader
@pytest.mark.parametrize(
    ("samples", "kind", "message"),
    [
        (np.zeros(0), "PCM_16", "is empty"),
        (np.zeros(800), "PCM_16", "is silent"),
        (np.full(800, 0.2), "FLOAT", "is silent"),
        (np.resize(np.int16([0, 1, -1]), 800), "PCM_16", "is silent"),
        (np.outer(chirp(800), [1, -1]), "FLOAT", "channels cancel"),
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
