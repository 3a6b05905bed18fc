"""The examples in the pages on the commands, Python and experiments."""

import re
from pathlib import Path

import pytest

from elija import read_sound
from elija.graph.description import read_graph
from elija.runs.recipes import plan
from elija.sweeps.grid import read_grid

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")


def test_the_python_page_runs():
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert names["summary"].words_taught == 3 and read_sound("runs/mama.wav").seconds > 0.2


def test_the_settings_file_is_valid():
    [text] = blocks("commands.md", "yaml")
    Path("mine.yaml").write_text(text)
    recipe = plan(read_graph(), "mine.yaml", {}, None, None)
    assert (len(recipe.words), recipe.settings["synth"]["scale"]) == (20, 0.7)


def test_the_experiments_files_are_valid():
    small, large, graph = blocks("experiments.md", "yaml")
    assert small == Path("examples/sweep.yaml").read_text()
    assert graph == Path("examples/lip_reward.yaml").read_text()
    Path("large.yaml").write_text(large)
    Path("mots.txt").write_text("bébé")
    assert len(read_grid(Path("examples/sweep.yaml")).runs) == 12
    assert len(read_grid(Path("large.yaml")).runs) == 120
