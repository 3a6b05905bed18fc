"""Scores the caregiver's ear on real voices, as recorded and as a child's, and on Elija's.

Run `python -m benchmarks.caregiver_ear FOLDER`, on a folder with Hillenbrand's `vowels/`, the
Free Spoken Digit Dataset's `digits/`, and a `labels.csv` of path, set, label, speaker and sex.
"""

from __future__ import annotations

import argparse
import csv
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.ceiling import pattern_of, postures
from elija_caregiver.languages import table
from elija_caregiver.phones import FRICATIVES, VOWELS, mismatch
from elija_caregiver.recogniser import transcribe
from elija_core.audio_files import read_sound
from elija_core.sound import Sound
from elija_synth.core import MaedaSynthesiser

CHILD_PITCH_HZ = 350
CHILD_FORMANTS = {"female": 1.25, "male": 1.46}
_VOWELS = table("ae=æ ah=ɑ aw=ɔ eh=ɛ ei=eɪ er=ɝ ih=ɪ iy=i oa=oʊ oo=ʊ uh=ʌ uw=u")
_DIGITS = [
    digit.split(".")
    for digit in (
        *("z.i.ɹ.oʊ", "w.ʌ.n", "t.u", "θ.ɹ.i", "f.ɔ.ɹ"),
        *("f.aɪ.v", "s.ɪ.k.s", "s.ɛ.v.ʌ.n", "eɪ.t", "n.aɪ.n"),
    )
]
_CONSONANTS = table("b p m v f d t n z s dh=ð th=θ zh=ʒ sh=ʃ g=ɡ k ng=ŋ w y=j r=ɹ l h")
_CONTEXTS = ("iy", "eh", "ae", "aa", "ah", "o", "uw")
_SYLLABLES = {
    "CV": ("{c} {v} 230", {"ŋ"}),
    "VC": ("{v} 200 {c}", {"w", "j", "h"}),
    "VCV": ("{v} 150 {c} {v} 150", set()),
}
"""A score, and the consonants that English doesn't have in that position."""


def as_child(sound: Sound, sex: str) -> Sound:
    """By Praat's overlap-add, which the ear's training doesn't use."""
    from parselmouth import PraatWarning, praat
    from parselmouth import Sound as PraatSound

    warnings.simplefilter("ignore", PraatWarning)  # A few digits have no voiced part.
    praat.run("random_initializeWithSeedUnsafelyButPredictably(1)")
    adult = PraatSound(sound.samples.astype(float), sound.rate_hz).resample(24_000)
    child = praat.call(adult, "Change gender", 75, 400, CHILD_FORMANTS[sex], CHILD_PITCH_HZ, 0.5, 1)
    return Sound(child.values[0].astype(np.float32), 24_000)


def marks(kind: str, label: str, heard: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    """Each test that applies to a recording, and whether the transcription passes it."""
    if kind == "vowels":
        yield "the first vowel is right", [p for p in heard if p in VOWELS][:1] == [_VOWELS[label]]
        yield "starts with /h/", heard[:1] == ("h",)
        yield "ends with /d/", heard[-1:] == ("d",)
    else:
        nearest = np.argmin([mismatch(heard, digit) for digit in _DIGITS])
        yield "nearest to the right digit", bool(heard) and nearest == int(label)


def score_recordings(folder: Path, ear: str, every: int) -> None:
    results = defaultdict(list)
    vowel_errors: Counter[str] = Counter()
    rows = csv.DictReader((folder / "labels.csv").read_text("utf-8-sig").splitlines())
    for row in [row for row in rows if row["set"] in ("vowels", "digits")][::every]:
        sound = read_sound(folder / row["path"])
        for form, version in (("recorded", sound), ("child", as_child(sound, row["sex"]))):
            heard = transcribe(version, ear=ear).pronunciation.phones
            for test, passed in marks(row["set"], row["label"], heard):
                results[row["set"], test, row["sex"], form].append(passed)
            if row["set"] == "vowels" and form == "child":
                said, vowel = _VOWELS[row["label"]], next((p for p in heard if p in VOWELS), "-")
                vowel_errors[f"{said} as {vowel}"] += said != vowel
    for key, passes in sorted(results.items()):
        print(*key, f"{np.mean(passes):.0%} of {len(passes)}", sep="\t")
    print(f"Commonest errors in a child's vowels: {_commonest(vowel_errors)}")


def score_postures(ear: str) -> None:
    """Whether the caregiver hears the consonant, and no other, in the ceiling's postures."""
    synth = MaedaSynthesiser(MaedaSynthesiser.Settings())
    space = synth.motor_space()
    targets = postures(space)
    errors: Counter[str] = Counter()
    for shape, (score, impossible) in _SYLLABLES.items():
        cases = [(c, v) for c, p in _CONSONANTS.items() for v in _CONTEXTS if p not in impossible]
        scores = (
            score.format(c=f"{c} {150 if _CONSONANTS[c] in FRICATIVES else 100}", v=v)
            for c, v in cases
        )
        utterances = synth.render([pattern_of(each, targets, space) for each in scores])
        right = 0
        for (name, _), utterance in zip(cases, utterances, strict=True):
            phones = transcribe(utterance.sound, ear=ear).pronunciation.phones
            said, heard = _CONSONANTS[name], "".join(p for p in phones if p not in VOWELS)
            right += heard == said
            errors[f"{said} as {heard or '-'}"] += heard != said
        print("postures", shape, f"{right / len(cases):.0%} of {len(cases)}", sep="\t")
    print(f"Commonest errors in Elija's consonants: {_commonest(errors)}")


def _commonest(errors: Counter[str]) -> str:
    return ", ".join(f"{error} ({count})" for error, count in errors.most_common(6))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ear", default="small", help="as in the caregiver's settings")
    parser.add_argument("--every", type=int, default=1, help="use one recording in this many")
    arguments = parser.parse_args()
    score_recordings(arguments.folder, arguments.ear, arguments.every)
    score_postures(arguments.ear)


if __name__ == "__main__":
    main()
