"""The face and the eyes, with the graph file and the word lists."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from elija.files.word_lists import tidy
from elija.graph.description import read_graph
from elija.settings import config_dir
from elija_body.eyes.attention import object_name
from elija_body.eyes.detector import read_picture
from elija_body.face.core import FaceSettings
from elija_synth.core import MaedaSynthesiser, SynthSettings


def test_the_shipped_map_fits_the_shipped_head_and_the_voice():
    node = read_graph(config_dir() / "head.yaml", "robot")["face"]
    joints = FaceSettings(**node.parameters).joints
    head = ElementTree.parse(config_dir() / "head.urdf")
    limits = {
        joint.get("name"): [float(joint.find("limit").get(end)) for end in ("lower", "upper")]
        for joint in head.iter("joint")
    }
    assert limits == {name: sorted(joint.range) for name, joint in joints.items()}
    children = [child.get("link") for child in head.iter("child")]
    assert sorted([*children, "head"]) == sorted(link.get("name") for link in head.iter("link"))
    names = MaedaSynthesiser(SynthSettings()).motor_space().names
    assert {joint.follows for joint in joints.values()} <= set(names)


@given(st.text(max_size=99))
@example("great white shark, white shark, man-eater, man-eating shark, Carcharodon carcharias")
@example("17")
def test_any_class_gets_a_name_that_a_word_list_can_hold(label):
    name = object_name("a" + label)
    assert tidy([name]) == [name] == [object_name(name)]
    assert not object_name("?\n")


def test_detr_finds_what_a_camera_shows_and_it_becomes_the_object_of_attention():
    for needed in ("transformers", "rclpy"):
        if not find_spec(needed):
            pytest.skip(f"needs {needed}")
    from elija.graph.supervisor import Graph
    from elija_body import topics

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
