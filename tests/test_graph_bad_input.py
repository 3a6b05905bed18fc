"""Any request or message, to every node: it is answered or dropped, and the node lives on."""

import array
import ctypes
import math
import re
import sys

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

pytest.importorskip("rclpy")

from elija_msgs import msg
from elija_msgs.action import Learn
from rcl_interfaces import srv as rcl
from rcl_interfaces.msg import Parameter, ParameterValue
from rosidl_parser import definition as idl

from benchmarks.live.sound_server import SoundServer
from elija.graph.description import read_graph
from elija.graph.supervisor import Graph
from elija_body import topics as body
from elija_core.plugins import load_class
from elija_ros import topics
from elija_ros.services import OWNERS, TRIALS, methods

TOPICS = [t for t in (*vars(topics).values(), *vars(body).values()) if isinstance(t, topics.Topic)]
SERVICES = {each.service: each.type for protocol in OWNERS for each in methods(protocol)}
SERVICES |= {second: SERVICES[first] for first, second in TRIALS.items()}
# Every node has these from the same code, so one node stands for all.
STANDARD = {
    "executive/describe_parameters": rcl.DescribeParameters,
    "executive/get_parameter_types": rcl.GetParameterTypes,
    "executive/get_parameters": rcl.GetParameters,
    "executive/list_parameters": rcl.ListParameters,
    "executive/set_parameters": rcl.SetParameters,
    "executive/set_parameters_atomically": rcl.SetParametersAtomically,
    "executive/learn/_action/cancel_goal": Learn.Impl.CancelGoalService,
    "executive/learn/_action/get_result": Learn.Impl.GetResultService,
}
BLIND = """
from elija_core.settings import Settings

class Detector:
    Settings, pictures = Settings, []
    def __init__(self, settings): pass
    def detect(self, picture): return []
"""

REALS = st.sampled_from([0.1, 0.0, 1.0, -1.0, 40.0, 1e-30, 3e38, math.nan, math.inf, -math.inf])
TEXTS = st.sampled_from(["", "seed", "S16LE", "wave", "rgb8", "jaw", "'; --", "é\n", "x" * 5000])
unshrunk = settings(phases=[Phase.generate])  # A node that has died fails every later example.


def integers(kind):
    bits, signed = int(re.sub(r"\D", "", kind)), not kind.startswith("u")
    low, high = -(2 ** (bits - 1)) * signed, 2 ** (bits - signed) - 1
    return st.sampled_from([n for n in (1, 0, 2, 3, -1, 16_000, low, high) if low <= n <= high])


def field(draw, kind, width, size=None):
    if isinstance(kind, idl.NamespacedType):
        return message(draw, load_class(".".join(kind.namespaces) + ":" + kind.name), width, size)
    if isinstance(kind, idl.AbstractNestedType):
        size = kind.size if isinstance(kind, idl.Array) else size
        size = draw(st.integers(0, 3)) if size is None else size
        if not isinstance(kind, idl.Array) and getattr(kind.value_type, "typename", "") == "uint8":
            return array.array("B", draw(st.binary(max_size=9)) * draw(st.sampled_from([1, 2000])))
        return [field(draw, kind.value_type, width) for _ in range(size)]
    if isinstance(kind, idl.AbstractString):
        return draw(TEXTS)
    special = {"boolean": st.booleans(), "octet": st.just(b"\xff"), "float": REALS, "double": REALS}
    return draw(special[kind.typename] if kind.typename in special else integers(kind.typename))


def message(draw, kind, width, size=None):
    """Mostly its sizes agree, or it would get no further than its unpacking."""
    name, agrees = kind.__name__, draw(st.integers(0, 9)) < 9
    if name.endswith("Batch") and size is None and agrees:
        size = draw(st.sampled_from([1, 2, 0]))
    if name in ("Matrix", "MatrixBatch", "VectorBatch") and agrees:
        count = 1 if size is None else size
        rows = [draw(st.sampled_from([1, 1, 1, 0, 2, 900]))] * count
        columns = 1 if name == "VectorBatch" else draw(st.sampled_from([width, width, 0, 1]))
        values = [draw(REALS)] * (sum(rows) * columns)
        if name == "VectorBatch":
            return kind(lengths=rows, values=values)
        if name == "Matrix":
            return kind(rows=rows[0], columns=columns, values=values)
        return kind(rows=rows, columns=[columns] * count, values=values)
    slots = zip(kind.get_fields_and_field_types(), kind.SLOT_TYPES, strict=False)
    made = kind(
        **{n: field(draw, slot, width, size if "Batch" in name else None) for n, slot in slots}
    )
    if name in ("Sound", "SoundBatch") and agrees:
        made.rate_hz = 16_000 if name == "Sound" else [16_000] * size
    return made


