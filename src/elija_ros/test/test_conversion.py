"""Values through real serialisation, and the definitions that carry them."""

import re
from dataclasses import is_dataclass
from enum import IntEnum
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

pytest.importorskip("rclpy")

from elija_msgs import msg, srv
from rclpy.serialization import deserialize_message, serialize_message

from elija_core.hearing import Heard
from elija_core.lesson import Cue, Gesture, Signal, Stage, State, TurnKind
from elija_core.memory import Change
from elija_core.motor import MotorPattern, Role, Synthesiser
from elija_core.pcm import quantised
from elija_core.sound import Ints, Sound
from elija_ros import topics
from elija_ros.conversion import check_utf8, from_message, to_message
from elija_ros.services import OWNERS, methods

MATRICES = {"targets", "touch", "trajectory", "levels_db", "terms", "impressions"}
MATRICES |= {"weights", "means", "voiceprints", "prosody", "residuals", "distances", "biases"}


def values(hint, name=""):
    if is_dataclass(hint):
        return st.builds(hint, **{n: values(h, n) for n, h in get_type_hints(hint).items()})
    if get_origin(hint) is np.ndarray:
        dimensions = 2 if name in MATRICES else 1
        shapes = array_shapes(min_dims=dimensions, max_dims=dimensions, min_side=0, max_side=3)
        if hint == Ints:
            return arrays(np.int32, shapes)
        # Transposed, so that the order in memory is not the order in the message.
        return arrays(np.float32, shapes, elements={"allow_nan": False}).map(np.transpose)
    if get_origin(hint):
        return st.lists(values(get_args(hint)[0]), max_size=2)
    if issubclass(hint, IntEnum):
        return st.sampled_from(hint)
    return {
        bool: st.booleans(),
        int: st.integers(4000, 384_000) if name == "rate_hz" else st.integers(-(2**63), 2**63 - 1),
        float: st.floats(allow_nan=False),
        str: st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=5),
    }[hint]


def plain(value):
    """The value as nested lists and dicts, with each array's shape."""
    if is_dataclass(value):
        return type(value), {name: plain(each) for name, each in vars(value).items()}
    if isinstance(value, np.ndarray):
        return value.shape, value.tolist()
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def same(first, second):
    return plain(first) == plain(second)


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


@pytest.mark.parametrize(
    ("protocol", "method"),
    [pytest.param(each, m, id=m.service) for each in OWNERS for m in methods(each)],
)
@given(data=st.data())
def test_every_argument_and_result_arrives_unchanged(protocol, method, data):
    hints = get_type_hints(getattr(protocol, method.name))
    fields = [(method.type.Request, n, codec, hints[n]) for n, codec in method.arguments.items()]
    if method.result:
        fields.append((method.type.Response, "result", method.result, hints["return"]))
    for kind, name, codec, hint in fields:
        value = data.draw(values(hint))
        assert same(value, codec.unpack(getattr(sent(kind(**{name: codec.pack(value)})), name)))


@pytest.mark.parametrize("kind", [Cue, Gesture, Heard, State])
@given(data=st.data())
def test_every_topic_value_arrives_unchanged(kind, data):
    value = data.draw(values(kind))
    assert same(value, from_message(sent(to_message(value, getattr(msg, kind.__name__))), kind))


@given(arrays(np.float32, st.integers(0, 50), elements=st.floats(-2, 2, width=32)))
def test_audio_arrives_as_it_does_in_process(samples):
    sound, stamp_ns = Sound(samples, 24_000), 1_700_000_000_123_456_789
    message = sent(topics.audio_message(sound, stamp_ns))
    assert same(topics.sound_of(message, 24_000), quantised(sound))
    assert topics.stamp_of(message) == stamp_ns


def test_a_timing_that_all_patterns_share_travels_once():
    codec, first = methods(Synthesiser)[1].arguments["patterns"], MotorPattern.of([0, 0], 0.1)
    patterns = [first, MotorPattern(first.targets + 1, first.durations_s, first.betas * 2)]
    message = sent(codec.pack(patterns))
    assert (len(message.durations_s.lengths), len(message.betas.lengths)) == (1, 2)
    assert same(codec.unpack(message), patterns)


def test_only_a_field_whose_type_says_so_is_shared():
    codec, pattern = methods(Synthesiser)[1].arguments["patterns"], MotorPattern.of([0, 0], 0.1)
    message = codec.pack([pattern] * 3)
    assert (len(message.targets.rows), len(message.betas.lengths)) == (3, 1)


def test_the_mark_of_undecoded_bytes_is_refused_in_a_request_and_kept_in_a_reply():
    message = msg.Change(notes=[msg.Note(key="a", text="caf\ufffd")])
    assert from_message(sent(message), Change).notes[0].text == "caf\ufffd"
    with pytest.raises(ValueError, match="not UTF-8"):
        check_utf8(srv.Commit.Request(change=message))


def test_sizes_that_contradict_each_other_are_named():
    codec = methods(Synthesiser)[1].arguments["patterns"]
    request = srv.Render.Request(patterns=codec.pack([MotorPattern.of([0, 0], 0.1)]))
    request.patterns.targets.rows[0] = 2**32 - 1
    with pytest.raises(ValueError, match="holds 2 values, but its sizes give 8589934590"):
        codec.unpack(request.patterns)
    request.patterns.targets = msg.MatrixBatch()
    with pytest.raises(ValueError, match="has 0 targets, 1 durations_s, 1 betas"):
        codec.unpack(request.patterns)


@pytest.mark.parametrize(
    ("enum", "message"),
    [(Stage, msg.State), (TurnKind, msg.Cue), (Signal, msg.Gesture), (Role, msg.MotorSpace)],
)
def test_constants_match_their_enums(enum, message):
    assert {each.name: getattr(message, each.name) for each in enum} == enum.__members__


def test_every_definition_and_field_has_a_comment():
    for file in Path(__file__).parents[2].glob("elija_msgs/*/*.*"):
        first, *rest = file.read_text().splitlines()
        bare = [line for line in rest if not re.search(r"#|=|^---$", line)]
        assert first.startswith("# ") and not bare, file
