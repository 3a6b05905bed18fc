"""A language file and a pronunciation column, from the command line to the run's folder."""

# ruff: noqa: RUF001

import json
import re
import shutil
from pathlib import Path

import pytest

from elija import Entry, learn, read_words
from elija.cli import main
from elija.files.languages import read_language
from elija.graph.description import read_graph
from elija.runs.folders import Folder
from elija.runs.recipes import node_settings, plan
from elija.sweeps.grid import read_grid

PAGE = (Path(__file__).parents[1] / "docs" / "languages.md").read_text()
[SWAHILI], [COLUMNS] = (
    re.findall(rf"^```{kind}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
    for kind in ("yaml", "csv")
)


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture(scope="module")
def swahili(tiny, learnt, tmp_path_factory):
    """A run in the page's language, whose file has since gone."""
    folder = tmp_path_factory.mktemp("swahili")
    file = written(folder / "swahili.yaml", SWAHILI)
    words = written(folder / "words.csv", "word,ipa\nmama,\ncat,ˈʃumbwa\n")
    options = {"out": folder / "run", "preset": tiny, "repertoire": learnt, "language": file}
    arguments = [f"--{key}={value}" for key, value in (options | {"words": words}).items()]
    assert main(["learn", "--in-process", *arguments]) == 0
    file.unlink()
    return folder / "run"


def test_the_pages_language_is_taught_and_named(swahili):
    summary = json.loads(Folder(swahili).summary.read_text())
    assert (summary["language"], summary["words_taught"]) == ("sw", 2) and summary["responses"] > 20
    assert "Swahili · preset" in Folder(swahili).report.read_text()


def test_no_phone_or_pronunciation_reaches_elija(swahili):
    run = Folder(swahili)
    settings = node_settings(run.read_recipe(), run)
    assert settings.pop("caregiver")["pronunciations"] == {"cat": "ˈʃumbwa"}
    others = json.dumps(settings, ensure_ascii=False).encode() + run.memory.read_bytes()
    assert not [text for text in ("umbwa", "simba", "penultimate") if text.encode() in others]


def test_a_run_resumes_without_the_file_on_ros_as_in_process(swahili, tmp_path):
    clips = []
    for name in ("ros", "process"):
        run = Folder(shutil.copytree(swahili, tmp_path / name))
        learn(run.path, [Entry("dog", "mbwa")], in_process=name == "process")
        assert run.read_recipe().pronunciations == {"cat": "ˈʃumbwa", "dog": "mbwa"}
        clips.append(run.clip("dog").read_bytes())
    assert clips[0] == clips[1]


def test_a_run_refuses_another_file_or_pronunciation(swahili, tmp_path, refusal):
    resume = ["learn", "--in-process", "--out", swahili]
    other = written(tmp_path / "other.yaml", SWAHILI.replace("always", "usually"))
    assert "another definition of 'sw'" in refusal(*resume, "--language", other)
    for row, cause in ("cat,paka", "two pronunciations"), ("mama,nana", "no pronunciation given"):
        words = written(tmp_path / "words.csv", f"word,ipa\n{row}")
        assert cause in refusal(*resume, "--words", words)


def test_a_preset_and_a_sweep_find_a_file_beside_them(tmp_path):
    file = written(tmp_path / "study" / "swahili.yaml", SWAHILI)
    preset = written(file.with_name("preset.yaml"), "caregiver: {language: swahili.yaml}")
    assert plan(read_graph(), str(preset), {}, None, None).words[2] == "paka"

    def runs(ipa):
        written(file.with_name("words.csv"), f"word,pronunciation\ncat,{ipa}")
        design = "seeds: 1\nwords: words.csv\nvary: {language: [es, swahili.yaml]}"
        return read_grid(written(file.with_name("sweep.yaml"), design)).runs

    spanish, first = runs("paka")
    assert (first.recipe.spoken().name, first.recipe.pronunciations) == ("Swahili", {"cat": "paka"})
    assert not {spanish.name, first.name} & {run.name for run in runs("puku")}
    written(file, SWAHILI.replace("always", "usually"))
    assert [run.name in (spanish.name, first.name) for run in runs("paka")] == [True, False]


def test_a_recipe_that_uses_neither_is_stored_as_it_always_was():
    stored = plan(read_graph(), None, {}, None, None).model_dump()
    keys = {*stored, *stored["settings"]["caregiver"]}
    assert keys.isdisjoint({"language_file", "definition", "pronunciations"})


def test_words_that_yaml_takes_for_values_stay_words(tmp_path):
    text = SWAHILI.replace("code: sw", "code: no").replace("mama,", "no, on, null, 1,")
    language = read_language(written(tmp_path / "x.yaml", text + "codas:\n"))
    assert (language.code, language.first_words[:4]) == ("no", ("no", "on", "null", "1"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("name: Swahili\n", "", "name: it is missing"),
        ("onsets:", "onset:", "onset is not one of the keys"),
        ("code: sw", "code: Swahili", "code is 'Swahili': it should be a tag"),
        ("voice: sw", "voice: nobody", "unknown voice 'nobody"),
        ("ʃ: S", "sh: S", "'sh' is not an IPA"),
        ("ʃ: S", "ʃ: ʃ", "phones.ʃ is 'ʃ': it should be a phoneme's name"),
        ("ʃ: S", "ʃ: '$'", "has no phoneme '$'"),
        ("ʃ: S", "ʃ: S, ʃ: s", "'ʃ' is given twice"),
        ("a: a, e: e, i: i, o: o, u: u, ", "", "there is no vowel"),
        ("m b,", "mb,", "onsets: 'mb' is not among the phones"),
        ("m b,", "m a,", "onsets: 'a' is a vowel"),
        ("always penultimate", "often", "stress is 'often': input should be 'always first'"),
        ("[mama, baba, paka, kuku, simba]", "mama", "'mama': it should be a list"),
        ("first_words:", "remarks:", "has no first_words; give --words"),
        ("stress:", "lexicon: {paka: paxa}\nstress:", "lexicon: paka: 'x' is not a phone"),
        ("stress:", "respellings: {'(': x}\nstress:", "respellings: '(' is not a valid rule"),
        ("stress:", "heard_as: {l: ɾ}\nstress:", "heard_as: 'ɾ' is not a phone of en, fr, de"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(tmp_path, refusal, old, new, cause):
    file = written(tmp_path / "x.yaml", SWAHILI.replace(old, new))
    assert cause in refusal("learn", "--in-process", "--out", tmp_path / "run", "--language", file)
    assert not (tmp_path / "run").exists()


def test_the_pages_word_list_gives_its_pronunciations(tmp_path):
    words = read_words(written(tmp_path / "mots.csv", COLUMNS))
    recipe = plan(read_graph(), None, {"caregiver": {"language": "fr"}}, words, None)
    assert recipe.words == ["pull", "couvent (verbe)", "chat"]
    assert recipe.pronunciations == {"pull": "pyl", "couvent (verbe)": "/kuv/"}


@pytest.mark.parametrize(
    "text",
    [
        "My list\n\nIPA;n;Mot\n pyl ;1;pull\n;2;chat\n",
        "word\tPronunciation (IPA)\npull\t\nchat\npull\tpyl\n",
        "item_id,type,definition,ipa\n1,word,pull*,pyl\n2,word,chat,\n",
    ],
)
def test_the_column_is_found_in_any_table(tmp_path, text):
    words = read_words(written(tmp_path / "words.csv", text))
    assert [(word, getattr(word, "ipa", "")) for word in words] == [("pull", "pyl"), ("chat", "")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,ipa\nthé,θe", "in the pronunciation of 'thé', 'θ' is not a phone of French"),
        ("word,ipa\nest,ɛ\nEst,ɛst", "'Est' has two pronunciations"),
        ("word,ipa\nchat,\n,pyl", "the pronunciation 'pyl' has no word"),
        ("ipa\npyl", "it has only pronunciations"),
        ("word,ipa,pronunciation\nchat,ʃa,ʃa", "several columns as pronunciations"),
    ],
)
def test_a_bad_column_is_refused(tmp_path, refusal, text, cause):
    learning = ["learn", "--in-process", "--out", tmp_path / "run", "--language", "fr"]
    assert cause in refusal(*learning, "--words", written(tmp_path / "words.csv", text))
