"""The pitch that the caregiver hears, and says back."""

import numpy as np
import pytest

from elija_caregiver.espeak import Manner
from elija_caregiver.languages import ENGLISH, language_named, shipped_codes
from elija_caregiver.mouth import Mouth
from elija_caregiver.phones import VOWELS, Pronunciation
from elija_caregiver.pitch import median_hz, pitch_track, rises
from elija_caregiver.spectrum import band_powers, levels
from elija_core.sound import Sound


def said(mouth, word):
    return mouth.say(word, Manner(147, 50, 50), np.random.default_rng(0))


@pytest.mark.parametrize("hz", [100, 210, 345, 450])
@pytest.mark.parametrize("semitones", [-8, 0, 8])
def test_the_pitch_and_its_rise_are_found_in_any_voice(hz, semitones):
    phase = 2 * np.pi * (hz * 2 ** (np.linspace(-0.5, 0.5, 8000) * semitones / 12)).cumsum() / 16e3
    buzz = Sound(np.float32(sum(0.1 * np.sin(k * phase) / k for k in range(1, 7))), 16_000)
    track = pitch_track(buzz, 0.02)
    assert median_hz(track) == pytest.approx(hz, rel=0.03) and rises(track) == (semitones > 0)


def test_a_question_mark_makes_a_word_rise():
    mouth = Mouth(ENGLISH, "f5")
    plain, asked, glossed = mouth.pronounce(["moon", "moon?", "moon? (in the sky)"])
    assert plain.phones == asked.phones and asked.rising and glossed.rising and not plain.rising
    low, high = (median_hz(pitch_track(said(mouth, w), 0.02)[-5:]) for w in (plain, asked))
    assert high > 1.15 * low


@pytest.mark.parametrize("code", shipped_codes())
def test_every_consonant_that_ends_a_syllable_is_sounded(code):
    """espeak-ng's own /r/ is silent unless a vowel follows."""
    language = language_named(code)
    mouth, vowel = Mouth(language, "f5"), next(p for p in language.phones if p in VOWELS)

    def spectra(*coda):
        return levels(band_powers(said(mouth, Pronunciation(("d", vowel, *coda), frozenset([1])))))

    bare = spectra()
    for coda in (each for each in language.codas if len(each) == 1):
        novelty = np.sqrt(np.square(spectra(*coda)[:, None] - bare).mean(axis=2)).min(axis=1)
        assert np.sort(novelty)[-3:].mean() > 0.13, coda
