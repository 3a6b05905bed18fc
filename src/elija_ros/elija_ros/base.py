"""The node that every core stands behind, and running one as a process."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, NoReturn

import rclpy
from rclpy.clock import Clock
from rclpy.clock_type import ClockType
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from threadpoolctl import threadpool_limits

from elija_core.errors import one_line
from elija_core.plugins import load_class
from elija_ros import confinement, parameters
from elija_ros.health import Health
from elija_ros.loop import Loop
from elija_ros.network import ros_environment
from elija_ros.outcomes import Restarted, outcome_of
from elija_ros.presence import Presence, sole_holder
from elija_ros.topics import FAULTS, Topic

_STOP_WITHIN_S = 1.2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""A batch is thousands of small objects, which are freed without the collector's help."""


class ElijaNode(Node):
    """A subclass makes its core, topics and services in ``__init__``, and is given to `run`.

    Callbacks given to `subscribe`, `every` and ``loop`` run in the main thread, one at a time.
    Those given to rclpy's own ``create_`` methods run in a second thread.
    """

    def __init__(
        self, name: str, *, essential: bool = True, context: Context | None = None, **options: Any
    ) -> None:
        """Unless ``essential``, the node may restart in the middle of a turn.

        The node starts ROS 2 itself: in the default context with the command line's arguments, or
        else in a new ``context`` with none.
        """
        with confinement.starting(context or rclpy.get_default_context(), [] if context else None):
            options["automatically_declare_parameters_from_overrides"] = True
            super().__init__(name, context=context, **options)
        self.resources = ExitStack()
        """What is entered here is closed when the node stops."""
        claim = sole_holder(self.context.get_domain_id(), self.get_fully_qualified_name())
        self.resources.enter_context(claim)
        parameters.answer_always(self)
        self.loop = Loop(self, self._on_fault)
        self.presence = Presence(self, self.loop, essential)
        self.health = Health(self)
        self._faults = self.publisher(FAULTS)
        self._given = parameters.given(self)

    def option(self, name: str, default: Any, description: str) -> Any:
        """Declare and read a parameter of the node itself. Call this before `settings`."""
        value = self._given.pop(name, default)
        if type(value) is not type(default):
            raise ValueError(f"parameter {name} is {value!r}; expected {type(default).__name__}")
        parameters.declare(self, name, value, {"description": description})
        return value

    def settings(self, model: Any) -> Any:
        """Declare and read the parameters that a ``Settings`` class describes."""
        return parameters.declare_settings(self, model, self._given)

    def core_class(self, default: str) -> Any:
        """The class that the parameter ``core`` names."""
        return load_class(self.option("core", default, "The core's class, as module:Class."))

    def core(self, default: str, **peers: Any) -> Any:
        """Build the core from the parameters. If it has ``close``, that is called at the end."""
        kind = self.core_class(default)
        core = kind(self.settings(kind.Settings), **peers)
        return self.resources.enter_context(closing(core)) if hasattr(core, "close") else core

    def publisher(self, topic: Topic) -> Any:
        return self.create_publisher(topic.type, topic.name, topic.publisher_qos)

    def subscribe(self, topic: Topic, callback: Callable[[Any], None]) -> Any:
        """If the callback raises, the message is dropped, and the error goes out on ``faults``.

        Only an ``OSError`` ends the node.
        """
        return self.loop.subscribe(topic.type, topic.name, callback, topic.qos)

    def every(self, period_s: float, job: Callable[[], object]) -> Any:
        """A timer whose job runs in the main thread. It goes on while simulated time is paused."""
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        return self.create_timer(period_s, lambda: self.loop.call_soon(job), clock=steady)

    def now_ns(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Within this, a wait raises ``Restarted`` once an essential node restarts."""
        before = len(self.presence.restarts)

        def interrupt() -> None:
            if len(self.presence.restarts) > before:
                raise Restarted(f"{self.presence.restarts[-1]} has restarted")

        self.loop.interrupters.append(interrupt)
        try:
            yield
        finally:
            self.loop.interrupters.remove(interrupt)

    @contextmanager
    def answering(self, topic: Topic, stamp_ns: int) -> Iterator[None]:
        """An error within this goes out on ``faults``, so that no one waits for what won't come."""
        try:
            yield
        except Exception as error:
            self._on_fault(topic.name, error, stamp_ns)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Join the graph, and at the end close the node. Within this, wait in ``loop``."""
        executor = SingleThreadedExecutor(context=self.context)
        executor.add_node(self)
        stopping = threading.Event()

        def spin() -> None:
            while not stopping.is_set():
                try:
                    executor.spin_once()
                except ValueError as error:
                    self._on_fault("a request", error)
                except Exception as error:
                    self._end_with(error)

        thread = threading.Thread(target=spin, name="executor", daemon=True)
        with self.resources:
            self.presence.announce()
            thread.start()
            try:
                yield
            finally:
                stopping.set()
                executor.wake()
                thread.join()
        executor.shutdown()
        self.destroy_node()

    def _end_with(self, error: Exception) -> None:
        def reraise() -> None:
            raise SystemExit(one_line(error))

        self.loop.interrupters.append(reraise)
        self.loop.wake()

    def _on_fault(self, where: str, error: Exception, stamp_ns: int = 0) -> None:
        outcome = outcome_of(error)
        self._faults.publish(FAULTS.type(node=self.get_name(), stamp_ns=stamp_ns, outcome=outcome))
        self.health.count(where, outcome.detail)
        warning = f"dropped a message on {where}: {outcome.detail}"
        self.get_logger().warning(warning, throttle_duration_sec=5)


def run(make_node: Callable[[], ElijaNode]) -> NoReturn:
    """A node's ``main``. SIGINT and SIGTERM stop it quietly; an error ends its stderr."""
    os.environ.update(ros_environment())
    nodes: list[ElijaNode] = []
    status = 0
    try:
        _stop_on_signals(nodes)
        nodes.append(node := make_node())
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        # As in process: a sum's last bit must not depend on the number of cores.
        with threadpool_limits(1), node.running():
            node.loop.wait(lambda: False)
    except KeyboardInterrupt:
        pass
    except Exception as error:
        if not isinstance(error, ValueError | OSError):
            traceback.print_exc()
        print(one_line(error), file=sys.stderr)
        status = 1
    rclpy.try_shutdown()
    sys.stdout.flush()
    os._exit(status)  # All is closed. Unloading the modules would take longer than all the rest.


def _stop_on_signals(nodes: list[ElijaNode]) -> None:
    """Raise ``KeyboardInterrupt`` once. If the core is deep in native code, exit regardless."""
    signals = signal.SIGINT, signal.SIGTERM

    def interrupt(*_: object) -> None:
        for number in signals:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    def watch() -> None:
        os.read(reader, 1)
        for node in nodes:
            node.loop.wake()
        time.sleep(_STOP_WITHIN_S)
        os._exit(0)

    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)
    threading.Thread(target=watch, name="signals", daemon=True).start()
    for number in signals:
        signal.signal(number, interrupt)
