"""The Elija that ships, and runs that start from another's sounds."""

import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from elija import Infant, learn, read_sound, write_sound
from elija.cli import main
from elija.learning import planned
from elija.runs.folders import Folder
from elija.runs.origins import folder_of
from elija.runs.teachers import Person
from elija_caregiver.espeak import Manner
from elija_caregiver.languages import ENGLISH
from elija_caregiver.mouth import Mouth
from elija_caregiver.phones import mismatch
from elija_caregiver.recogniser import transcribe
from elija_core.lesson import TurnKind
from elija_core.sound import Sound
from elija_evaluation.contracts.peers import same

WORDS = ["tea", "shoe", "cat", "sun", "daddy", "moon", "fish", "bus", "key", "door"]
HIS = ["banana", "bee", "dog", "nose", "sock", "zoo"]
QUIETLY = {"in_process": True, "progress": lambda state: None}


def spoken(voice, words=WORDS):
    """In voices that Elija was not raised with."""
    mouth, random = Mouth(ENGLISH, voice), np.random.default_rng(0)
    return [mouth.say(word, Manner(140, 50, 50), random) for word in mouth.pronounce(words)]


def recorded(folder, voice, words=WORDS):
    folder.mkdir()
    for word, sound in zip(words, spoken(voice, words), strict=True):
        write_sound(folder / f"{word}.wav", sound)
    return folder


def understood(sounds):
    """How many the simulated caregiver takes for their own word, and for no other."""
    wanted = Mouth(ENGLISH, "f5").pronounce(WORDS)
    heard = (transcribe(sound).pronunciation.phones for sound in sounds)
    nearest = [np.argmin([mismatch(phones, word.phones) for word in wanted]) for phones in heard]
    return sum(nearest == np.arange(len(WORDS)))


def test_it_is_small_and_holds_no_ones_audio_and_no_word():
    files = sorted(folder_of("raised").iterdir())
    with Infant() as raised:
        assert not (raised.record.turns or raised.record.words or raised.record.speakers)
        assert sorted(folder_of("raised").iterdir()) == files
    assert sum(file.stat().st_size for file in files) < 10**7
    with closing(sqlite3.connect(f"{files[0].as_uri()}?immutable=1", uri=True)) as database:
        assert database.execute("SELECT count(*) FROM sounds").fetchall() == [(0,)]


@pytest.mark.parametrize("voice", ["f4", "en-gb+m2"])
def test_it_repeats_a_strangers_words(voice):
    with Infant() as raised:
        assert understood(map(raised.repeat, spoken(voice))) >= 7


def test_the_borrowed_ear_repeats_them_too():
    pytest.importorskip("transformers")
    with Infant(front_end="wav2vec2") as raised:
        assert understood(map(raised.repeat, spoken("f4"))) >= 7


def test_repeat_needs_no_memory(tmp_path, refusal):
    [word] = spoken("f4", ["seesaw"])
    write_sound(tmp_path / "in.wav", Sound(np.pad(word.samples, 40_000), word.rate_hz))
    command = ["repeat", tmp_path / "in.wav", "-o", tmp_path / "out.wav"]
    assert main(list(map(str, command))) == 0
    assert 0.4 < read_sound(tmp_path / "out.wav").seconds < 1.2
    assert "only default and wav2vec2" in refusal(*command, "--front-end", "vocoder")


def test_a_short_course_teaches_words_with_no_babbling_first(tmp_path):
    summary = learn(tmp_path, WORDS, origin="raised", voice="f4", **QUIETLY)
    assert summary.words_accepted >= 6 and summary.caregiver_seconds < 18 * len(WORDS)
    with Infant(tmp_path) as infant:
        assert infant.record.turns[0].kind == TurnKind.ASK
    again = learn(tmp_path, ["bee"], origin="raised", **QUIETLY)
    assert (again.preset, again.words_taught) == ("raised", len(WORDS) + 1)


