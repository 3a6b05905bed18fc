"""Child processes that can't outlive their parent, and whose last words are kept."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

_PR_SET_PDEATHSIG = 1
_GRACE_S = 1.4


class Child:
    """A process in a session of its own, so that Ctrl-C reaches only the parent."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        on_line: Callable[[str], None],
        on_exit: Callable[[], None],
        inherited: Sequence[int] = (),
    ) -> None:
        """Both callbacks run in another thread. The child ends when the calling thread does."""
        prctl, parent = getattr(ctypes.CDLL(None), "prctl", None), os.getpid()

        def follow_parent() -> None:
            if prctl:
                prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
            if os.getppid() != parent:
                os._exit(1)

        self._process = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            pass_fds=inherited,
            start_new_session=True,
            preexec_fn=follow_parent,
        )
        self.pid = self._process.pid
        self.has_ended = False
        self._last_line = ""
        self._reader = threading.Thread(target=self._read, args=[on_line], daemon=True)
        self._reader.start()
        self._watcher = threading.Thread(target=self._watch, args=[on_exit], daemon=True)
        self._watcher.start()

    @property
    def fate(self) -> str:
        """How it ended, to follow its name."""
        status = self._process.returncode
        if status < 0:
            return f"was killed by {signal.Signals(-status).name}"
        said = status and self._last_line
        return f"stopped: {said}" if said else f"stopped with status {status}"

    def send(self, number: signal.Signals) -> None:
        """Signal it, and any children of its own."""
        if not self.has_ended:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, number)

    def wait(self, timeout_s: float | None = None) -> None:
        self._watcher.join(timeout_s)

    def _read(self, on_line: Callable[[str], None]) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in filter(None, map(str.strip, lines)):
                self._last_line = line
                on_line(line)

    def _watch(self, on_exit: Callable[[], None]) -> None:
        self._process.wait()
        self.send(signal.SIGKILL)
        self._reader.join(0.3)
        self.has_ended = True
        on_exit()


def stop_all(children: Iterable[Child]) -> None:
    """Ask them all to stop, and kill those that haven't after a moment."""
    children = list(children)
    deadline = time.monotonic() + _GRACE_S
    try:
        for child in children:
            child.send(signal.SIGTERM)
        for child in children:
            child.wait(max(0, deadline - time.monotonic()))
    finally:
        for child in children:
            child.send(signal.SIGKILL)
        for child in children:
            child.wait()
