"""One small finished run, which the tests of the commands share."""

import shutil
from pathlib import Path

import pytest

from elija import learn
from elija.cli import main


@pytest.fixture(scope="session")
def tiny():
    """A preset with every stage, that takes a few seconds."""
    return str(Path(__file__).parents[1] / "examples" / "small.yaml")


@pytest.fixture(scope="session")
def learnt(tiny, tmp_path_factory):
    """The folder of a finished run. A test that would change it takes `copied`."""
    folder = tmp_path_factory.mktemp("learnt") / "a run"
    words = ["ma-ma", "bee", "moo", "eye", "Oh!", "../x", "<b>me"]
    learn(folder, words, preset=tiny, in_process=True, progress=lambda state: None)
    return folder


@pytest.fixture
def copied(learnt, tmp_path):
    return shutil.copytree(learnt, tmp_path / "run")


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail with one line on stderr, and give that line."""

    def refused(*arguments):
        assert main(list(map(str, arguments))) == 1
        out, error = capsys.readouterr()
        assert not out and error.count("\n") == 1
        return error

    return refused
