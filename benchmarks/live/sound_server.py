"""A private PulseAudio server, whose loudspeaker and microphone are null sinks."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

_PROGRAMS = ("pulseaudio", "pactl", "pacat")
_SINKS = {"speaker": "rate=48000 channels=1", "microphone": "rate=48000 channels=1"}


class SoundServer(ExitStack):
    """A process with ``environment`` finds these devices, and none of the machine's own."""

    def __init__(self, **sinks: str) -> None:
        """``sinks`` are more null sinks, each with its module arguments."""
        super().__init__()
        if not all(map(shutil.which, _PROGRAMS)):
            raise ModuleNotFoundError(name="pulseaudio and pulseaudio-utils")
        self._sinks = _SINKS | sinks
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="elija-")))
        self.environment = {
            "PULSE_SERVER": f"unix:{self.folder}/socket",
            "PULSE_RUNTIME_PATH": str(self.folder),
            "PULSE_STATE_PATH": str(self.folder),
            "PULSE_COOKIE": str(self.folder / "cookie"),
            "PULSE_SINK": "speaker",
            "PULSE_SOURCE": "microphone.monitor",
            "ALSA_CONFIG_PATH": str(self.folder / "alsa.conf"),
        }

    def __enter__(self) -> SoundServer:
        self.offer("pcm.default { type pulse }")
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def offer(self, alsa_configuration: str) -> None:
        """Say which devices ALSA lists, and in what order."""
        (new := self.folder / "new.conf").write_text(alsa_configuration)
        new.replace(self.environment["ALSA_CONFIG_PATH"])

    def start(self) -> None:
        modules = [
            f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1",
            *(f"module-null-sink sink_name={n} norewinds=1 {a}" for n, a in self._sinks.items()),
        ]
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        self._daemon = self.spawn("pulseaudio", *options, *(f"--load={each}" for each in modules))
        deadline = time.monotonic() + 30
        while self.spawn("pactl", "get-sink-volume", [*self._sinks][-1]).wait():
            if self._daemon.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("PulseAudio did not start")
            time.sleep(0.05)

    def stop(self) -> None:
        """To its clients, this is as if the devices had been unplugged."""
        self._daemon.kill()
        self._daemon.wait()

    def stream(self, device: str, rate_hz: int, buffer_s: float, *options: str) -> Any:
        """A pipe of float32 samples: from a sink's monitor, or else to the sink."""
        recording = device.endswith(".monitor")
        process = self.spawn(
            "pacat",
            *("--record" if recording else "--playback", f"--device={device}", "--raw"),
            *("--format=float32le", f"--rate={rate_hz}", "--channels=1"),
            *(f"--latency-msec={round(1000 * buffer_s)}", *options),
            pipe="stdout" if recording else "stdin",
        )
        return process.stdout or process.stdin

    def spawn(self, *command: str, pipe: str = "") -> subprocess.Popen[bytes]:
        """A process that ends when the server is closed."""
        ends: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        ends |= {pipe: subprocess.PIPE} if pipe else {}
        environment = {**os.environ, **self.environment, "HOME": str(self.folder)}
        process = self.enter_context(subprocess.Popen(command, 0, env=environment, **ends))
        self.callback(process.kill)
        return process
