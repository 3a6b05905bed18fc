"""Stress and final pitch by Praat, in a run's words and in the caregiver's.

Run `python -m benchmarks.prosody RUN`. The vowels' times are model-labelled: the simulated
caregiver's recogniser aligns each clip with the word's phones.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import parselmouth

from elija import Infant
from elija_caregiver.mouth import Mouth
from elija_caregiver.network import SmallNetwork
from elija_caregiver.phones import VOWELS, Pronunciation
from elija_caregiver.recogniser import PhoneRecogniser, with_silence
from elija_core.sound import Sound

_STEP_S, _PADDING_S = 0.005, 0.1


def _praat(sound: Sound) -> parselmouth.Sound:
    padded = np.pad(sound.samples.astype(float), round(_PADDING_S * sound.rate_hz))
    return parselmouth.Sound(padded, sound.rate_hz, -_PADDING_S)


def _pitch(sound: Sound) -> tuple[np.ndarray, np.ndarray]:
    """The times in seconds and F0 in Hz of the voiced frames."""
    pitch = _praat(sound).to_pitch(_STEP_S, 75, 700)
    hz = pitch.selected_array["frequency"]
    return pitch.xs()[hz > 0], hz[hz > 0]


def most_prominent(sound: Sound, word: Pronunciation, recogniser: PhoneRecogniser) -> int:
    """The position of the vowel with the greatest A F^4, so that 3 semitones count as 6 dB.

    A is the total amplitude (Beckman, 1986): Praat's intensity, as an amplitude, summed over the
    vowel. F is its median pitch, or the word's lowest if it has none.
    """
    edges_s = recogniser.align(with_silence(sound), word.phones)
    intensity, (times_s, hz) = _praat(sound).to_intensity(100, _STEP_S), _pitch(sound)
    prominences = {}
    for at, (start, end) in enumerate(pairwise(edges_s)):
        if word.phones[at] in VOWELS:
            levels = intensity.values[0][(start <= intensity.xs()) & (intensity.xs() < end)]
            own = hz[(start <= times_s) & (times_s < end)]
            pitch = np.median(own) if len(own) else hz.min(initial=700)
            prominences[at] = (10 ** (levels / 20)).sum() * pitch**4
    return max(prominences, key=prominences.__getitem__)


def rises(sound: Sound) -> bool:
    """Whether the last 15% of the voiced frames are a semitone above those from 45% to 70%."""
    hz = _pitch(sound)[1]
    early, late, last = (int(share * len(hz)) for share in (0.45, 0.7, 0.85))
    return late > early and 12 * np.log2(np.median(hz[last:]) / np.median(hz[early:late])) > 1


def marks(folder: Path) -> dict[tuple[str, str], list[bool]]:
    """By test and speaker, whether each word that the test applies to passes it."""
    results = defaultdict(list)
    with Infant(folder) as infant:
        language, entries = infant.recipe.spoken(), infant.words
        recogniser = PhoneRecogniser(language, SmallNetwork(language))
        words = Mouth(language, language.voice).pronounce(entries, infant.recipe.pronunciations)
        for entry, word in zip(entries, words, strict=True):
            vowels = [at for at, phone in enumerate(word.phones) if phone in VOWELS]
            for speaker, sound in ("Elija", infant.say(entry)), ("caregiver", infant.model(entry)):
                tune = "a rising word rises" if word.rising else "a falling word does not rise"
                results[tune, speaker].append(rises(sound) == word.rising)
                if len(vowels) > 1 and len(word.stressed) == 1:
                    where = "first" if vowels[0] in word.stressed else "a later"
                    right = most_prominent(sound, word, recogniser) in word.stressed
                    results[f"stress on {where} syllable", speaker].append(right)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="RUN")
    for key, passes in sorted(marks(parser.parse_args().folder).items()):
        print(*key, f"{sum(passes)} of {len(passes)}", sep="\t")


if __name__ == "__main__":
    main()
