"""The contract suite, on Elija's own nodes, on the examples and on a faulty one."""

import sys
from pathlib import Path

import pytest

from elija.checking import check_nodes
from elija.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"

GRAPH = """
nodes:
  synth: {core: 'faulty:Wavering'}
  memory: {executable: theirs/memory_node}
"""
FAULTY = """
from elija_synth.core import MaedaSynthesiser

class Wavering(MaedaSynthesiser):
    def render(self, patterns, held=False):
        utterances = super().render(patterns, held)
        for utterance in utterances:
            utterance.sound.samples[:] *= 0.9 ** len(patterns)
        return utterances
"""


@pytest.mark.parametrize("binding", [["--in-process"], []])
def test_only_the_faulty_node_breaks_a_clause(binding, tmp_path, monkeypatch, capsys):
    if not binding:
        pytest.importorskip("rclpy")
    (tmp_path / "faulty.py").write_text(FAULTY)
    (tmp_path / "graph.yaml").write_text(GRAPH)
    (program := tmp_path / "lib" / "theirs" / "memory_node").parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\n> "$0.ran"\nexec {sys.executable} -m elija_memory.node "$@"')
    program.chmod(0o755)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path), prepend=":")
    monkeypatch.syspath_prepend(tmp_path)
    options = ["--graph", str(tmp_path / "graph.yaml"), *binding]
    assert main(["check", "synth", "memory", *options]) == 1
    out, error = capsys.readouterr()
    [broken] = [line for line in out.splitlines() if not line.startswith("ok")]
    assert broken.startswith("BROKEN  synth gives a pattern the same result")
    assert error == "elija: 1 broken, by synth\n"
    assert program.with_suffix(".ran").exists() == (not binding)
    shown = (EXAMPLES.parent / "docs" / "swap.md").read_text()
    assert "".join(line for line in out.splitlines(True) if line[8:].startswith("synth")) in shown


@pytest.mark.parametrize("in_process", [True, False])
def test_our_nodes_keep_every_clause(in_process):
    if not in_process:
        pytest.importorskip("rclpy")
    findings = list(check_nodes(in_process=in_process))
    assert len(findings) > 20 and not [each for each in findings if each.breach]


@pytest.mark.parametrize(
    ("example", "node"),
    [
        ("mfcc_ear", "perception"),
        ("lip_reward", "reward"),
        ("vtl_synth", "synth"),
        ("choosy_caregiver", "caregiver"),
        ("logged_memory", "memory"),
    ],
)
def test_the_examples_keep_every_clause(example, node, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    findings = list(check_nodes(EXAMPLES / f"{example}.yaml", [node], in_process=True))
    assert findings and not [each for each in findings if each.breach]
