import numpy as np
import pytest

from elija_body.face.core import Face, FaceSettings
from elija_body.face.timeline import Motion

SECOND = 10**9
RAMP = np.linspace([-1, 2], [1, 2], 101, dtype=np.float32)
MOTION = Motion(5 * SECOND, 100, ("jaw", "apex"), RAMP, np.zeros((0, 0), np.float32))


def test_joints_follow_the_loudspeakers_clock_and_keep_to_their_ranges():
    joints = {
        "chin": {"follows": "jaw", "range": [0.4, 0]},
        "tip": {"follows": "apex", "range": [0, 1]},
    }
    face = Face(FaceSettings(joints=joints))
    assert face.pose(0) == {"chin": 0.2, "tip": 0.5}
    face.playing(5 * SECOND, 6 * SECOND)
    face.motion = MOTION
    chin = [face.pose(round(seconds * SECOND))["chin"] for seconds in (5.5, 6.25, 9)]
    assert chin == pytest.approx([0.4, 0.3, 0]) and face.pose(6 * SECOND)["tip"] == 1
    assert face.moving(5 * SECOND) and not face.moving(8 * SECOND)


def test_with_no_map_and_no_word_from_the_loudspeaker_the_parameters_are_delayed():
    face = Face(FaceSettings(delay_s=0.5))
    face.playing(SECOND, SECOND)
    face.motion = MOTION
    assert face.pose(6 * SECOND) == pytest.approx({"jaw": 0, "apex": 1})


def test_a_joint_that_follows_nothing_is_named():
    face = Face(FaceSettings(joints={"chin": {"follows": "jaws", "range": [0, 1]}}))
    face.motion = MOTION
    with pytest.raises(ValueError, match="chin follows 'jaws'; choose from jaw, apex"):
        face.pose(0)
