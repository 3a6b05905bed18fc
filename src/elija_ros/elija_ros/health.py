"""A node's status on /diagnostics."""

from __future__ import annotations

import time
from collections import Counter
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

_WARN_FOR_S = 10


class Health:
    """Publishes once a second: how much the node has done, and its latest trouble."""

    def __init__(self, node: Any) -> None:
        self.waiting_for: list[str] = []
        """What the node can't go on without."""
        self._node = node
        self._counts: Counter[str] = Counter()
        self._trouble = ""
        self._trouble_ends = 0.0
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        node.create_timer(1.0, self._publish)

    def count(self, work: str, trouble: str = "") -> None:
        """Count a piece of work. Trouble with it is a warning for the next ten seconds."""
        self._counts[work] += 1
        if trouble:
            self._counts["errors"] += 1
            self._trouble = f"{work}: {trouble}"
            self._trouble_ends = time.monotonic() + _WARN_FOR_S

    def _publish(self) -> None:
        warning = self._trouble if time.monotonic() < self._trouble_ends else ""
        if waiting := self.waiting_for:
            warning = f"waiting for {', '.join(waiting)}"
        array = DiagnosticArray()
        array.header.stamp = self._node.get_clock().now().to_msg()
        array.status = [
            DiagnosticStatus(
                level=DiagnosticStatus.WARN if warning else DiagnosticStatus.OK,
                name=self._node.get_fully_qualified_name(),
                message=warning or "ready",
                hardware_id="none",
                values=[KeyValue(key=k, value=str(n)) for k, n in dict(self._counts).items()],
            )
        ]
        self._publisher.publish(array)