def call(graph, service, request):
    made = graph.node.loop.send(graph.node.raw[service], request)
    graph.wait(lambda: made.reply)
    return made.reply


def roll_call(graph):
    """Wait until every node has objected to a malformed message."""
    faults = graph.node.faults
    faults.clear()
    graph.node.out[topics.PRESENCE.name].publish(msg.Presence())
    graph.wait(lambda: {f.node for f in faults if "presence" in f.outcome.detail} >= {*graph.nodes})


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    def prepare(node):
        node.loop.patience_s = 120
        node.raw = {name: node.loop.client(t, name) for name, t in (SERVICES | STANDARD).items()}
        node.out = {topic.name: node.publisher(topic) for topic in TOPICS}
        node.faults = []
        node.subscribe(topics.FAULTS, node.faults.append)

    folder = tmp_path_factory.mktemp("graph")
    (folder / "blind.py").write_text(BLIND)
    nodes = read_graph()
    for setup in ("live", "eyes", "bag"):
        nodes |= read_graph(setup=setup)
    nodes["detector"] = nodes["detector"].model_copy(update={"core": "blind:Detector"})
    given = {"memory": {"path": str(folder / "memory.sqlite")}, "console": {"open_browser": False}}
    given["recorder"] = {"bag": str(folder / "bag")}
    with SoundServer() as server, pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        for name, value in server.environment.items():
            patch.setenv(name, value)
        with Graph(nodes, given, prepare=prepare) as running:
            running.wait_until_ready()
            space = call(running, "synth/motor_space", SERVICES["synth/motor_space"].Request())
            running.width = len(space.result.names)
            yield running


def test_no_topic_or_service_is_left_out(graph):
    node, prefix = graph.node, graph.namespace + "/"
    followed, served = set(), set()
    for name in graph.nodes:
        followed |= {*dict(node.get_subscriber_names_and_types_by_node(name, graph.namespace))}
        offers = node.get_service_names_and_types_by_node(name, graph.namespace)
        served |= {service for service, [kind] in offers if kind.startswith("elija_msgs/srv")}
    assert followed and followed <= {prefix + topic.name for topic in TOPICS}
    assert served <= {prefix + service for service in SERVICES}


@pytest.mark.parametrize("service", SERVICES)
@unshrunk
@given(data=st.data())
def test_any_request_is_met_or_refused(graph, service, data):
    request = message(data.draw, SERVICES[service].Request, graph.width)
    outcome = call(graph, service, request).outcome
    assert outcome.status in (outcome.OK, outcome.BAD_REQUEST), (
        outcome.detail,
        str(request)[:2000],
    )
    assert bool(outcome.detail) == bool(outcome.status)


@pytest.mark.parametrize("service", STANDARD)
@unshrunk
@given(data=st.data())
def test_any_request_to_a_standard_service_is_answered(graph, service, data):
    kind = STANDARD[service]
    assert isinstance(call(graph, service, message(data.draw, kind.Request, 0)), kind.Response)


def test_a_string_that_is_not_utf_8_is_refused(graph):
    key = "".join(["caf", "e"])
    # Python can't send one, so its last byte is overwritten as a C++ client might have left it.
    ctypes.memset(id(key) + sys.getsizeof(key) - 2, 0xE9, 1)
    change = msg.Change(notes=[msg.Note(key=key, text="1")])
    outcome = call(graph, "memory/commit", SERVICES["memory/commit"].Request(change=change)).outcome
    assert outcome.status == outcome.BAD_REQUEST and "not UTF-8" in outcome.detail


def test_a_parameter_of_no_type_is_refused(graph):
    values = [Parameter(name="seed", value=ParameterValue(type=kind)) for kind in (2, 99)]
    reply = call(graph, "executive/set_parameters", rcl.SetParameters.Request(parameters=values))
    fixed, odd = reply.results
    assert not fixed.successful and "read-only" in fixed.reason
    assert not odd.successful and "99" in odd.reason


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_every_node_outlives_any_message(graph, topic):
    @unshrunk
    @given(data=st.data())
    def send(data):
        graph.node.out[topic.name].publish(message(data.draw, topic.type, graph.width))
        if topic.latched:  # Its publisher keeps only the last message.
            roll_call(graph)

    send()
    roll_call(graph)
