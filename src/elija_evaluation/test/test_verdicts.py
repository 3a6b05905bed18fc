import numpy as np
import pytest

from elija_evaluation.verdicts import Verdict


@pytest.mark.parametrize(
    ("scores", "heard", "rank", "lead"),
    [
        ([-1, -3, -2], "bye", 1, 1),
        ([-3, -2, -1], "bee", 3, -2),
        ([-1, -1, -5], "buy", 2, 0),
        ([-np.inf] * 3, "buy", 3, 0),
    ],
)
def test_only_an_outright_win_is_understood(scores, heard, rank, lead):
    verdict = Verdict.of("bye", ["bye", "buy", "bee"], np.array(scores, "f"))
    assert (verdict.heard, verdict.rank, verdict.lead) == (heard, rank, lead)
