"""A Protocol's methods as services, and a proxy that calls them.

``Perception.parse`` is the service ``perception/parse``, of type ``elija_msgs/srv/Parse``. The
request holds the arguments by name; the reply holds an ``outcome`` and the ``result``.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol, get_type_hints

from elija_msgs import srv

from elija_core.hearing import Perception
from elija_core.memory import Memory
from elija_core.motor import MotorPattern, Synthesiser
from elija_core.reward import Reward
from elija_ros.base import ElijaNode
from elija_ros.conversion import Codec, codecs
from elija_ros.outcomes import Restarted, outcome_of, raise_for


class Speaker(Protocol):
    def rehearse(self, patterns: Sequence[MotorPattern]) -> None:
        """Render these in one batch, because they are the next to be spoken."""
        ...

    def speak(self, pattern: MotorPattern, stamp_ns: int) -> float:
        """Publish the pattern's audio with this stamp, and return its length in seconds."""
        ...


OWNERS: dict[type, str] = {
    Synthesiser: "synth",
    Speaker: "synth",
    Perception: "perception",
    Reward: "reward",
    Memory: "memory",
}
"""The node that serves each Protocol."""


@dataclass(frozen=True)
class Method:
    name: str
    service: str
    type: Any
    arguments: dict[str, Codec]
    result: Codec | None


@cache
def methods(protocol: type) -> list[Method]:
    """How each method of a Protocol travels."""
    found = []
    for name, function in vars(protocol).items():
        if inspect.isfunction(function) and not name.startswith("_"):
            kind = getattr(srv, name.title().replace("_", ""))
            hints = get_type_hints(function)
            returned = hints.pop("return")
            void = returned is type(None)
            result = None if void else codecs({"result": returned}, kind.Response)["result"]
            service = f"{OWNERS[protocol]}/{name}"
            found.append(Method(name, service, kind, codecs(hints, kind.Request), result))
    return found


def serve(node: ElijaNode, protocol: type, core: object) -> None:
    """Offer the core's methods. Whatever one raises goes back in the reply."""
    for method in methods(protocol):
        answer = partial(_answer, node, method, getattr(core, method.name))
        node.loop.service(method.type, method.service, answer)


def _answer(
    node: ElijaNode, method: Method, function: Callable[..., Any], request: Any, reply: Any
) -> Any:
    try:
        with node.interruptible():
            result = function(*[c.unpack(getattr(request, n)) for n, c in method.arguments.items()])
        if method.result:
            reply.result = method.result.pack(result)
    except Exception as error:
        reply.outcome = outcome_of(error)
        node.health.count(method.name, reply.outcome.detail)
    else:
        node.health.count(method.name)
    reply.outcome.instance = node.presence.instance
    return reply


class Proxy:
    """Has a Protocol's methods, each of which calls the node that serves it.

    A call raises ``Restarted`` if the node is not the one that last answered, for it has
    forgotten whatever it was told.
    """

    def __init__(self, node: ElijaNode, protocol: type) -> None:
        self.owner = OWNERS[protocol]
        self._loop = node.loop
        self._instance: int | None = None
        self._clients = []
        for method in methods(protocol):
            self._clients.append(client := node.loop.client(method.type, method.service))
            setattr(self, method.name, partial(self._call, method, client))

    def is_ready(self) -> bool:
        return all(client.service_is_ready() for client in self._clients)

    def reset(self) -> None:
        """Accept whichever instance of the node answers next."""
        self._instance = None

    def _call(self, method: Method, client: Any, /, *args: Any, **kwargs: Any) -> Any:
        request = method.type.Request()
        for name, value in (dict(zip(method.arguments, args, strict=False)) | kwargs).items():
            setattr(request, name, method.arguments[name].pack(value))
        reply = self._loop.call(client, request)
        before, self._instance = self._instance, reply.outcome.instance
        if before not in (None, self._instance):
            raise Restarted(f"{self.owner} has restarted")
        raise_for(reply.outcome, self.owner)
        return method.result and method.result.unpack(reply.result)


def proxy(node: ElijaNode, protocol: type) -> Any:
    """A `Proxy`, to pass wherever the Protocol is expected."""
    return Proxy(node, protocol)
