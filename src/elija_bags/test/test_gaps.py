"""Telling missing messages from late ones."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_bags.gaps import find_gaps

TIMES_S = np.arange(6000) * 0.01


def gaps_in(times_s, block_s=0.01):
    return find_gaps(times_s, np.arange(len(times_s)) * block_s, 0.002)


@given(st.sets(st.integers(1, 5998), max_size=300), st.integers(1, 4000), st.integers(0, 1500))
def test_with_exact_stamps_every_message_is_put_back_at_its_time(singles, first, count):
    times_s = np.delete(TIMES_S, [*singles, *range(first, first + count)])
    placed_s = starts_s = np.arange(len(times_s)) * 0.01
    for at_s, length_s in gaps_in(times_s):
        placed_s = placed_s + length_s * (starts_s >= at_s)
    assert placed_s == pytest.approx(times_s)


@given(st.integers(0, 999), st.sampled_from([0.001, 0.02]), st.floats(-3e-4, 3e-4))
def test_jitter_drift_bursts_and_a_stall_are_no_gaps_and_hide_none(seed, jitter_s, drift):
    late_s = np.random.default_rng(seed).uniform(0, jitter_s, len(TIMES_S))
    times_s = np.ceil(TIMES_S * 10 + 1e-6) / 10 * (1 + drift) + late_s
    times_s[1000:1800] = times_s[1800]
    assert not gaps_in(times_s)
    [(at_s, length_s)] = gaps_in(np.delete(times_s, range(3000, 3400)))
    assert (at_s, length_s) == pytest.approx((30, 4), abs=0.03)


@pytest.mark.parametrize("step_s", [-1e9, -5, 1.7e9])
def test_a_clock_that_is_set_is_no_gap(step_s):
    assert not gaps_in(TIMES_S + step_s * (TIMES_S > 20))


@pytest.mark.parametrize("pace", [0, 0.01, 3])
def test_times_that_are_not_the_sound_s_are_ignored(pace):
    assert not gaps_in(TIMES_S * pace + (TIMES_S > 20))
