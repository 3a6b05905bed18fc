"""Running nodes, as another ROS 2 program finds them."""

from pathlib import Path

import psutil
import pytest

pytest.importorskip("rclpy")

from elija_msgs import msg, srv
from rcl_interfaces.srv import DescribeParameters, GetParameters

from elija.graph.description import NodeSpec, read_graph
from elija.graph.supervisor import Graph
from elija_core.calls import call_each
from elija_core.lesson import Cue, Signal, TurnKind
from elija_core.memory import Change, Memory, Note, Turn
from elija_core.motor import MotorPattern, Synthesiser
from elija_core.sound import NO_SOUND
from elija_evaluation.contracts.peers import same
from elija_ros import topics
from elija_ros.proxies import Proxy
from elija_ros.room import RosRoom
from elija_ros.services import OWNERS, methods

AWKWARD = {"words": ["no", "1.5", "it's: #é", "null"], "seed": 2**64, "response_rate": 1e-05}


def only(*names):
    return {name: node for name, node in read_graph().items() if name in names}


def call(graph, client, request):
    made = graph.node.loop.send(client, request)
    graph.wait(lambda: made.reply)
    return made.reply


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    def prepare(node):
        node.loop.patience_s = 60
        node.room = RosRoom(node)
        node.synth = Proxy(node, Synthesiser)
        every = [method for protocol in OWNERS for method in methods(protocol)]
        node.raw = {each.service: node.loop.client(each.type, each.service) for each in every}
        node.microphone = node.publisher(topics.MICROPHONE)
        node.subscribe(topics.FAULTS, (faults := []).append)
        node.faults = faults
        node.describe = node.loop.client(DescribeParameters, "caregiver/describe_parameters")
        node.get = node.loop.client(GetParameters, "caregiver/get_parameters")

    path = str(tmp_path_factory.mktemp("graph") / "memory.sqlite")
    nodes = only("synth", "perception", "reward", "memory", "caregiver")
    with Graph(nodes, {"memory": {"path": path}, "caregiver": AWKWARD}, prepare=prepare) as running:
        running.wait_until_ready()
        yield running


@pytest.mark.parametrize(
    ("service", "request_", "detail"),
    [
        (
            "synth/speak",
            srv.Speak.Request(pattern=msg.MotorPattern(targets=msg.Matrix(rows=9, columns=9))),
            "holds 0 values",
        ),
        (
            "perception/analyse",
            srv.Analyse.Request(sounds=msg.SoundBatch(rate_hz=[1])),
            "0 samples",
        ),
        ("memory/commit", srv.Commit.Request(change=msg.Change(turns=[msg.Turn(kind=99)])), "99"),
    ],
)
def test_a_malformed_request_gets_an_error(graph, service, request_, detail):
    outcome = call(graph, graph.node.raw[service], request_).outcome
    assert outcome.status == msg.Outcome.BAD_REQUEST and detail in outcome.detail
    assert graph.node.synth.motor_space().names


def test_a_malformed_message_gets_an_error_and_the_turns_go_on(graph):
    node, room = graph.node, graph.node.room
    node.microphone.publish(topics.MICROPHONE.type(audio=topics.VOICE_DATA.type(data=b"odd")))
    graph.wait(lambda: node.faults)
    assert node.faults[0].node == "perception" and "3 bytes" in node.faults[0].outcome.detail

    room.begin(Cue(0, TurnKind.ASK, "no such object", 0), None)
    with pytest.raises(ValueError, match="no such object"):
        room.gesture()
    for until_s in (float("nan"), 1e12):
        room.begin(Cue(0, TurnKind.QUIET, "", 0), None)
        with pytest.raises(ValueError, match="600 s"):
            room.listen(until_s)
    room.begin(Cue(0, TurnKind.QUIET, "", 0), None)
    assert room.listen(1.0).until_s == 1.0


