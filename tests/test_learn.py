"""`elija learn`, `say` and `repeat`, with the real cores in one process."""

import json
import subprocess
import sys

import numpy as np
import pytest

from elija import Infant, learn, read_sound
from elija.cli import main
from elija.runs.folders import Folder
from elija_core.audio_files import write_sound
from elija_core.lesson import Stage, TurnKind


def run(*arguments):
    assert main(list(map(str, arguments))) == 0


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_word_gets_a_sound_inside_the_folder(learnt):
    names = {"ma-ma", "bee", "moo", "eye", "Oh!", "%2E.%2Fx", "%3Cb%3Eme"}
    assert {path.stem for path in learnt.parent.rglob("*.wav")} == names
    for word in summary_of(learnt)["words"]:
        assert 0.1 < read_sound(learnt / word["file"]).seconds < 3


def test_the_summary_agrees_with_the_memory(learnt):
    summary = summary_of(learnt)
    with Infant(learnt) as infant:
        turns = infant.record.turns
        babbles = tuple(turn.index for turn in turns if turn.kind == TurnKind.BABBLE)
        answers = sum(sound.seconds > 0 for sound in infant.memory.sounds(babbles))
    assert summary["words_taught"] == 7
    assert 0 < summary["words_accepted"] == sum(word["accepted"] for word in summary["words"])
    assert 0 < summary["responses"] == answers <= summary["babbles"]
    tries = sum(word["tries"] for word in summary["words"])
    assert summary["utterances"] == summary["babbles"] + tries + summary["words_accepted"]
    assert summary["caregiver_seconds"] == pytest.approx(sum(t.seconds for t in turns), abs=0.01)
    assert 0 < summary["stage_seconds"]["discovery"] < summary["wall_seconds"]


def test_a_stopped_run_resumes_to_the_same_words(learnt, tiny, tmp_path, capsys):
    def stop(state):
        if state.stage == Stage.LEARN_WORDS and state.done:
            raise KeyboardInterrupt

    words = Folder(learnt).read_recipe().words
    with pytest.raises(KeyboardInterrupt):
        learn(tmp_path, words, preset=tiny, in_process=True, progress=stop)
    assert not (tmp_path / "summary.json").exists()
    run("learn", "--out", tmp_path, "--in-process")
    out, error = capsys.readouterr()
    assert "Resuming" in error and str(tmp_path / "report.html") in out
    assert Folder(tmp_path).fingerprint() == Folder(learnt).fingerprint()
    assert summary_of(tmp_path)["utterances"] == summary_of(learnt)["utterances"]


def test_words_are_added_to_a_finished_run(copied, tmp_path):
    before, clips = summary_of(copied), contents(copied / "words")
    (tmp_path / "more.txt").write_text("bee\r\nbaa\r\nMoo\r\n")
    run("learn", "--out", copied, "--words", tmp_path / "more.txt", "--in-process")
    after = summary_of(copied)
    assert after["words"][:-1] == before["words"] and after["words"][-1]["word"] == "baa"
    assert after["wall_seconds"] > before["wall_seconds"]
    now = contents(copied / "words")
    assert clips.items() < now.items()
    assert now[copied / "words/Moo.wav"] == now[copied / "words/moo.wav"]


def test_a_borrowed_repertoire_stands_for_discovery(learnt, tiny, tmp_path, refusal):
    options = ["--repertoire", learnt, "--in-process", "--out", tmp_path / "run", "--preset"]
    assert "synth.scale was 0.8" in refusal("learn", *options, tiny, "--set", "synth.scale=0.7")
    (tmp_path / "other.yaml").write_text("executive: {course: {naming: {stage: name}}}")
    assert "'vowels' is not in this course" in refusal("learn", *options, tmp_path / "other.yaml")
    words = Folder(learnt).read_recipe().words
    summary = learn(tmp_path / "run", words, preset=tiny, repertoire=learnt, in_process=True)
    assert summary.stage_seconds["discovery"] == 0
    assert Folder(tmp_path / "run").fingerprint() == Folder(learnt).fingerprint()
    run("learn", *options, tiny)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--seed", "1"], "executive.seed was 0, not 1"),
        (["--language", "de"], "caregiver.language was 'en', not 'de'"),
        (["--preset", "default"], "holds a run with other settings"),
        (["--set", "synth.scale=0.7"], "synth.scale was 0.8, not 0.7"),
    ],
)
def test_other_settings_never_mix_into_a_run(copied, refusal, options, cause):
    before = contents(copied)
    assert cause in refusal("learn", "--out", copied, "--in-process", *options)
    assert contents(copied) == before


