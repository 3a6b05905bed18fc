"""Calling another node as if it were a core."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from elija_core.calls import RemoteMethod
from elija_ros.base import ElijaNode
from elija_ros.loop import Call
from elija_ros.outcomes import Restarted, raise_for
from elija_ros.services import OWNERS, TRIALS, Method, methods

_LAST_REPLY_S = 1.0
_AHEAD = 4
"""The calls that are under way while a result is in use. A service's queue holds ten."""


class Proxy:
    """Has a Protocol's methods, each of which calls the node that serves it.

    A call raises ``Restarted`` if the node is not the one that last answered, for it has
    forgotten whatever it was told. Each method is a `RemoteMethod`.
    """

    def __init__(
        self,
        node: ElijaNode,
        protocol: type,
        unawaited: str = "",
        *,
        only: Collection[str] | None = None,
        trials: bool = False,
    ) -> None:
        """The method ``unawaited`` returns once its request is sent, so both nodes work at once.

        Calls still take effect in order, and its error is raised by the next wait for anything.
        DDS sends each reply to every client of a service. So ``only`` names the methods that are
        needed, if not all; and with ``trials``, pipelined calls use a service's second name where
        the node offers one.
        """
        self.owner = OWNERS[protocol]
        self._loop = node.loop
        self._unawaited = unawaited
        self._unsettled: Call | None = None
        self._instance: int | None = None
        self._clients = []
        for method in methods(protocol):
            if only is None or method.name in only:
                self._clients.append(client := node.loop.client(method.type, method.service))
                second = TRIALS.get(method.service) if trials else None
                own = node.loop.client(method.type, second) if second else client
                setattr(self, method.name, _ProxyMethod(self, method, client, own))

    def is_ready(self) -> bool:
        return all(client.service_is_ready() for client in self._clients)

    def settle(self) -> None:
        """Wait for the reply to the unawaited call, if there is one."""
        if call := self._take_unsettled():
            self._reply_to(call)

    def reset(self) -> None:
        """Let the last call end, however it does, and accept whichever instance answers next."""
        self._instance = None
        if call := self._take_unsettled():
            self._loop.wait_at_most(_LAST_REPLY_S, lambda: call.reply)

    def _call(self, method: Method, client: Any, /, *args: Any, **kwargs: Any) -> Any:
        request = _request(method, *args, **kwargs)
        self.settle()
        call = self._loop.send(client, request)
        if method.name == self._unawaited:
            self._unsettled = call
            self._loop.interrupters.append(self._settle_if_answered)
            return None
        reply = self._reply_to(call)
        return method.result and method.result.unpack(reply.result)

    def _pipelined(
        self, method: Method, own: Any, common: Any, items: Iterable[Any], **kwargs: Any
    ) -> Iterator[Any]:
        assert method.result
        self.settle()
        client = own if own.service_is_ready() else common
        calls: deque[Call] = deque()
        for item in items:
            calls.append(self._loop.send(client, _request(method, item, **kwargs)))
            if len(calls) > _AHEAD:
                yield method.result.unpack(self._reply_to(calls.popleft()).result)
        while calls:
            yield method.result.unpack(self._reply_to(calls.popleft()).result)

    def _reply_to(self, call: Call) -> Any:
        if not call.reply:
            self._loop.wait(lambda: call.reply)
        before, self._instance = self._instance, call.reply.outcome.instance
        if before not in (None, self._instance):
            raise Restarted(f"{self.owner} has restarted")
        raise_for(call.reply.outcome, self.owner)
        return call.reply

    def _settle_if_answered(self) -> None:
        if self._unsettled and self._unsettled.reply:
            self.settle()

    def _take_unsettled(self) -> Call | None:
        call, self._unsettled = self._unsettled, None
        if call:
            self._loop.interrupters.remove(self._settle_if_answered)
        return call


@dataclass(frozen=True)
class _ProxyMethod(RemoteMethod):
    proxy: Proxy
    method: Method
    client: Any
    own_client: Any

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.proxy._call(self.method, self.client, *args, **kwargs)

    def pipelined(self, items: Iterable[Any], **options: Any) -> Iterator[Any]:
        return self.proxy._pipelined(self.method, self.own_client, self.client, items, **options)


def _request(method: Method, /, *args: Any, **kwargs: Any) -> Any:
    request = method.type.Request()
    for name, value in (dict(zip(method.arguments, args, strict=False)) | kwargs).items():
        setattr(request, name, method.arguments[name].pack(value))
    return request


def proxy(node: ElijaNode, protocol: type, **options: Any) -> Any:
    """A `Proxy` with these options, to pass wherever the Protocol is expected."""
    return Proxy(node, protocol, **options)
