"""The ``learn`` action: serving it, and asking for it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

from elija_msgs import msg
from elija_msgs.action import Learn
from rclpy.action.client import ActionClient
from rclpy.action.server import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from elija_core.lesson import Stage, State
from elija_ros import topics
from elija_ros.base import ElijaNode
from elija_ros.conversion import from_message, to_message
from elija_ros.outcomes import outcome_of, raise_for

ACTION = "executive/learn"
_IDLE = State(Stage.IDLE, "", 0, 0)
_REPORT_EVERY_S = 0.05


class _Cancelled(BaseException):
    """Like ``KeyboardInterrupt``, it passes through whatever handles errors."""


class LessonServer:
    """Runs one lesson at a time in the main thread, and publishes the states that it reports."""

    def __init__(self, node: ElijaNode, learn: Callable[[], None]) -> None:
        self._node = node
        self._learn = learn
        self._states = node.publisher(topics.STATE)
        self._goal: Any = None
        self._busy = False
        self._cancelled = False
        self._step, self._reported_at = "", -math.inf
        self._server = ActionServer(
            node,
            Learn,
            ACTION,
            self._execute,
            goal_callback=self._on_goal,
            cancel_callback=self._on_cancel,
            callback_group=ReentrantCallbackGroup(),
        )
        self.report(_IDLE)

    def start(self) -> None:
        """Begin a lesson that no one has asked for. An error in it ends the node."""

        def lesson() -> None:
            self._learn()
            self._node.get_logger().info("The course is finished.")
            self._busy = False

        self._busy = True
        self._node.loop.call_soon(lesson)

    def report(self, state: State) -> None:
        """Publish a step's first and last states, and others as often as anyone could use."""
        now = time.monotonic()
        within_step = state.step == self._step and state.done < state.total
        if within_step and now < self._reported_at + _REPORT_EVERY_S:
            return
        self._step, self._reported_at = state.step, now
        self._states.publish(message := to_message(state, msg.State))
        if self._goal:
            self._goal.publish_feedback(Learn.Feedback(state=message))

    def _on_goal(self, _: object) -> Any:
        if self._busy:
            return GoalResponse.REJECT
        self._busy, self._cancelled = True, False
        return GoalResponse.ACCEPT

    def _on_cancel(self, _: object) -> Any:
        self._cancelled = True
        self._node.loop.wake()
        return CancelResponse.ACCEPT

    async def _execute(self, goal: Any) -> Any:
        finished: Any = Future()
        self._node.loop.call_soon(lambda: self._lesson(goal, finished))
        outcome = await finished
        self._busy = False
        if outcome.status == msg.Outcome.OK:
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return Learn.Result(outcome=outcome)

    def _lesson(self, goal: Any, finished: Any) -> None:
        self._goal, outcome = goal, msg.Outcome()
        self._node.loop.interrupters.append(self._check_cancelled)
        try:
            self._learn()
        except _Cancelled:
            outcome = msg.Outcome(status=msg.Outcome.INTERRUPTED, detail="the lesson was cancelled")
        except Exception as error:
            outcome = outcome_of(error)
        self._node.loop.interrupters.remove(self._check_cancelled)
        self.report(_IDLE)
        self._goal = None
        finished.set_result(outcome)
        if executor := self._node.executor:
            executor.wake()

    def _check_cancelled(self) -> None:
        if self._cancelled:
            self._cancelled = False  # Once only, so that the lesson can wait as it tidies up.
            raise _Cancelled


class LessonClient:
    def __init__(self, node: ElijaNode) -> None:
        self._node = node
        self._client: Any = ActionClient(node, Learn, ACTION)
        self._goal: Any = None

    def learn(self, report: Callable[[State], None]) -> None:
        """Run the course to its end, raising what stops it. ``report`` runs in this thread."""
        loop = self._node.loop

        def on_feedback(message: Any) -> None:
            loop.call_soon(lambda: report(from_message(message.feedback.state, State)))

        loop.wait(self._client.server_is_ready, every_s=0.05)
        self._goal = self._result_of(self._client.send_goal_async(Learn.Goal(), on_feedback))
        if not self._goal.accepted:
            raise RuntimeError("the executive is already in a lesson")
        outcome = self._result_of(self._goal.get_result_async()).result.outcome
        loop.drain()
        raise_for(outcome, "executive")

    def cancel(self) -> None:
        """Ask for the lesson to stop. `learn` then raises ``RuntimeError``."""
        if self._goal:
            self._goal.cancel_goal_async()

    def _result_of(self, future: Any) -> Any:
        future.add_done_callback(lambda _: self._node.loop.wake())
        self._node.loop.wait(future.done)
        return future.result()
