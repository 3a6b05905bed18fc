import json
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

from elija.cli import main
from elija.files.patterns import parse_posture, read_pattern
from elija_core.audio_files import read_sound

NEUTRAL = "0,0,0,0,0,0,0,0.5,0,-1"
SPOON = Path(__file__).parents[1] / "examples" / "spoon.yaml"


def described(capsys, *arguments):
    assert main(["synth", "--json", *map(str, arguments)]) == 0
    return json.loads(capsys.readouterr().out)


def test_ten_values_hold_maedas_tract(capsys, tmp_path):
    wav = tmp_path / "a.wav"
    tract = described(capsys, "--params", NEUTRAL, "--scale", 1, "--seconds", 0.3, "-o", wav)
    assert len(tract["areas_cm2"]) == 29
    assert sum(tract["lengths_cm"]) == pytest.approx(16.27, abs=0.01)
    assert tract["formants_hz"] == pytest.approx([454, 1726, 2492, 3635], rel=0.03)
    sound = read_sound(wav)
    assert (sound.rate_hz, sound.seconds) == (24_000, 0.38)
    child = described(capsys, "--params", NEUTRAL)
    assert sum(child["lengths_cm"]) == pytest.approx(0.8 * 16.27, abs=0.01)


def test_fifteen_values_reach_the_extended_tract_and_may_start_with_a_minus(capsys):
    tract = described(capsys, "--params", "-.5" + NEUTRAL[1:] + ",1,-1,-1,-1,-1")
    assert min(tract["areas_cm2"]) < 1e-3
    assert 22 <= np.argmin(tract["areas_cm2"]) <= 26


@pytest.mark.parametrize(
    "text",
    [f"[{NEUTRAL}]", NEUTRAL.replace(",", ", ") + ",", NEUTRAL.replace("-", "\N{MINUS SIGN}")],
)
def test_a_posture_as_people_paste_it(text):
    assert parse_posture(text) == parse_posture(NEUTRAL)


def test_a_pattern_file_is_performed_and_drawn(capsys, tmp_path):
    tract = described(capsys, SPOON, "-o", tmp_path / "a.wav", "--plot", tmp_path / "a.png")
    assert read_sound(tmp_path / "a.wav").seconds == pytest.approx(0.69)
    assert tract["formants_hz"][:2] == pytest.approx([420, 1200], rel=0.05)
    assert imread(tmp_path / "a.png")[..., :3].std() > 0.1


def test_json_holds_the_same_pattern(tmp_path):
    pattern = read_pattern(SPOON)
    fields = {name: values.tolist() for name, values in vars(pattern).items()}
    (tmp_path / "a.json").write_text(json.dumps(fields, indent=2))
    again = read_pattern(tmp_path / "a.json")
    assert all(map(np.array_equal, vars(pattern).values(), vars(again).values()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--params", "0,0,0"], "expected 10 or 15 values"),
        (["--params", "x" + NEUTRAL[1:]], "'x' is not a number"),
        (["--params", "nan" + NEUTRAL[1:]], "nan is out of range"),
        (["--params", "2" + NEUTRAL[1:]], "jaw is 2, expected -1 to 1"),
        (["--params", NEUTRAL, "--seconds", "31"], "the limit is 30 s"),
        (["--params", NEUTRAL, "--seconds", "1e99"], "out of range"),
        (["--params", NEUTRAL, "--seconds", "0"], "duration is 0 s"),
        (["--params", NEUTRAL, "--scale", "0"], "scale is 0.0"),
        (["absent.yaml"], "No such file"),
        ([SPOON, "--seconds", "1"], "its own durations"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_bad_arguments_are_named(refusal, arguments, message):
    assert message in refusal("synth", *arguments)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("targets: []", "at least one target"),
        ("targets: [{jaws: 1}]\ndurations_s: 1", "did you mean 'jaw'"),
        ("targets: [{jaw: 1}]\nduration_s: 1", "did you mean 'durations_s'"),
        ("targets: [{jaw: 1}]", "'durations_s' is missing"),
        ("targets: [{jaw: 0,5}]\ndurations_s: 1", "unknown parameter 5"),
        ("targets: [{jaw: 1}]\ndurations_s: [1, 2]", "expected one value or 1, and got 2"),
        (f"targets: [{{jaw: 1}}, [{NEUTRAL}]]\ndurations_s: 1", "can't be mixed"),
    ],
)
def test_a_bad_file_is_named(refusal, tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text)
    assert message in refusal("synth", tmp_path / "a.yaml")
