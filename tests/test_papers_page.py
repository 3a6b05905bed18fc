"""docs/papers.md names real modules and tests, and its examples run."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from elija import learn

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "papers.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_every_mechanism_has_its_module_and_its_test():
    rows = re.findall(r"\| `(elija_[\w.]+)` \| `(\w+)` \|", PAGE)
    files = [*ROOT.glob("src/*/test/test_*.py"), *ROOT.glob("tests/test_*.py")]
    sources = "".join(path.read_text() for path in files)
    assert len(rows) > 30
    assert [module for module, _ in rows if not find_spec(module)] == []
    assert [test for _, test in rows if not re.search(rf"def test_\w*{test}", sources)] == []


@pytest.mark.parametrize("course", blocks("yaml"), ids=["overlap", "lottery"])
def test_the_courses_run(course, tmp_path, monkeypatch):
    (tmp_path / "my_search.py").write_text(*blocks("python"))
    monkeypatch.syspath_prepend(tmp_path)
    (preset := tmp_path / "course.yaml").write_text(course)
    summary = learn(tmp_path / "run", ["ah"], preset=str(preset), in_process=True, progress=id)
    assert summary.babbles >= 12 and summary.words[0].tries >= 1
