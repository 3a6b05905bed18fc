"""No command writes over a file that Elija did not make, or over its own input."""

import resource
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

from elija import Sound, write_sound
from elija.cli import main

POSTURE = "--params=0,0,0,0,0,0,0,0,0,0"


def recording(path, rate_hz=44_100):
    path.parent.mkdir(exist_ok=True)
    write_sound(path, Sound(np.sin(np.arange(8000, dtype=np.float32)) / 2, rate_hz))
    return path.read_bytes()


def test_o_replaces_elijas_own_sound_and_no_one_elses(learnt, tmp_path, refusal):
    theirs = recording(out := tmp_path / "a.wav")
    commands = [
        ["say", "bee", "--memory", learnt],
        ["repeat", learnt / "words/bee.wav", "--memory", learnt],
        ["synth", POSTURE],
    ]
    for command in commands:
        assert "Elija did not make it" in refusal(*command, "-o", out)
    assert out.read_bytes() == theirs
    out.write_bytes(b"")
    sounds = set()
    for command in commands:
        assert main([*map(str, command), "-o", str(out)]) == 0
        sounds.add(out.read_bytes())
    assert len(sounds) == 3


def test_o_is_never_an_input(copied, tmp_path, refusal):
    (link := tmp_path / "link.wav").symlink_to(clip := copied / "words/moo.wav")
    before = clip.read_bytes()
    assert "own input" in refusal("say", "bee", "--memory", copied, "-o", link)
    assert "own input" in refusal("repeat", clip, "-o", link)
    assert clip.read_bytes() == before


def test_a_plot_replaces_only_a_plot_of_elijas(tmp_path, refusal):
    pytest.importorskip("matplotlib")
    (plot := tmp_path / "figure.png").write_bytes(b"\x89PNG of someone's")
    assert "Elija did not make it" in refusal("synth", POSTURE, "--plot", plot)
    plot.unlink()
    assert [main(["synth", POSTURE, "--plot", str(plot)]) for _ in range(2)] == [0, 0]


def test_a_full_disk_leaves_the_earlier_sound_whole(tmp_path):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    out = tmp_path / "a.wav"
    assert main(["synth", POSTURE, "-o", str(out)]) == 0
    before = out.read_bytes()
    command = [sys.executable, "-B", "-m", "elija", "synth", POSTURE, "--seconds=1", "-o", out]
    done = subprocess.run(command, preexec_fn=fill_the_disk, capture_output=True, text=True)
    assert done.returncode == 1 and f"{out}: File too large" in done.stderr
    assert out.read_bytes() == before and list(tmp_path.iterdir()) == [out]


def test_a_lesson_spares_a_recording_that_has_a_new_words_name(copied, tmp_path, refusal):
    shutil.copy(copied / "words/bee.wav", theirs := copied / "words/tea.wav")
    (tmp_path / "list.txt").write_text("tea")
    command = ["learn", "--in-process", "--out", copied, "--words", tmp_path / "list.txt"]
    assert f"{theirs} exists" in refusal(*command)
    assert theirs.read_bytes() == (copied / "words/bee.wav").read_bytes()


def test_a_report_spares_a_recording_that_has_replaced_a_clip(copied, refusal):
    theirs = recording(copied / "words/bee.wav")
    assert "Elija did not make it" in refusal("report", copied)
    assert (copied / "words/bee.wav").read_bytes() == theirs


def test_evaluate_spares_another_programs_evaluation(tmp_path, refusal):
    recording(tmp_path / "words/bee.wav")
    (tmp_path / "evaluation.json").write_text('{"accuracy": 0.9}')
    assert "Elija did not make it" in refusal("evaluate", tmp_path)


@pytest.mark.parametrize("name", ["table.csv", "runs.csv", "plots/words_understood.png"])
def test_a_sweep_spares_tables_and_plots_that_are_not_its_own(tmp_path, refusal, name):
    pytest.importorskip("distributed")
    (tmp_path / "runs").mkdir(), (tmp_path / "plots").mkdir()
    (tmp_path / name).write_text("child,age\n1,2\n")
    (tmp_path / "sweep.yaml").write_text("seeds: 1")
    assert f"{name} exists" in refusal("sweep", tmp_path / "sweep.yaml", "--out", tmp_path)
    assert (tmp_path / name).read_text() == "child,age\n1,2\n"
