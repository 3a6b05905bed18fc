"""The executive's side of a conversation, over the graph."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from elija_msgs import msg

from elija_core.hearing import Heard
from elija_core.lesson import Cue, Gesture, Interrupted, Signal, Undone
from elija_core.motor import MotorPattern
from elija_ros import topics
from elija_ros.base import ElijaNode
from elija_ros.conversion import check_utf8, from_message, to_message
from elija_ros.outcomes import Restarted, raise_for
from elija_ros.proxies import proxy
from elija_ros.services import Performer

_MOST_REPORTS = 2000
"""A microphone reports all the while, even when Elija has no turn to take."""


class RosRoom:
    """Implements `Room`. A microphone runs freely; a simulated room answers each ``listening``."""

    def __init__(self, node: ElijaNode) -> None:
        self.speaker = proxy(node, Performer)
        self._node = node
        self._turns = node.publisher(topics.TURN)
        self._listening = node.publisher(topics.LISTENING)
        self._reports: deque[Heard] = deque(maxlen=_MOST_REPORTS)
        self._gesture: Gesture | None = None
        self._fault: Any = None
        self._turn = -1
        self._stamp_ns = 0
        self._now_s = 0.0
        self._clock_was_reset = False
        self._holds: dict[str, str] = {}
        self._spoilt = self._undone = False
        self._readings = node.publisher(topics.READINGS)
        self._receipts = 0
        self._recorders = node.subscribe(topics.RECORDED, self._on_receipt)
        node.subscribe(topics.HOLD, self._on_hold)
        node.subscribe(topics.HEARD, self._on_heard)
        node.subscribe(topics.GESTURE, self._on_gesture)
        node.subscribe(topics.FAULTS, self._on_fault)

    def has_microphone(self) -> bool:
        return bool(
            self._node.count_publishers(self._node.resolve_topic_name(topics.MICROPHONE.name))
        )

    def recorders(self) -> int:
        return int(self._recorders.get_publisher_count())

    def reset(self) -> None:
        """Forget the turn under way, and take the microphone's clock from its next report."""
        self.speaker.reset()
        self._clock_was_reset = False

    def rehearse(self, patterns: Sequence[MotorPattern]) -> None:
        self.speaker.rehearse(patterns)

    def begin(self, cue: Cue, pattern: MotorPattern | None) -> float:
        self._node.loop.drain()
        # A simulated lesson could outrun a recorder, and messages would be dropped.
        self._node.loop.wait(lambda: not self._stamp_ns or self._receipts >= self.recorders(), 0.5)
        self._node.loop.wait(lambda: self._undone or not any(self._holds.values()))
        self._spoilt = False
        self._check_turn()
        self._reports.clear()
        self._turn, self._gesture, self._fault = cue.turn, None, None
        self._stamp_ns = max(self._node.now_ns(), self._stamp_ns + 1)
        voiced, self._receipts = pattern is not None, 0
        self._turns.publish(
            msg.TurnStart(stamp_ns=self._stamp_ns, cue=to_message(cue, msg.Cue), voiced=voiced)
        )
        seconds: float = self.speaker.speak(pattern, self._stamp_ns) if voiced else 0.0
        return self._read_clock() + seconds

    def gesture(self) -> Gesture:
        self._wait(lambda: self._gesture)
        if not self._gesture:
            self._check_turn()
        assert self._gesture
        self._reports.clear()
        return self._gesture

    def now(self) -> float:
        self._node.loop.drain()
        return self._read_clock()

    def listen(self, until_s: float) -> Heard:
        if not self._reports:
            self._listening.publish(
                msg.Listening(stamp_ns=self._stamp_ns, from_s=self._now_s, until_s=float(until_s))
            )
            self._wait(lambda: self._reports)
        self._check_turn()
        if self._clock_was_reset:
            raise Restarted("perception has restarted")
        return self._reports.popleft()

    def _wait(self, done: Callable[[], object]) -> None:
        self._node.loop.wait(lambda: done() or self._fault or self._spoilt or self._undone)
        if self._fault:
            raise_for(self._fault.outcome, self._fault.node)

    def _read_clock(self) -> float:
        """In a real room the reading depends on timing, so a replay must be told it."""
        if self._readings.get_subscription_count():
            self._readings.publish(
                msg.Listening(stamp_ns=self._stamp_ns, from_s=self._now_s, until_s=self._now_s)
            )
        return self._now_s

    def _on_receipt(self, turn: Any) -> None:
        self._receipts += turn.stamp_ns == self._stamp_ns

    def _check_turn(self) -> None:
        if self._undone:
            self._undone = False
            raise Undone
        if self._spoilt:
            raise Interrupted

    def _on_hold(self, hold: Any) -> None:
        if not hold.source:
            raise ValueError("a hold needs its source, or nothing could lift it")
        self._holds[hold.source] = hold.reason
        self._spoilt |= bool(hold.reason)

    def _on_fault(self, fault: Any) -> None:
        if fault.stamp_ns == self._stamp_ns and fault.outcome.status != msg.Outcome.OK:
            self._fault = fault

    def _on_heard(self, message: Any) -> None:
        heard = from_message(message, Heard)
        spans = [(0, 0), *((each.start_s, each.end_s) for each in heard.segments)]
        if not all(0 <= start <= end <= heard.until_s < math.inf for start, end in spans):
            raise ValueError(f"a report up to {heard.until_s:g} s has times that are out of order")
        self._clock_was_reset |= heard.until_s < self._now_s
        self._now_s = heard.until_s
        self._reports.append(heard)

    def _on_gesture(self, message: Any) -> None:
        check_utf8(message)  # The memory would refuse its object's id, and end the lesson.
        gesture = from_message(message, Gesture)
        if gesture.signal == Signal.UNDO:
            self._undone = True
        elif gesture.turn == self._turn and not self._gesture:
            self._gesture = gesture
