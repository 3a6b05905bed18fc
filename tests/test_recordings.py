"""Teaching from a folder: exporting the babbles, importing her answers, and her words."""

import json
import shutil

import numpy as np
import pytest
import soundfile

from elija.cli import main
from elija.infant import Infant
from elija_caregiver.core import CaregiverSettings, SimulatedCaregiver
from elija_caregiver.recordings import speech_in, was_heard_as
from elija_core.audio_files import read_sound, resample
from elija_core.lesson import Cue, Signal, TurnKind, object_id_of
from elija_core.sound import NO_SOUND


def record(path, cue, voice=NO_SOUND, word="a"):
    """As a person would save it: in stereo, at 44.1 kHz, softly, with long pauses and a click."""
    her = SimulatedCaregiver(CaregiverSettings(words=(word,)))
    her.respond(cue, voice)
    air = her.air(9)
    if air.seconds < 8:
        samples = np.pad(resample(air, 44_100).samples, 44_100) / 8
        samples += np.random.default_rng(0).normal(0, 1e-4, len(samples))
        samples[5000] = 0.2
        soundfile.write(path, np.stack([samples, samples], axis=1), 44_100)


def record_word(path, word):
    record(path, Cue(0, TurnKind.ASK, "", 0), word=word)


def learn(*arguments):
    return main(["learn", "--in-process", *map(str, arguments)])


def test_babbles_go_out_answers_come_back_and_words_are_learnt(tiny, tmp_path, capsys):
    run, hers, given = tmp_path / "run", tmp_path / "hers", 0
    hers.mkdir()
    start = ["--preset", tiny, "--set", "executive.course.sounds.babbles=12", "--caregiver", hers]
    assert learn("--out", run, *start) == 1
    for batch in (1, 2):
        assert f"12 babbles in {hers}/babbles-{batch}" in capsys.readouterr().err
        assert learn("--out", run) == 1, "it must wait, and not take her for silent"
        assert f"answers-{batch}" in capsys.readouterr().err
        for turn, path in enumerate(sorted(hers.glob(f"babbles-{batch}/*"))):
            answer = hers / f"answers-{batch}" / f"{int(path.stem)}.flac"
            record(answer, Cue(turn, TurnKind.BABBLE, "", 0), read_sound(path, allow_silent=True))
            given += answer.exists()
        record_word(hers / "Teddy bear.WAV", "teddy bear")
        assert learn("--out", run) == (batch == 1)
    summary = json.loads((run / "summary.json").read_text())
    assert summary["responses"] == given > 5
    assert [word["word"] for word in summary["words"]] == ["Teddy bear"]
    assert read_sound(run / "words" / "Teddy bear.wav").seconds > 0.2


def test_a_recorded_word_is_said_by_a_memory_that_knows_her_and_gets_no_verdict(copied, tmp_path):
    (hers := tmp_path / "hers").mkdir()
    record_word(hers / "baby.mp3", "baby")
    (hers / "._baby.mp3").write_bytes(b"a Mac's")
    assert learn("--out", copied, "--caregiver", hers) == 0
    with Infant(copied) as infant:
        asked, tried = (t for t in infant.record.turns if t.object_id == object_id_of("baby"))
        assert (asked.signal, tried.signal) == (Signal.SHOW, Signal.NONE)
        assert 0.4 < infant.memory.sounds((asked.index,))[0].seconds < 1
        assert infant.say("baby").seconds > 0.2


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["notes.txt"], "holds no recordings"),
        (["ball.m4a"], "not a readable"),
        (["ball.wav", "Ball.flac"], "keep one"),
        (["ball.wav"], "not a readable"),
    ],
)
def test_a_bad_folder_is_refused_before_anything_is_written(tmp_path, refusal, files, message):
    for name in files:
        (tmp_path / name).write_text("?")
    assert message in refusal(
        "learn", "--in-process", "--out", tmp_path / "run", "--caregiver", tmp_path
    )
    assert not (tmp_path / "run").exists()


def test_a_misspelt_caregiver_is_refused(tmp_path, refusal):
    assert "simulated, live or a folder" in refusal(
        "learn", "--out", tmp_path, "--caregiver", "liev"
    )


def waiting_for_twelve(tiny, tmp_path, *options):
    """A run of one round whose babbles have been exported, and all the answers, not yet saved."""
    run, folder, later = tmp_path / "run", tmp_path / "alice", tmp_path / "later"
    folder.mkdir(), later.mkdir()
    record_word(folder / "bee.wav", "bee")
    course = [f"--set=executive.course.sounds.{each}" for each in ("babbles=12", "rounds=1")]
    course.append("--set=executive.course.words.echoes=0")
    arguments = ["--out", run, "--preset", tiny, *course, "--caregiver", folder, *options]
    assert main(["learn", *map(str, arguments)]) == 1
    for turn, path in enumerate(sorted(folder.glob("babbles-1/*"))):
        cue, babble = Cue(turn, TurnKind.BABBLE, "", 0), read_sound(path, allow_silent=True)
        record(later / f"{int(path.stem)}.flac", cue, babble)
    return run, folder / "answers-1", sorted(later.iterdir())


def summary_of(run):
    return json.loads((run / "summary.json").read_text())


