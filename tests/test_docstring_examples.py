"""The examples in the docstrings of Elija's own packages run."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[1] / "src"
MODULES = [
    ".".join(path.relative_to(SOURCES / package).with_suffix("").parts)
    for package in ("elija_core", "elija_executive", "elija_perception", "elija_synth")
    for path in sorted((SOURCES / package / package).rglob("*.py"))
    if ">>> " in path.read_text()
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_give_what_they_show(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert attempted and not failed