def test_settings_are_declared_parameters(graph):
    names = ["response_rate", "words", "seed"]
    rate, words, seed = call(graph, graph.node.get, GetParameters.Request(names=names)).values
    assert (rate.double_value, seed.string_value) == (1e-05, str(2**64))
    assert words.string_value == "['no', '1.5', 'it''s: #é', 'null']"
    rate = call(graph, graph.node.describe, DescribeParameters.Request(names=names)).descriptors[0]
    [span] = rate.floating_point_range
    assert "answers" in rate.description and (span.from_value, span.to_value) == (0, 1)


def test_nothing_listens_beyond_loopback(graph):
    for child in graph.children.values():
        sockets = psutil.Process(child.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_no_node_depends_on_the_type_lookups_that_can_stall(graph):
    threads = Path(f"/proc/{graph.children['memory'].pid}/task").glob("*/comm")
    names = [thread.read_text() for thread in threads]
    assert any(name.startswith("dds.udp") for name in names)
    assert not any(name.startswith("dds.tls") for name in names)


@pytest.mark.parametrize(
    ("node", "settings", "error"),
    [
        (read_graph()["memory"], {"pth": "x"}, "unknown parameter 'pth'"),
        (read_graph()["synth"], {"scale": 99}, "parameter scale is 99: input should be less"),
        (NodeSpec(executable="no_such_module"), {}, "No module named no_such_module"),
    ],
)
def test_a_node_that_cannot_start_is_named_with_its_error(node, settings, error):
    with (
        Graph({"odd": node}, {"odd": settings}) as graph,
        pytest.raises(RuntimeError, match=f"^the odd node stopped: .*{error}"),
    ):
        graph.wait_until_ready()


@pytest.mark.parametrize("share_a_domain", [False, True])
def test_two_graphs_do_not_hear_each_other(tmp_path, share_a_domain):
    def start(name, domain=None):
        def prepare(node):
            node.memory = Proxy(node, Memory)

        settings = {"memory": {"path": str(tmp_path / name)}}
        return Graph(only("memory"), settings, domain=domain, prepare=prepare)

    with start("a") as first, start("b", first.domain if share_a_domain else None) as second:
        assert (first.domain == second.domain) == share_a_domain
        for graph in (first, second):
            graph.wait_until_ready()
        for graph, key in ((first, "a"), (second, "b")):
            graph.node.memory.commit(Change(notes=(Note(key, "1"),)))
        assert [note.key for note in first.node.memory.recall().notes] == ["a"]
        assert [note.key for note in second.node.memory.recall().notes] == ["b"]


def test_a_second_node_of_one_name_is_refused(graph):
    with (
        Graph(only("synth"), {}, domain=graph.domain, namespace=graph.namespace) as second,
        pytest.raises(RuntimeError, match="synth is already running; give another namespace"),
    ):
        second.wait()


@pytest.mark.parametrize("trials", [False, True])
def test_calls_that_overlap_keep_their_order_and_outlive_a_refusal(graph, trials):
    synth = Proxy(graph.node, Synthesiser, trials=trials)
    rest = synth.motor_space().rest
    batches = [[MotorPattern.of(rest, 0.01 * n)] for n in range(1, 15)]
    with pytest.raises(ValueError, match="expected -1 to 1"):
        list(call_each(synth.render, [[MotorPattern.of(rest + 9, 0.1)], *batches]))
    assert same(list(call_each(synth.render, batches)), list(map(synth.render, batches)))


def test_a_proxy_is_a_client_of_only_the_methods_that_it_is_told(graph):
    before = len(list(graph.node.clients))
    synth = Proxy(graph.node, Synthesiser, only=["motor_space"])
    assert len(list(graph.node.clients)) == before + 1 and not hasattr(synth, "render")
    assert "jaw" in synth.motor_space().names


def test_an_unawaited_call_raises_its_error_at_the_next_wait(graph):
    memory = Proxy(graph.node, Memory, unawaited="commit")
    memory.commit(Change(notes=(Note("kept", "1"),)))
    assert memory.recall().notes == (Note("kept", "1"),)
    turn = Turn(0, TurnKind.QUIET, -1, "", NO_SOUND, Signal.NONE, 1.0)
    memory.commit(Change(turns=(turn, turn)))
    with pytest.raises(ValueError, match="turn"):
        graph.wait()
