"""The manual's links, names and examples."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from elija import learn, read_sound
from elija.graph.description import read_graph
from elija.runs.recipes import plan
from elija.settings import validated
from elija.sweeps.grid import read_grid

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.syspath_prepend(tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append((page.name, target, anchor))
    assert len(PAGES) > 15 and not broken


def test_every_page_that_the_code_names_is_there():
    folders = ("src", "config", "examples", "benchmarks", "tools")
    files = [
        f for each in folders for f in (ROOT / each).rglob("*") if f.suffix in (".py", ".yaml")
    ]
    named = {page for file in files for page in re.findall(r"docs/\w+\.md", file.read_text())}
    assert named and not [page for page in named if not (ROOT / page).exists()]


def test_the_reference_pages_are_those_of_the_code():
    pytest.importorskip("rclpy")
    from tools.reference import pages

    stale = [path.name for path, text in pages().items() if path.read_text() != text]
    assert not stale, "run python -m tools.reference"


def test_every_setting_that_a_page_names_exists():
    nodes = read_graph() | read_graph(setup="live") | read_graph(setup="eyes")
    text = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    named = re.findall(rf"[` ]({'|'.join(nodes)})\.(?!sqlite|md|wav|[A-Z])(\w+)[`=]", text)
    assert len(named) > 5
    for node, key in named:
        assert hasattr(validated(node, nodes[node].core, {}), key)


def test_the_python_page_runs():
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert names["summary"].words_taught == 3 and read_sound("runs/mama.wav").seconds > 0.2


def test_the_settings_file_is_valid():
    [text] = blocks("teach.md", "yaml")
    Path("mine.yaml").write_text(text)
    recipe = plan(read_graph(), "mine.yaml", {}, None, None)
    assert (len(recipe.words), recipe.settings["synth"]["scale"]) == (20, 0.7)


def test_the_sweeps_are_valid():
    small, large = blocks("study.md", "yaml")
    assert small == Path("examples/sweep.yaml").read_text()
    Path("large.yaml").write_text(large)
    Path("mots.txt").write_text("bébé")
    assert len(read_grid(Path("examples/sweep.yaml")).runs) == 12
    assert len(read_grid(Path("large.yaml")).runs) == 120


def test_the_graph_files_are_valid():
    Path("robot.yaml").write_text(blocks("robot.md", "yaml")[0])
    nodes = read_graph(Path("robot.yaml"), "robot")
    assert {"capture", "player"} <= nodes.keys()
    assert validated("face", nodes["face"].core, nodes["face"].parameters).joints["mouth"]
    core, program, *_ = blocks("swap.md", "yaml")
    assert core == Path("examples/lip_reward.yaml").read_text()
    Path("program.yaml").write_text(program)
    assert read_graph(Path("program.yaml"))["perception"].executable == "my_ears/ear_node"


@pytest.mark.parametrize("page", ["papers.md", "swap.md"])
def test_the_courses_run(page):
    search, front_end = blocks("swap.md", "python")[-2:]
    Path("my_search.py").write_text(search), Path("my_module.py").write_text(front_end)
    Path("course.yaml").write_text(blocks(page, "yaml")[-1])
    settings = {"perception": {"front_end": "my_module:CubeRoot"}} if page == "swap.md" else {}
    summary = learn(
        "run", ["ah"], preset="course.yaml", settings=settings, in_process=True, progress=id
    )
    assert summary.babbles >= 12 and summary.words[0].tries >= 1


def test_every_mechanism_of_the_papers_has_its_module_and_its_test():
    page = (ROOT / "docs" / "papers.md").read_text()
    rows = re.findall(r"\| `(elija_[\w.]+)` \| `(\w+)` \|", page)
    files = (*ROOT.glob("src/*/test/*.py"), *ROOT.glob("tests/*.py"))
    sources = "".join(path.read_text() for path in files)
    assert len(rows) > 30
    assert [module for module, _ in rows if not find_spec(module)] == []
    assert [test for _, test in rows if not re.search(rf"def test_\w*{test}", sources)] == []
