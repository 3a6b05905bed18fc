"""Scores the caregiver's ear on real voices, as recorded and moved to a child's range.

Run `python -m elija_evaluation.caregiver_ear FOLDER`, on a folder with Hillenbrand's `vowels/`, the
Free Spoken Digit Dataset's `digits/`, and a `labels.csv` of path, set, label, speaker and sex.
"""

from __future__ import annotations

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from elija_caregiver.ear import transcribe
from elija_caregiver.languages import table
from elija_caregiver.phones import VOWELS, mismatch
from elija_core.audio_files import read_sound
from elija_core.sound import Sound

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


def as_child(sound: Sound, sex: str) -> Sound:
    """By Praat's overlap-add, which the ear's training doesn't use."""
    from parselmouth import Sound as PraatSound
    from parselmouth import praat

    praat.run("random_initializeWithSeedUnsafelyButPredictably(1)")
    adult = PraatSound(sound.samples.astype(float), sound.rate_hz).resample(24_000)
    child = praat.call(adult, "Change gender", 75, 400, CHILD_FORMANTS[sex], CHILD_PITCH_HZ, 0.5, 1)
    return Sound(child.values[0].astype(np.float32), 24_000)


def marks(kind: str, label: str, heard: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    """Each test that applies to a recording, and whether her transcription passes it."""
    if kind == "vowels":
        yield "the first vowel is right", [p for p in heard if p in VOWELS][:1] == [_VOWELS[label]]
        yield "starts with /h/", heard[:1] == ("h",)
        yield "ends with /d/", heard[-1:] == ("d",)
    else:
        nearest = np.argmin([mismatch(heard, digit) for digit in _DIGITS])
        yield "nearest to the right digit", bool(heard) and nearest == int(label)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    results = defaultdict(list)
    vowel_errors: Counter[str] = Counter()
    for row in csv.DictReader((folder / "labels.csv").read_text("utf-8-sig").splitlines()):
        if row["set"] not in ("vowels", "digits"):
            continue
        sound = read_sound(folder / row["path"])
        for form, version in (("recorded", sound), ("child", as_child(sound, row["sex"]))):
            heard = transcribe(version).word.phones
            for test, passed in marks(row["set"], row["label"], heard):
                results[row["set"], test, row["sex"], form].append(passed)
            if row["set"] == "vowels" and form == "child":
                said, vowel = _VOWELS[row["label"]], next((p for p in heard if p in VOWELS), "-")
                vowel_errors[f"{said} as {vowel}"] += said != vowel
    for key, passes in sorted(results.items()):
        print(*key, f"{np.mean(passes):.0%} of {len(passes)}", sep="\t")
    commonest = ", ".join(f"{error} ({count})" for error, count in vowel_errors.most_common(6))
    print(f"Commonest errors in a child's vowels: {commonest}")


if __name__ == "__main__":
    main()
