import json

import numpy as np
import pytest
import soundfile

from elija.cli import main


def glide(start_hz, end_hz, rate_hz=16_000, seconds=0.4):
    phase = 2 * np.pi * np.linspace(start_hz, end_hz, round(seconds * rate_hz)).cumsum() / rate_hz
    return 0.2 * (np.sin(phase) + np.sin(2 * phase)) * np.hanning(len(phase))


@pytest.fixture
def elija(tmp_path, monkeypatch, capfd):
    """Runs a command in a folder of examples, as people's folders are."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words/bébé 2").mkdir(parents=True)
    soundfile.write("words/up.WAV", glide(400, 1200), 16_000)
    soundfile.write("words/bébé 2/take.flac", glide(1200, 400, 44_100), 44_100)
    for clutter in ("._up.wav", "notes.txt", "bébé 2/Thumbs.db"):
        (tmp_path / "words" / clutter).write_text("not audio")
    soundfile.write("a.ogg", glide(420, 1150, 48_000, 0.5), 48_000)
    soundfile.write("b.mp3", glide(1150, 420, 8_000, 0.3), 8_000)

    def run(line):
        return main(line.split()), *capfd.readouterr()

    return run


def test_hear_prints_each_segment(elija):
    word = np.pad(glide(400, 900, 44_100), 44_100)
    room = np.random.default_rng(0).normal(0, 1e-3, (2 * len(word), 2))
    soundfile.write("two.wav", room + np.r_[word, word][:, None], 44_100)
    status, out, err = elija("hear two.wav --json")
    assert (status, err) == (0, "")
    spans = [[each["start"], each["end"]] for each in json.loads(out)["segments"]]
    np.testing.assert_allclose(spans, [[1, 1.4], [3.4, 3.8]], atol=0.08)
    assert elija("hear two.wav")[1] == "".join(f"{a:.2f}\t{b:.2f}\n" for a, b in spans)


def test_recognise_prints_each_file_as_given_and_its_label(elija):
    assert elija("recognise --examples words ./b.mp3 a.ogg") == (
        0,
        "./b.mp3\tbébé 2\na.ogg\tup\n",
        "",
    )


def test_connected_words_and_their_distances(elija):
    soundfile.write("c.wav", np.r_[glide(1200, 400), glide(400, 1200)], 16_000)
    assert elija("recognise --examples words --connected c.wav")[1] == "c.wav\tbébé 2 up\n"
    (result,) = json.loads(elija("recognise --examples words --json a.ogg")[1])
    best, other = result["readings"]
    assert (result["file"], best["words"][0]["label"]) == ("a.ogg", "up")
    assert best["distance"] < other["distance"]


def test_a_bad_recording_is_named_and_the_others_are_labelled(elija):
    assert elija("recognise --examples words gone.wav a.ogg") == (
        1,
        "a.ogg\tup\n",
        "elija: gone.wav: No such file or directory\n",
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hear silent.wav --json", "silent.wav is silent"),
        ("hear text.mp3 --json", "text.mp3 is not a readable"),
        ("hear words", "words: Is a directory"),
        ("recognise --examples nowhere a.ogg", "nowhere: No such file"),
        ("recognise --examples empty a.ogg", "empty has no examples"),
        ("recognise --examples words a.ogg", "memo.m4a is not a readable"),
    ],
)
def test_a_fault_is_one_line(elija, tmp_path, line, cause):
    soundfile.write("silent.wav", np.zeros(8_000), 8_000)
    (tmp_path / "empty").mkdir()
    for name in ("text.mp3", "words/memo.m4a"):
        (tmp_path / name).write_text("not audio\n" * 300)
    status, out, err = elija(line)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_real_digits_in_every_kind_of_wav_file(elija, shared, tmp_path):
    (tmp_path / "digits").mkdir()
    for digit in range(10):
        example = shared / f"speech/digits/{digit}_jackson_1.wav"
        (tmp_path / f"digits/{digit}.wav").symlink_to(example)
    sevens = sorted(shared.glob("speech/wav-variants/seven-*.wav"))
    assert len(sevens) == 6
    for path in sevens:
        (tmp_path / path.name).symlink_to(path)
        assert elija(f"recognise --examples digits {path.name}")[1] == f"{path.name}\t7\n"
        assert len(elija(f"hear {path.name}")[1].splitlines()) == 1
