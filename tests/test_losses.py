"""The study of where words are lost."""

import json

import pytest

from elija.cli import main
from elija.runs.folders import Folder
from elija_evaluation.replication.links import Link, weakest_link
from elija_evaluation.verdicts import Evaluation, Verdict


@pytest.mark.parametrize(
    ("units", "heard", "known", "link"),
    [
        ("m u n", "m u n", "m u n", Link.EAR),
        ("m u u n", "m u", "m u n", Link.JOIN),
        ("b u", "b u", "b m w n", Link.PARSE),
        ("b u", "b u", "b u n", Link.UNITS),
    ],
)
def test_a_word_is_lost_at_the_first_link_that_failed(units, heard, known, link):
    assert weakest_link(("m", "u", "n"), units.split(), heard.split(), known.split()) == link


def test_every_missed_word_is_put_down_to_one_link(copied, refusal, capsys):
    assert "elija evaluate" in refusal("replicate", "losses", copied)
    ranks = {"ma-ma": 2, "bee": 1, "moo": 3}
    evaluation = Evaluation(
        model="any",
        verdicts=[Verdict(word=w, heard="bee", rank=rank, lead=0) for w, rank in ranks.items()],
        words=3,
        candidates=3,
        language="en",
        quick=False,
        fingerprint=Folder(copied).fingerprint(),
    )
    Folder(copied).evaluation.write_text(evaluation.model_dump_json())
    assert main(["replicate", "losses", "--json", str(copied)]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert sum(row["words"] for row in rows) == 2
    assert {w for row in rows for w in row["such as"].split(", ") if w} == {"ma-ma", "moo"}
