"""The examples in the docstrings of every package run, but for those that need a run's folder."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[1] / "src"
MODULES = [
    ".".join(path.relative_to(SOURCES / package).with_suffix("").parts)
    for package in (folder.name for folder in sorted(SOURCES.iterdir()))
    for path in sorted((SOURCES / package / package).rglob("*.py"))
    if ">>> " in path.read_text()
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_give_what_they_show(module):
    failed, attempted = doctest.testmod(imported := import_module(module))
    assert not failed and (attempted or "+SKIP" in Path(imported.__file__).read_text())
