import numpy as np
import pytest

from elija_caregiver.languages import TRAINED
from elija_caregiver.network import SmallNetwork
from elija_caregiver.spectrum import band_powers, levels
from elija_core.sound import Sound


def test_the_saved_network_is_the_one_that_was_trained(tmp_path):
    torch = pytest.importorskip("torch")
    from tools.ear_training.fit import Model

    torch.manual_seed(0)
    model = Model().eval()
    model.save(tmp_path / "ear.npz")
    sound = Sound(np.random.default_rng(0).normal(0, 0.2, 5000).astype(np.float32), 16_000)
    logits = model(torch.from_numpy(levels(band_powers(sound)))[None], "fr")[0]
    saved = SmallNetwork(TRAINED["fr"], tmp_path / "ear.npz").log_probabilities(sound)
    np.testing.assert_allclose(saved, logits.log_softmax(1).detach(), atol=0.01)
