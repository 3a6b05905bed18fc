from functools import partial
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from elija_body.eyes.attention import Attention, AttentionSettings, Sighting, object_name
from elija_body.eyes.detector import picture_from, read_picture
from elija_bringup.files.word_lists import tidy
from elija_bringup.graph.description import read_graph

CUP, BALL = Sighting("cup", 0.9, 100), Sighting("ball", 0.9, 100)


def looks(frames, frame_s=0.1):
    """What it attends to, each time that that changes."""
    attention = Attention(AttentionSettings())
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
    attention = Attention(AttentionSettings())
    for place in range(20):
        attention.see([CUP, Sighting("nan", float("nan"), float("nan"))], place / 10)
    assert [attention.watch(2.5), attention.watch(5)] == ["cup", ""]


@given(st.text(max_size=99))
@example("great white shark, white shark, man-eater, man-eating shark, Carcharodon carcharias")
@example("17")
def test_any_class_gets_a_name_that_a_word_list_can_hold(label):
    name = object_name("a" + label)
    assert tidy([name]) == [name] == [object_name(name)]
    assert not object_name("?\n")


def test_a_cameras_padded_bgr_rows_become_rgb():
    pytest.importorskip("PIL")
    picture = picture_from(bytes([1, 2, 3, 0, 4, 5, 6, 0]), "bgr8", 1, 2, 4)
    assert picture.tolist() == [[[3, 2, 1]], [[6, 5, 4]]]
    with pytest.raises(ValueError, match="'16UC1'"):
        picture_from(bytes(2), "16UC1", 1, 1, 2)


def test_detr_finds_what_a_camera_shows_and_it_becomes_the_object_of_attention():
    for needed in ("transformers", "rclpy"):
        if not find_spec(needed):
            pytest.skip(f"needs {needed}")
    from elija_body import topics
    from elija_bringup.graph.supervisor import Graph

    samples = Path(pytest.importorskip("matplotlib").get_data_path(), "sample_data")
    picture = read_picture(samples / "grace_hopper.jpg")[::2, ::2]
    height, width, _ = picture.shape
    image = topics.IMAGE.type(height=height, width=width, step=3 * width, encoding="rgb8")
    image.data.frombytes(picture.tobytes())
    frames, objects = [], []

    def camera(node):
        node.every(0.2, partial(node.publisher(topics.IMAGE).publish, image))
        node.subscribe(topics.DETECTIONS, frames.append)
        node.subscribe(topics.OBJECT, objects.append)
        node.loop.patience_s = 600  # The first run fetches the model.

    settings = {"detector": {"short_side": width}, "attention": {"memory_s": 0.2}}
    with Graph(read_graph(setup="eyes"), settings, prepare=camera) as graph:
        graph.wait(lambda: frames and objects)
    found = {each.results[0].hypothesis.class_id: each.bbox for each in frames[0].detections[::-1]}
    assert "person" in found and objects[0].data == "tie"
    centre = found["tie"].center.position
    assert (centre.x, centre.y) == pytest.approx((140, 235), abs=30)
