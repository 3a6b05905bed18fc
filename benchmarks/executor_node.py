"""One of Elija's nodes, with an executor of rclpy's in the place of `elija_ros.loop.Loop`'s own.

This is the executors' best case: the main thread spins one itself, so no message changes threads.
A node run like this doesn't answer its parameter services while its core is busy.
"""

from __future__ import annotations

import importlib
import os
import runpy
import sys
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from elija_ros import base
from elija_ros.loop import Call, Loop

EXECUTOR = "ELIJA_BENCHMARK_EXECUTOR"
"""The variable that names the executor, as ``module:Class``."""


class ExecutorLoop(Loop):
    """An executor can't be re-entered, so its callbacks only queue their work."""

    def __init__(self, node: Any, on_fault: Callable[[str, Exception], None]) -> None:
        super().__init__(node, on_fault)
        node.destroy_guard_condition(self._wake)  # EventsExecutor refuses one.
        module, name = os.environ[EXECUTOR].split(":")
        self._executor = getattr(importlib.import_module(module), name)(context=node.context)
        self._executor.add_node(node)
        self._group = ReentrantCallbackGroup()  # type: ignore[assignment]
        self._arrived: deque[Callable[[], object]] = deque()

    def subscribe(
        self, kind: Any, name: str, callback: Callable[..., Any], qos: Any, raw: bool = False
    ) -> Any:
        def queue(message: Any) -> None:
            self._arrived.append(partial(callback, message))

        return super().subscribe(kind, name, queue, qos, raw)

    def service(self, kind: Any, name: str, callback: Callable[[Any, Any], Any]) -> Any:
        async def queue(request: Any, reply: Any) -> Any:
            answered: Any = Future(executor=self._executor)
            self._jobs.append(lambda: answered.set_result(callback(request, reply)))
            return await answered

        # A node that calls no other never waits, and so can answer within the executor.
        return super().service(kind, name, queue if self._clients else callback)

    def wake(self) -> None:
        self._executor.wake()

    def send(self, client: Any, request: Any) -> Call:
        self.wait(client.service_is_ready, every_s=0.05)
        call = Call()
        client.call_async(request).add_done_callback(lambda f: setattr(call, "reply", f.result()))
        return call

    def _spin_once(self, timeout_ns: int) -> bool:
        if self._jobs and not self._working:
            self._work(self._jobs.popleft())
            self._executor.wake()  # It may have a reply to send.
            return True
        # With no timeout, EventsExecutor misses messages.
        self._executor.spin_once(1.0 if timeout_ns < 0 else timeout_ns / 1e9)
        any_arrived = bool(self._arrived)
        while self._arrived:
            self._arrived.popleft()()
        return any_arrived


class _Idle:
    """In the place of the second thread's executor, since a node can have only one."""

    def __init__(self, context: Any) -> None:
        self._woken = threading.Event()
        self.spin_once, self.wake = self._woken.wait, self._woken.set

    def add_node(self, node: Any) -> None: ...

    def shutdown(self) -> None: ...


if __name__ == "__main__":
    name = next(word.removeprefix("__node:=") for word in sys.argv if word.startswith("__node:="))
    with patch.multiple(base, Loop=ExecutorLoop, SingleThreadedExecutor=_Idle):
        runpy.run_module(f"elija_{name}.node", run_name="__main__")