def test_a_folder_that_is_in_use_or_not_ours_is_left_alone(copied, refusal):
    with Folder(copied).held():
        assert "already at work" in refusal("learn", "--out", copied, "--in-process")
    (copied / "run.json").write_text("{")
    assert "run.json is damaged" in refusal("learn", "--out", copied, "--in-process")
    (copied / "run.json").unlink()
    assert "memory.sqlite exists" in refusal("learn", "--out", copied, "--in-process")


@pytest.mark.parametrize(
    "command", [["learn", "--in-process", "--out"], ["say", "bee", "--memory"]]
)
def test_a_lost_memory_is_named_and_nothing_is_overwritten(copied, refusal, command):
    (copied / "memory.sqlite").unlink()
    before = contents(copied)
    output = ["-o", copied / "bee.wav"] if command[0] == "say" else []
    assert "memory.sqlite" in refusal(*command, copied, *output)
    assert contents(copied) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--words", "missing.txt"], "missing.txt: No such file"),
        (["--words", "empty.txt"], "empty.txt: the list has no words"),
        (["--words", "."], "Is a directory"),
        (["--preset", "quik"], "unknown preset 'quik'; did you mean 'quick'"),
        (["--preset", "missing.yaml"], "missing.yaml: No such file"),
        (["--voice", "nobody"], "nobody"),
        (["--language", "xx"], "'xx'"),
        (["--seed", "-1"], "seed is -1"),
        (["--set", "synth.scale=9"], "synth.scale is 9"),
        (["--set", "synth.scael=0.7"], "did you mean 'scale'"),
        (["--set", "perception.front_end=no.such:Ear"], "no.such:Ear"),
        (["--set", "executive.course.vowels.round=2"], "did you mean 'rounds'"),
        (["--set", "executive.course.vowels.options.generation=2"], "did you mean 'generations'"),
        (["--set", "executive.course.vowles.rounds=2"], "executive.course.vowles"),
        (["--out", "empty.txt"], "empty.txt is a file"),
    ],
)
def test_bad_input_is_named_before_anything_is_written(
    tmp_path, monkeypatch, refusal, options, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").touch()
    assert cause in refusal("learn", "--out", "run", "--in-process", *options)
    assert [path.name for path in tmp_path.iterdir()] == ["empty.txt"]


@pytest.mark.parametrize(("word", "entry"), [("ma-ma", "ma-ma"), ("MAMA", "ma-ma"), ("oh", "Oh!")])
def test_say_gives_the_final_try(learnt, tmp_path, word, entry):
    run("say", "--memory", learnt, word, "-o", tmp_path / "said.wav")
    assert (tmp_path / "said.wav").read_bytes() == Folder(learnt).clip(entry).read_bytes()


def test_say_names_what_is_wrong(copied, tmp_path, refusal):
    out, before = tmp_path / "said.wav", contents(copied)
    assert "did you mean 'bee'" in refusal("say", "--memory", copied, "bea", "-o", out)
    assert "no run.json" in refusal("say", "--memory", tmp_path, "bee", "-o", out)
    assert "No such file" in refusal("say", "--memory", copied, "bee", "-o", tmp_path / "a/b.wav")
    assert ".wav" in refusal("say", "--memory", copied, "bee", "-o", copied / "bee.mp3")
    assert not out.exists() and contents(copied) == before


def test_repeat_follows_what_it_hears_and_learns_nothing(copied, tmp_path, refusal):
    with Infant(copied) as infant:
        hers = [infant.model(word) for word in ("ma-ma", "bee")]
    before, heard, out = contents(copied), tmp_path / "heard.wav", tmp_path / "said.wav"
    said = []
    for sound in hers:
        write_sound(heard, sound)
        run("repeat", "--memory", copied, heard, "-o", out)
        said.append(read_sound(out))
    assert said[0].seconds > 0.2 and not np.array_equal(said[0].samples, said[1].samples)
    assert "own input" in refusal("repeat", "--memory", copied, heard, "-o", heard)
    assert contents(copied) == before


def test_repeat_takes_real_recordings(learnt, shared):
    with Infant(learnt) as infant:
        for recording in sorted((shared / "speech" / "digits").rglob("*.*"))[3::400]:
            assert 0.1 < infant.repeat(read_sound(recording)).seconds < 3


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "pydantic"}),
        (["say", "--help"], {"scipy", "jinja2", "rclpy", "tqdm"}),
    ],
)
def test_a_quick_command_imports_nothing_heavy(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "elija", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not unwanted & {line.split("|")[-1].strip() for line in log.splitlines()}