def test_late_and_corrected_answers_are_taken_and_a_rerun_costs_nothing(tiny, tmp_path, capsys):
    run, answers, files = waiting_for_twelve(tiny, tmp_path, "--in-process")
    for file in files[:3]:
        shutil.copy(file, answers)
    assert learn("--out", run) == 0
    assert "heard 3 of 12 answers" in capsys.readouterr().err
    first = summary_of(run)
    with Infant(run) as infant:
        [model] = infant.record.models

    assert learn("--out", run) == 0
    assert summary_of(run) | {"wall_seconds": 0, "stage_seconds": {}} == first | {
        "wall_seconds": 0,
        "stage_seconds": {},
    }
    assert first["words"][0]["tries"] == 1

    for file in files[3:]:
        shutil.copy(file, answers)
    assert learn("--out", run) == 0
    assert f"heard {len(files)} of 12 answers" in capsys.readouterr().err
    late = summary_of(run)
    assert (late["responses"], late["babbles"]) == (len(files), first["babbles"]) and len(files) > 6
    with Infant(run) as infant:
        assert not np.array_equal(infant.record.models[0].means, model.means)
    assert late["words"][0]["tries"] == 2, "it tries the word again, with all that it now knows"

    shutil.copy(files[1], answers / files[0].name)
    assert learn("--out", run) == 0
    with Infant(run) as infant:
        corrected, copied = infant.memory.sounds(tuple(int(f.stem) - 1 for f in files[:2]))
    assert was_heard_as(speech_in(files[1]), corrected) and was_heard_as(
        speech_in(files[1]), copied
    )
    assert not was_heard_as(speech_in(files[0]), corrected)


def test_a_corrected_word_is_tried_again_and_the_others_are_not(copied, tmp_path):
    (folder := tmp_path / "alice").mkdir()
    record_word(folder / "baby.wav", "baby"), record_word(folder / "tea.wav", "tea")
    assert learn("--out", copied, "--caregiver", folder) == 0
    record_word(folder / "tea.wav", "teeth")
    assert learn("--out", copied) == 0
    assert [word["tries"] for word in summary_of(copied)["words"][-2:]] == [1, 2]


def test_every_file_is_heard_or_named_on_the_graph_too(tiny, tmp_path, capsys):
    pytest.importorskip("rclpy")
    run, answers, files = waiting_for_twelve(tiny, tmp_path)
    assert "waiting for answers to the 12 babbles" in capsys.readouterr().err
    samples, rate_hz = soundfile.read(files[0])
    soundfile.write(answers / f"{files[0].stem}.oga", samples, rate_hz, format="OGG")
    samples, rate_hz = soundfile.read(files[1])
    soundfile.write(answers / f"{files[1].stem}.wav", samples * [1, -1], rate_hz)
    noise = np.random.default_rng(0).normal(0, 0.01, 2 * rate_hz)
    soundfile.write(noisy := answers / f"{files[2].stem}.wav", noise, rate_hz)
    (odd := answers / f"{files[3].stem}.aup3").write_text("a project")
    assert learn("--out", run) == 0
    told = capsys.readouterr().err
    assert "heard 2 of 12 answers" in told and summary_of(run)["responses"] == 2
    assert f"Not used: {noisy} (no speech)" in told and f"Not used: {odd}" in told


@pytest.mark.parametrize("inside", ["words", "words/alice"])
def test_the_recordings_are_never_where_elija_writes(tiny, tmp_path, refusal, inside):
    (tmp_path / inside).mkdir(parents=True)
    command = ["learn", "--in-process", "--preset", tiny, "--caregiver", tmp_path / inside]
    assert "writes its own words" in refusal(*command, "--out", tmp_path)
    assert not (tmp_path / "run.json").exists()


def answer_batch(folder, numbers):
    """Answer these of the first batch's babbles, and say how many got an answer."""
    for number in numbers:
        babble = read_sound(folder / f"babbles-1/{number:04}.wav", allow_silent=True)
        record(folder / f"answers-1/{number}.wav", Cue(number, TurnKind.BABBLE, "", 0), babble)
    return len(list(folder.glob("answers-1/*")))


def test_late_answers_adapt_the_raised_elija_and_leave_its_network(tmp_path):
    (folder := tmp_path / "alice").mkdir()
    record_word(folder / "bee.wav", "bee")
    preset = tmp_path / "few.yaml"
    preset.write_text("from: raised\nexecutive: {course: {few: {stage: adapt, babbles: 8}}}")
    assert learn("--out", tmp_path / "run", "--preset", preset, "--caregiver", folder) == 1
    frames = []
    for numbers in (range(1, 4), range(4, 9)):
        given = answer_batch(folder, numbers)
        assert learn("--out", tmp_path / "run") == 0
        with Infant(tmp_path / "run") as infant:
            assert len(infant.record.associations) == given
            assert any(model.can_adapt for model in infant.record.models)
            frames.append(sum(speaker.occupancy.sum() for speaker in infant.record.speakers))
    assert frames[1] > 1.5 * frames[0] > 0


def test_a_late_answer_brings_back_a_sound_that_the_papers_course_had_dropped(tmp_path):
    (folder := tmp_path / "alice").mkdir()
    record_word(folder / "ah.wav", "ah")
    preset = tmp_path / "few.yaml"
    vowels = "{stage: discover, shape: V, attention: {power: 9}, options: {starts: 8}"
    vowels += ", seconds: [0.3, 0.3]}"
    preset.write_text(
        f"executive: {{course: {{v: {vowels}, b: {{stage: babble}}, w: {{stage: imitate}}}}}}"
    )
    assert learn("--out", tmp_path / "run", "--preset", preset, "--caregiver", folder) == 1
    counts = []
    for numbers in (range(1, 4), range(4, 9)):
        counts.append(answer_batch(folder, numbers))
        assert learn("--out", tmp_path / "run") == 0
        with Infant(tmp_path / "run") as infant:
            assert sum(a.kept for a in infant.record.actions if not a.parts) == counts[-1]
    assert counts[1] > counts[0] > 0
