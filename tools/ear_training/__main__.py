"""Records the voices into FOLDER, where they are kept, and trains both ears' weights there."""

import argparse
from pathlib import Path

import torch
from tqdm import tqdm

from elija_caregiver.languages import ENGLISH
from elija_caregiver.network import SmallNetwork
from elija_caregiver.recogniser import PhoneRecogniser
from elija_caregiver.wav2vec2 import Encoder
from tools.ear_training.batches import Batches
from tools.ear_training.corpus import examples_of
from tools.ear_training.fit import Model, fit
from tools.ear_training.readout import fit_readout, frames_of
from tools.ear_training.recordings import recorded_voices
from tools.ear_training.voices import neural_voices, rule_voices, timed_voices

_DRAFT_STEPS = 2500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--voices", type=Path, help="Kokoro's voices, if the hub lacks them")
    arguments = parser.parse_args()
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = Model()

    voices = [*timed_voices(), *rule_voices()]
    corpus = [(voice, examples_of(voice, folder)) for voice in tqdm(voices)]
    fit(model, Batches(corpus, seed=0), _DRAFT_STEPS)
    model.save(folder / "draft.npz")

    draft = PhoneRecogniser(ENGLISH, SmallNetwork(ENGLISH, folder / "draft.npz"))
    voices = [*recorded_voices(folder / "draft.npz"), *neural_voices(draft, arguments.voices)]
    corpus += [(voice, examples_of(voice, folder)) for voice in tqdm(voices)]
    fit(model, Batches(corpus, seed=1), arguments.steps)
    model.save(folder / "ear.npz")

    encoder = Encoder()
    frames = frames_of([voice for voice, _ in corpus], encoder)
    fit_readout(frames, encoder, folder / "wav2vec2.npz")


if __name__ == "__main__":
    main()
