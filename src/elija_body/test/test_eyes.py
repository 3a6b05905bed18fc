from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elija_body.eyes.attention import AttentionSettings, Sighting, VisualAttention
from elija_body.eyes.detector import picture_from

CUP, BALL = Sighting("cup", 0.9, 100), Sighting("ball", 0.9, 100)


def looks(frames, frame_s=0.1):
    """What it attends to, each time that that changes."""
    attention = VisualAttention(AttentionSettings())
    labels = [attention.see(frame, place * frame_s) for place, frame in enumerate(frames)]
    return [label for label, _ in groupby(labels)]


@given(st.integers(0, 1000), st.sampled_from([1 / 30, 0.1]))
def test_a_flickering_object_holds_attention_among_ghosts(seed, frame_s):
    random = np.random.default_rng(seed)
    frames = [
        [Sighting("cup", random.uniform(0.45, 0.95), 100)] * (random.random() < 0.85)
        + [Sighting(f"ghost {random.integers(20)}", 0.9, 900), Sighting("vase", 0.3, 900)]
        + [Sighting("person", 1, 9000)]
        for _ in range(200)
    ]
    assert looks(frames, frame_s) == ["", "cup"]


def test_equals_do_not_take_turns_but_a_nearer_object_wins():
    jostling = [[Sighting("cup", 0.9, 100 + 40 * (n // 9 % 3 - 1)), BALL] for n in range(90)]
    assert len(looks(jostling)) == 2
    nearer = Sighting("ball", 0.9, 900)
    assert looks([[CUP]] * 20 + [[CUP, nearer]] * 20 + [[]] * 20) == ["", "cup", "ball", ""]


@pytest.mark.parametrize("frame_s", [0.03, 1, 5])
def test_one_frame_neither_wins_nor_loses_attention(frame_s):
    frames = [[BALL], [], []] + [[CUP]] * 60 + [[BALL]] + [[CUP]] * 3
    assert looks(frames, frame_s) == ["", "cup"]


def test_a_detector_that_falls_silent_is_seeing_nothing():
    attention = VisualAttention(AttentionSettings())
    for place in range(20):
        attention.see([CUP, Sighting("nan", float("nan"), float("nan"))], place / 10)
    assert [attention.watch(2.5), attention.watch(5)] == ["cup", ""]


def test_a_cameras_padded_bgr_rows_become_rgb():
    pytest.importorskip("PIL")
    picture = picture_from(bytes([1, 2, 3, 0, 4, 5, 6, 0]), "bgr8", 1, 2, 4)
    assert picture.tolist() == [[[3, 2, 1]], [[6, 5, 4]]]
    with pytest.raises(ValueError, match="'16UC1'"):
        picture_from(bytes(2), "16UC1", 1, 1, 2)