def test_on_the_graph_it_learns_as_in_process(tmp_path):
    pytest.importorskip("rclpy")
    settings = {"executive": {"course": {"greeting": {"babbles": 6}, "words": {"echoes": 6}}}}
    records = []
    for in_process in (True, False):
        options = QUIETLY | {"in_process": in_process, "preset": "raised-babbling"}
        learn(tmp_path / str(in_process), WORDS[:3], settings=settings, **options)
        with Infant(tmp_path / str(in_process)) as infant:
            records.append([infant.record.actions, infant.record.units, infant.record.speakers])
    assert same(*records) and any(speaker.occupancy.any() for speaker in records[0][2])


def test_a_second_caregiver_does_not_spoil_what_the_first_taught(tmp_path):
    her, him = recorded(tmp_path / "her", "f4"), recorded(tmp_path / "him", "m2", HIS)
    more = recorded(tmp_path / "more", "f4", ["apple", "ball", "net", "table"])
    learn(run := tmp_path / "run", origin="raised", caregiver=her, **QUIETLY)
    with Infant(run) as infant:
        hers, repeated = infant.record.speakers, list(map(infant.repeat, spoken("f4")))
    learn(run, caregiver=him, **QUIETLY)
    with Infant(run) as infant:
        assert same(infant.record.speakers[: len(hers)], hers)
        assert same(list(map(infant.repeat, spoken("f4"))), repeated)
    learn(run, caregiver=more, **QUIETLY)
    with Infant(run) as infant:
        assert infant.record.speakers[0].utterances >= len(WORDS) + 2


def test_a_run_starts_from_all_of_anothers_sounds_and_none_of_its_words(copied, tmp_path):
    summary = learn(heir := tmp_path / "heir", ["bee"], origin=copied, **QUIETLY)
    with Infant(copied) as source, Infant(heir) as infant:
        assert same(infant.record.models, source.record.models)
        assert infant.words == ["bee"] and len(infant.record.turns) < 20 > summary.babbles
    shutil.rmtree(copied)
    assert learn(heir, ["moo"], **QUIETLY).words_taught == 2


def test_a_preset_keeps_its_words_steps_and_loses_those_that_find_sounds(tmp_path):
    learn(tmp_path, ["bee"], origin="raised", preset="quick", **QUIETLY)
    course = json.loads((tmp_path / "run.json").read_text())["settings"]["executive"]["course"]
    assert [name for name, step in course.items() if step] == ["tunes", "words", "naming"]


def test_through_another_front_end_it_learns_to_hear_from_her_answers(tmp_path):
    settings = {"perception": {"front_end": "gammatone"}}
    settings["executive"] = {"course": {"greeting": {"babbles": 60}}}
    learn(tmp_path, ["bee"], preset="raised-babbling", settings=settings, **QUIETLY)
    with Infant(tmp_path) as infant:
        assert "gammatone" in [model.front_end for model in infant.record.models]
        assert infant.say("bee").seconds > 0.1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "synth.scale=0.7"], "is of another voice: synth.scale"),
        (["--set", "perception.front_end=vocoder"], "--preset raised-babbling"),
        (["--preset", "paper"], "use --repertoire"),
        (["--repertoire", "."], "not from both"),
        (["--from", "nowhere"], "has no run.json"),
    ],
)
def test_what_it_cannot_start_from_is_refused_at_once(tmp_path, refusal, options, message):
    run = tmp_path / "run"
    assert message in refusal("learn", "--in-process", "--out", run, "--from", "raised", *options)
    assert not run.exists()


def test_a_run_from_birth_is_not_resumed_from_raised(copied, refusal):
    assert "did not start from raised" in refusal("learn", "--out", copied, "--from", "raised")


@pytest.mark.parametrize(
    ("preset", "settings", "expected"),
    [
        (None, {}, ("raised", "raised")),
        ("live", {}, ("live", None)),
        (None, {"synth": {"scale": 0.7}}, ("live", None)),
        (None, {"executive": {"course": {"sounds": {"rounds": 2}}}}, ("live", None)),
    ],
)
def test_a_person_meets_the_raised_elija_unless_she_asks_for_another(
    tmp_path, preset, settings, expected
):
    person = Person(setup="robot")
    _, recipe = planned(Folder(tmp_path), None, person, None, preset, settings, None, None)
    assert (recipe.preset, recipe.origin) == expected
