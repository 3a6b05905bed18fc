"""The voice against the articulatory synthesisers that pip installs, from motor pattern to sound.

Each runs at its own sample rate: Elija solves its tube at 48 kHz, VocalTractLab at 44.1 kHz, and
Praat at 25 times 22.05 kHz.
"""

import tracemalloc
from collections.abc import Iterator, Sequence

import numpy as np

from elija_core.motor import MotorPattern, Synthesiser
from elija_evaluation.bench import Job, Row, race
from elija_synth.core import MaedaSynthesiser
from elija_synth.parameters import Parameter
from elija_synth.settings import SynthSettings

UNIT = "x real time"
_PEER_SECONDS = 0.5
_PRAAT_SCRIPT = f"""
speaker = Create Speaker: "speaker", "Female", "2"
word = Create Artword: "word", {_PEER_SECONDS}
Set target: 0, 0.2, "Lungs"
Set target: 0.1, 0, "Lungs"
Set target: 0, 0.5, "Interarytenoid"
Set target: {_PEER_SECONDS}, 0.5, "Interarytenoid"
Set target: {_PEER_SECONDS}, 0.4, "Hyoglossus"
selectObject: speaker, word
To Sound: 22050, 25, 0, 0, 0, 0, 0, 0, 0, 0, 0
"""


def rows() -> Iterator[Row]:
    one_core, two_cores = (MaedaSynthesiser(SynthSettings(threads=count)) for count in (1, 2))
    batch, vocal_tract_lab = rendering(one_core, babble(1024)), _vocal_tract_lab()
    yield race("synth", UNIT, batch, "VocalTractLab", vocal_tract_lab)
    yield race("synth_one", UNIT, rendering(one_core, babble(1)), "VocalTractLab", vocal_tract_lab)
    yield race("synth_two_cores", UNIT, rendering(two_cores, babble(1024)), "one core", batch)
    yield _memory(two_cores)
    yield race("synth_praat", UNIT, batch, "Praat", _praat(), rounds=3)


def babble(count: int, targets: int = 3) -> list[MotorPattern]:
    """Random patterns of uneven length, about 0.17 s to a target."""
    rng = np.random.default_rng(0)
    postures = rng.uniform(-1, 1, (count, targets, len(Parameter)))
    return [MotorPattern.of(each, rng.uniform(0.1, 0.25, targets)) for each in postures]


def rendering(synth: Synthesiser, patterns: Sequence[MotorPattern]) -> Job:
    seconds = sum(utterance.sound.seconds for utterance in synth.render(patterns))
    return Job(lambda: synth.render(patterns), seconds)


def _memory(synth: Synthesiser) -> Row:
    patterns = babble(10_000, targets=1)
    tracemalloc.start()
    try:
        utterances = synth.render(patterns)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
    arrays = (array for u in utterances for array in (u.sound.samples, u.touch, u.trajectory))
    output = sum(array.nbytes for array in arrays) / 1e6
    return Row("synth_10000", peak, output, "its output alone", "peak MB", output / peak)


def _vocal_tract_lab() -> Job:
    import vocaltractlab_cython as vtl

    constants = vtl.get_constants()
    frames = round(_PEER_SECONDS * constants["sr_internal"])
    tract = np.linspace(vtl.get_shape("a", "tract"), vtl.get_shape("i", "tract"), frames)
    glottis = np.tile(vtl.get_shape("modal", "glottis"), (frames, 1))
    return Job(lambda: vtl.synth_block(tract, glottis), frames / constants["sr_internal"])


def _praat() -> Job:
    import parselmouth

    return Job(lambda: parselmouth.praat.run(_PRAAT_SCRIPT), _PEER_SECONDS)
