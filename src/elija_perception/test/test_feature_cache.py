"""The network runs once for each sound and speaker, and the cache never changes a result."""

from dataclasses import replace

import numpy as np
import pytest

from elija_core.acoustics import STATES, AcousticModel, Answer, Layer, Position, Search, Speaker
from elija_core.sound import Sound
from elija_perception.core import Ear
from elija_perception.settings import EarSettings
from elija_perception.units import network

SEARCH = Search(np.zeros(1, np.float32), 10)
NEW = Speaker(0, "default")


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def model_of(seed):
    here, one = np.zeros(1, np.int32), np.ones(1, np.float32)
    layers = Layer(here, normal(seed, 33, 8)), Layer(here, normal(seed, 9, 2 * 4))
    hmms = here, np.int32([Position.FIRST_NUCLEUS]), normal(seed, STATES, 4), one, one
    voices = normal(seed, 32), normal(seed, 2 * 32 + 4 + 1, 1), one
    return AcousticModel("default", layers, normal(seed, 4), *hmms, *voices)


def ear_with(model):
    ear = Ear(EarSettings())
    ear.adopt(model)
    return ear


@pytest.fixture
def word():
    return Sound(0.1 * normal(0, 4000), 16_000)


def test_one_pass_serves_every_use_of_a_word(word, monkeypatch):
    passes, features = [], network.features
    monkeypatch.setattr(network, "features", lambda *given: passes.append(1) or features(*given))
    ear = ear_with(model_of(0))
    ear.decode(word, NEW, [SEARCH])
    ear.contrast(word, replace(word, samples=word.samples.copy()), NEW)
    known = ear.adapt(NEW, [Answer(0, word, (0,), "V")])
    assert ear.identify(word, [known]) is known and len(passes) == 1


def test_another_speaker_or_model_gets_features_of_its_own(word):
    first, second = model_of(0), model_of(1)
    ear = ear_with(first)
    known = ear.adapt(NEW, [Answer(0, word, (), "")])
    found = ear.decode(word, NEW, [SEARCH]) + ear.decode(word, known, [SEARCH])
    ear.adopt(second)
    found += ear.decode(word, known, [SEARCH])
    cases = (first, NEW), (first, known), (second, known)
    assert found == [ear_with(model).decode(word, who, [SEARCH])[0] for model, who in cases]
    assert len({decoding.cost for decoding in found}) == 3
