import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import sosfilt, sosfreqz

from elija_core.sound import Sound
from elija_perception.filters import erb_hz
from elija_perception.front_ends import FrontEnd, Gammatone, Vocoder

NOISE = np.random.default_rng(0).normal(0, 0.1, 4_000).astype(np.float32)
BANK = FrontEnd.analysis.at(16_000)


@pytest.mark.parametrize("front_end", [FrontEnd, Gammatone, Vocoder])
@pytest.mark.parametrize("rate_hz", [8_000, 16_000, 24_000])
def test_powers_are_scipys_filters_under_a_triangle(front_end, rate_hz):
    bank = front_end.analysis.at(rate_hz)
    triangle = np.bartlett(2 * bank.hop + 1) / bank.hop
    powers = bank.powers(NOISE)
    expected = [np.convolve(sosfilt(sos, NOISE) ** 2, triangle) for sos in bank.sos()]
    expected = np.transpose(expected)[bank.hop :: bank.hop][: len(powers)]
    np.testing.assert_allclose(powers, expected, rtol=0.01)


def test_gammatones_are_one_erb_wide():
    for sos, centre_hz in zip(BANK.sos()[:-2], BANK.centres_hz, strict=False):
        _, response = sosfreqz(sos, 8_000, fs=16_000)
        assert np.sum(np.abs(response) ** 2) == pytest.approx(erb_hz(centre_hz), rel=0.03)


@pytest.mark.parametrize("front_end", [FrontEnd, Vocoder])
@pytest.mark.parametrize("band", [0, 9, 19])
def test_a_full_scale_sine_reads_minus_3_db_in_its_band(front_end, band):
    centre_hz = front_end.analysis.at(24_000).centres_hz[band]
    sine = np.sin(2 * np.pi * centre_hz * np.arange(12_000) / 24_000).astype(np.float32)
    levels = front_end.analysis.spectrograms([Sound(sine, 24_000)])[0].levels_db[-1]
    assert levels.argmax() == band
    assert levels[band] == pytest.approx(-3, abs=0.1)


@given(st.lists(st.integers(0, len(NOISE)), max_size=30))
def test_frames_are_the_same_however_the_stream_is_cut(cuts):
    push = BANK.stream()
    streamed = np.concatenate([push(block) for block in np.split(NOISE, sorted(cuts))])
    np.testing.assert_array_equal(streamed, BANK.powers(NOISE))


def test_a_batch_of_any_rates_and_lengths_is_each_sound_alone():
    sounds = [Sound(NOISE[:n], rate) for n in (0, 7, 4_000) for rate in (16_000, 24_000, 96_000)]
    for sound, together in zip(sounds, FrontEnd.analysis.spectrograms(sounds), strict=True):
        (alone,) = FrontEnd.analysis.spectrograms([sound])
        np.testing.assert_array_equal(together.levels_db, alone.levels_db)
        assert len(alone.levels_db) == max(int(sound.seconds * 100), 1)


def test_silence_has_a_finite_level_and_nan_is_refused():
    (silence,) = FrontEnd.analysis.spectrograms([Sound(0 * NOISE, 16_000)])
    np.testing.assert_allclose(silence.levels_db, -120, atol=1e-3)
    with pytest.raises(ValueError, match="NaN"):
        BANK.powers(NOISE * np.nan)
