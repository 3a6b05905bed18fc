"""The main thread's event loop, in which a core may block on a call to another node.

rclpy's executors can't be re-entered, and rebuild their wait set twice for each message. This
loop does neither. It runs a node's own topics and services; whatever else the node has (parameter
services, timers, actions) stays with a standard executor in another thread, and so answers even
while the core is busy.

That takes rclpy's private wait set. It saves a quarter of the graph's CPU time against
``SingleThreadedExecutor`` (``python -m benchmarks executors``). The experimental ``EventsExecutor``
costs as little as this loop, but under it the executive's action gives no answer.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.exceptions import InvalidHandle
from rclpy.impl.implementation_singleton import rclpy_implementation as rcl
from rclpy.node import Node
from rclpy.qos import QoSProfile


@dataclass
class Call:
    reply: Any = None
    """Set by the loop when it arrives."""


class _NotForExecutors(MutuallyExclusiveCallbackGroup):
    """Hides QoS events too: with Fast DDS, every message would wake an executor that had one."""

    def can_execute(self, entity: Any) -> bool:
        return False


class Loop:
    def __init__(self, node: Node, on_fault: Callable[[str, Exception], None]) -> None:
        """``on_fault`` is told where a message came that can't be used, and why."""
        self._node: Any = node
        self._on_fault = on_fault
        self._group = _NotForExecutors()
        self._wake = self._node.create_guard_condition(lambda: None, self._group)
        self._subscriptions: list[Any] = []
        self._services: list[Any] = []
        self._wait_set: Any = None
        self._jobs: deque[Callable[[], object]] = deque()
        self._clients: list[Any] = []
        self._calls: WeakValueDictionary[tuple[Any, int], Call] = WeakValueDictionary()
        self._working = False
        self.patience_s: float | None = None
        """If set, a wait that lasts longer raises ``TimeoutError``."""
        self.interrupters: list[Callable[[], None]] = []
        """Called whenever a wait wakes. One that raises ends the wait."""

    def subscribe(
        self, kind: Any, name: str, callback: Callable[..., Any], qos: QoSProfile, raw: bool = False
    ) -> Any:
        """With ``raw``, the callback gets a message's bytes, and what is known of its delivery."""
        made = self._node.create_subscription(
            kind, name, callback, qos, callback_group=self._group, raw=raw
        )
        return self._add(self._subscriptions, made)

    def service(self, kind: Any, name: str, callback: Callable[[Any, Any], Any]) -> Any:
        made = self._node.create_service(kind, name, callback, callback_group=self._group)
        return self._add(self._services, made)

    def client(self, kind: Any, name: str) -> Any:
        made = self._node.create_client(kind, name, callback_group=self._group)
        return self._add(self._clients, made)

    def call_soon(self, job: Callable[[], object]) -> None:
        """From any thread, have the loop run a job once it has no other job or request."""
        self._jobs.append(job)
        self.wake()

    def wake(self) -> None:
        """From any thread, have the loop look again at what it is waiting for."""
        with suppress(InvalidHandle):  # The node is gone, and the loop with it.
            self._wake.trigger()

    def send(self, client: Any, request: Any) -> Call:
        """Wait for the service to appear, and send it a request. To give it up, drop the call."""
        self.wait(client.service_is_ready, every_s=0.05)
        self._calls[client, client.handle.send_request(request)] = call = Call()
        return call

    def wait(self, done: Callable[[], object], every_s: float | None = None) -> None:
        """Run callbacks until ``done()``. Give ``every_s`` if no message announces that."""
        started = time.monotonic()
        every_s = every_s or self.patience_s
        while True:
            for interrupter in tuple(self.interrupters):
                interrupter()
            if done():
                return
            if self.patience_s and time.monotonic() > started + self.patience_s:
                raise TimeoutError(f"no answer came in {self.patience_s:g} s")
            self._spin_once(-1 if every_s is None else round(every_s * 1e9))

    def wait_at_most(self, seconds: float, done: Callable[[], object]) -> None:
        """Run callbacks until ``done()``, or until this long has passed."""
        deadline = time.monotonic() + seconds
        self.wait(lambda: done() or time.monotonic() > deadline, every_s=0.05)

    def drain(self) -> None:
        """Run the callbacks of the messages that have already arrived."""
        give_up = time.monotonic() + 1
        while self._spin_once(0) and time.monotonic() < give_up:
            pass

    def _add(self, entities: list[Any], entity: Any) -> Any:
        entities.append(entity)
        self._wait_set = None
        return entity

    def _spin_once(self, timeout_ns: int) -> bool:
        if self._jobs and not self._working:
            self._work(self._jobs.popleft())
            return True
        services = [] if self._working else self._services  # A core does one thing at a time.
        if self._wait_set is None:
            sizes = len(self._subscriptions), 1, 0, len(self._clients), len(self._services), 0
            self._wait_set = rcl.WaitSet(*sizes, self._node.context.handle)
        waiting = self._wait_set
        waiting.clear_entities()
        waiting.add_guard_condition(self._wake.handle)
        kinds = (
            ("subscription", self._subscriptions, waiting.add_subscription, self._take_message),
            ("client", {client for client, _ in self._calls}, waiting.add_client, self._take_reply),
            ("service", services, waiting.add_service, self._take_request),
        )
        for _, entities, add, _ in kinds:
            for entity in entities:
                add(entity.handle)
        waiting.wait(timeout_ns)
        ready = [
            (take, entity)
            for kind, entities, _, take in kinds
            if entities and (pointers := waiting.get_ready_entities(kind))
            for entity in entities
            if entity.handle.pointer in pointers
        ]
        for take, entity in ready:
            take(entity)
        return bool(ready)

    def _take_message(self, subscription: Any) -> None:
        try:
            if taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
                subscription.callback(*taken[: 1 + subscription.raw])
        except OSError:  # Such as a full disk, which is no fault of the message.
            raise
        except Exception as error:
            self._on_fault(subscription.topic, error)

    def _take_reply(self, client: Any) -> None:
        header, reply = client.handle.take_response(client.srv_type.Response)
        if header and (call := self._calls.pop((client, header.request_id.sequence_number), None)):
            call.reply = reply

    def _take_request(self, service: Any) -> None:
        request, header = service.handle.service_take_request(service.srv_type.Request)
        if header is not None:
            reply = self._work(lambda: service.callback(request, service.srv_type.Response()))
            service.send_response(reply, header)

    def _work(self, job: Callable[[], Any]) -> Any:
        self._working = True
        try:
            return job()
        finally:
            self._working = False
