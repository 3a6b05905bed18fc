"""The benchmarks are run seldom, so a rename elsewhere could break one unseen."""

import pkgutil
from importlib import import_module

import pytest

import benchmarks

MODULES = [each.name for each in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")]


@pytest.mark.parametrize("name", MODULES)
def test_a_benchmark_can_be_imported(name):
    pytest.importorskip("rclpy")
    assert import_module(name).__doc__
