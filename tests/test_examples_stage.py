"""examples/slow_down.py, as a step of a small course."""

import re
from pathlib import Path

import pytest
import yaml

from elija import Infant, learn
from elija_core.lesson import Signal, TurnKind

EXAMPLES = Path(__file__).parents[1] / "examples"
WORDS = ["bee", "moo", "ma-ma", "eye", "knee", "bow", "day", "me", "no", "boo", "go", "may"]


class Stop(Exception):
    pass


def test_a_stage_of_ones_own_retries_each_refused_word_once(tiny, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    preset = yaml.safe_load((EXAMPLES / "slow_down.yaml").read_text()) | {"extends": tiny}
    preset["caregiver"] = {"error_rate": 0.5}  # So that both verdicts are common.
    preset["executive"]["course"]["words"] = {"tries": 1}
    (tmp_path / "slow.yaml").write_text(yaml.safe_dump(preset, sort_keys=False))
    run, options = tmp_path / "run", {"preset": str(tmp_path / "slow.yaml"), "in_process": True}

    def stopped_at(done):
        def progress(state):
            if state.step == "slowly" and state.done == done:
                raise Stop

        with pytest.raises(Stop):
            learn(run, WORDS, progress=progress, **options)
        with Infant(run) as infant:
            return infant.record

    before = stopped_at(0)
    stopped_at(len(WORDS) // 2)
    learn(run, WORDS, progress=lambda state: None, **options)
    with Infant(run) as infant:
        after = infant.record
    refused = [word for word in before.words if not word.accepted]
    tries = [turn for turn in after.turns[len(before.turns) :] if turn.kind == TurnKind.TRY]
    assert len(tries) == len(refused) + sum(word.accepted for word in after.words)
    patterns = {action.id: action.pattern for action in after.actions}
    words = {word.object_id: word for word in after.words}
    for word, turn in zip(refused, tries, strict=False):
        assert patterns[turn.action].seconds == pytest.approx(1.3 * patterns[word.action].seconds)
        accepted, now = turn.signal == Signal.ACCEPT, words[word.object_id]
        assert (now.action, now.accepted) == (turn.action if accepted else word.action, accepted)
    assert len({turn.signal == Signal.ACCEPT for turn in tries[: len(refused)]}) == 2


def test_it_needs_no_private_member():
    assert not re.findall(r"\b_\w+", (EXAMPLES / "slow_down.py").read_text())
