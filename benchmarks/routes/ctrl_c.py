"""From Ctrl-C until `elija learn` has ended, at worst: in discovery, and then in babbling."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from elija_evaluation.bench import Row

_LIMIT_S = 2.0
_INTO_THE_STEP_S = 1.0


def rows() -> Iterator[Row]:
    for name, options in (("ctrl_c", []), ("ctrl_c_in_process", ["--in-process"])):
        with tempfile.TemporaryDirectory() as folder:
            line = [
                sys.executable,
                "-m",
                "elija",
                "learn",
                "--preset=quick",
                "--out",
                folder,
            ]
            worst = max(_stopping_s(line + options, step) for step in (b"vowels ", b"sounds "))
        yield Row(name, worst, _LIMIT_S, "the limit", "s", _LIMIT_S / worst)


def _stopping_s(line: list[str], step: bytes) -> float:
    with subprocess.Popen(line, stderr=subprocess.PIPE, start_new_session=True) as process:
        assert process.stderr
        try:
            shown = b""
            while step not in shown:
                if not (more := os.read(process.stderr.fileno(), 4096)):
                    raise RuntimeError(
                        f"learn ended early: {shown[-200:].decode(errors='replace')}"
                    )
                shown += more
            time.sleep(_INTO_THE_STEP_S)
        finally:
            began = time.perf_counter()
            os.killpg(process.pid, signal.SIGINT)
            process.communicate()
        return time.perf_counter() - began
