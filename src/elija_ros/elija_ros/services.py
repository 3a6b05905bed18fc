"""A Protocol's methods as services.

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
from elija_ros.conversion import Codec, check_utf8, codecs
from elija_ros.outcomes import outcome_of


class Performer(Protocol):
    def rehearse(self, patterns: Sequence[MotorPattern]) -> None:
        """Render these in one batch, because they are the next to be spoken."""
        ...

    def speak(self, pattern: MotorPattern, stamp_ns: int) -> float:
        """Publish the pattern's audio with this stamp, and return its length in seconds."""
        ...


OWNERS: dict[type, str] = {
    Synthesiser: "synth",
    Performer: "synth",
    Perception: "perception",
    Reward: "reward",
    Memory: "memory",
}
"""The node that serves each Protocol."""

TRIALS = {"synth/render": "synth/render_trials", "perception/analyse": "perception/analyse_trials"}
"""Second names, for the reward alone: DDS sends each reply to every client of a service."""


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
        if method.service in TRIALS:
            node.loop.service(method.type, TRIALS[method.service], answer)


def _answer(
    node: ElijaNode, method: Method, function: Callable[..., Any], request: Any, reply: Any
) -> Any:
    try:
        check_utf8(request)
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
