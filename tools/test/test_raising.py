"""The raising, from answers to a model that perception can use, on a few of espeak-ng's words."""

from collections import Counter

import numpy as np
import pytest

torch = pytest.importorskip("torch")
torch.set_num_threads(1)

from elija_caregiver.phones import Pronunciation  # noqa: E402
from elija_core.acoustics import Search, Speaker  # noqa: E402
from elija_perception.core import Ear  # noqa: E402
from elija_perception.units.network import features  # noqa: E402
from tools.raising import training  # noqa: E402
from tools.raising.babbling import replies, shares  # noqa: E402
from tools.raising.caregivers import first_caregiver  # noqa: E402
from tools.raising.corpus import Corpus  # noqa: E402
from tools.raising.network import Network, Shape  # noqa: E402
from tools.raising.relabelling import relabelled  # noqa: E402

PHONES = {1: "i", 2: "ɑ", 3: "s", 4: "m", 5: "ʃ"}
SHAPES = {1: "V", 2: "V", 3: "F", 4: "N", 5: "F"}
ROWS = [(margin, nucleus) for margin in (3, 4, 5) for nucleus in (1, 2)] * 10


@pytest.fixture(scope="module")
def hers(tmp_path_factory):
    heard = [
        (row, Pronunciation(tuple(PHONES[unit] for unit in row), frozenset([1]))) for row in ROWS
    ]
    first = first_caregiver(len(heard))
    return replies(first, next(shares(heard, [first])), tmp_path_factory.mktemp("answers"))


def test_perception_computes_what_was_trained():
    random = np.random.default_rng(0)
    network = Network(Shape(range(-1, 3), 16, (1, 2)), np.float32([1, 2, 3]), 2.0, 4)
    for weights in network.hidden_weights():
        torch.nn.init.normal_(weights)
    examples = [
        (random.normal(size=(n, 3)).astype("f"), random.integers(4, size=n)) for n in (8, 14)
    ]
    layers, means = network.exported()
    heard = np.concatenate([features(layers, observations) for observations, _ in examples])
    nats = np.square(heard[:, None] - means).sum(axis=2) / 8
    own = nats[np.arange(len(nats)), np.concatenate([states for _, states in examples])]
    loss = np.mean(own + np.log(np.exp(-nats).sum(axis=1))) + 0.004 * own.mean()
    assert network.loss(examples, torch.zeros(4), 0).item() == pytest.approx(loss, 1e-4)


def test_a_misheard_babble_is_relabelled_by_what_she_said(hers):
    misheard = [(5, row[1]) if at % 18 == 0 else row for at, row in enumerate(ROWS)]
    corpus = Corpus(hers, misheard, SHAPES)
    model = training.first_model(corpus, 80)
    rows = relabelled(model, corpus.clean, misheard, dict.fromkeys(SHAPES, 4.0))
    assert misheard != ROWS == [tuple(dict.fromkeys(row)) for row in rows]


def test_a_model_that_is_raised_in_many_rooms_decodes_her_answers(hers, monkeypatch):
    monkeypatch.setattr(training, "_OWN", Shape(range(-3, 5), 32, (1,)))
    monkeypatch.setattr(training, "_STRENGTH_EXAMPLES", 50)
    model, ear = training.own_model(Corpus(hers, ROWS, SHAPES), 140), Ear(Ear.Settings())
    ear.adopt(model)
    search, right = Search(np.zeros(len(model.units), np.float32), 60), Counter()
    for reply, row in zip(hers[:6], ROWS, strict=False):
        [found] = ear.decode(reply.sound, Speaker(0, "default"), [search])
        right[tuple(dict.fromkeys(model.units[span.hmm] for span in found.spans)) == row] += 1
    assert right[True] >= 5
