import pytest

from elija.graph.description import read_graph
from elija.runs.recipes import plan
from elija.settings import parse_assignments, preset_names

NODES = read_graph(None)


def settings_from(preset, *assignments):
    return plan(NODES, str(preset), parse_assignments(assignments), None, None).settings


@pytest.mark.parametrize("preset", preset_names())
def test_every_preset_is_valid_and_survives_being_saved(preset):
    recipe = plan(NODES, preset, {}, None, None)
    assert plan(NODES, None, {}, None, recipe) == recipe


def test_files_extend_each_other_and_assignments_come_last(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: quick\nsynth: {scale: 0.7, f0_hz: 350}\nreward:")
    mine = "extends: base.yaml\r\nsynth:\r\n  scale: 0.6  # bébé\r\ncaregiver:\r\n  voice: m1\r\n"
    (tmp_path / "mine.yaml").write_text(mine, "utf-16")
    settings = settings_from(tmp_path / "mine.yaml", "caregiver.voice=f2")
    assert (settings["synth"]["scale"], settings["synth"]["f0_hz"]) == (0.6, 350)
    assert settings["caregiver"]["voice"] == "f2"
    assert settings["executive"] == settings_from("quick")["executive"]


def test_a_file_with_no_course_changes_the_default(tmp_path):
    (tmp_path / "mine.yaml").write_text("synth:\n\u00a0\u00a0scale:\u00a00.7")
    assert settings_from(tmp_path / "mine.yaml") == settings_from("default", "synth.scale=0.7")


def test_a_preset_can_shorten_the_default_list_but_not_a_given_one(tmp_path):
    (tmp_path / "two.yaml").write_text("first_words: 2\ncaregiver: {language: de}")
    preset = str(tmp_path / "two.yaml")
    assert plan(NODES, preset, {}, None, None).words == ["Mama", "Papa"]
    assert plan(NODES, preset, {}, ["a", "b", "c"], None).words == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("synth:\n  scael: 0.7", "synth.scael: unknown setting 'scael'; did you mean 'scale'"),
        ("synht:\n  scale: 0.7", "unknown key 'synht'; did you mean 'synth'"),
        ("extend: quick", "did you mean 'extends'"),
        ("extends: quik", "unknown preset 'quik'; did you mean 'quick'"),
        ("extends: mine.yaml", "mine.yaml extends itself"),
        ("synth:\n  scale: 70", "synth.scale is 70: input should be less than"),
        ("synth:\n  scale: 0,7", "synth.scale is '0,7': input should be a valid number"),
        ("synth:\n  scale: .nan", "synth.scale is nan"),
        ("synth: 0.7", "under 'synth:' there should be indented"),
        ("synth:\n  scale: 0.7\nsynth:\n  f0_hz: 350", "line 3: 'synth' is given twice"),
        ("synth:\n\tscale: 0.7", "indent with spaces"),
        ("first_words: 0", "first_words is 0"),
        ("caregiver: {words: [cat]}", "use --words"),
        ("", "should hold 'key: value' lines"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(ValueError) as error:
        settings_from(tmp_path / "mine.yaml")
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("scale=0.7", "takes node.key=value"),
        ("synth.scale", "takes node.key=value"),
        ("synth.scale=[", "not a YAML value"),
        ("sinth.scale=0.7", "unknown node 'sinth'; did you mean 'synth'"),
        ("memory.path=elsewhere", "use --out"),
    ],
)
def test_a_bad_assignment_gets_its_cause(assignment, cause):
    with pytest.raises(ValueError, match=cause):
        settings_from("quick", assignment)
