"""Teaching from a folder: exporting the babbles, importing her answers, and her words."""

import json

import numpy as np
import pytest
import soundfile

from elija.cli import main
from elija.infant import Infant
from elija_caregiver.core import CaregiverSettings, SimulatedCaregiver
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
        (["ball.m4a"], "convert it"),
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
