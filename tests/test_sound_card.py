"""The sound card, on a real PulseAudio server wherever that can show the fault."""

import io
import queue
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.live.room import Acoustics, VirtualRoom
from benchmarks.live.sound_server import SoundServer
from elija.cli import main
from elija_body.audio import devices
from elija_body.audio.core import AudioSettings, SoundCard
from elija_body.doctor import diagnose
from elija_body.intake.core import IntakeSettings
from elija_core.sound import Sound

PATIENCE_S = 60
DEFAULT = "pcm.default { type pulse }\n"
ARRAY = "pcm.array { type pulse device array.monitor }"


class Told:
    def __init__(self):
        self.devices, self.blocks = [], queue.SimpleQueue()
        self.troubles, self.glitches = queue.SimpleQueue(), queue.SimpleQueue()
        self.opened, self.recorded = self.devices.append, self.blocks.put
        self.trouble, self.glitch = self.troubles.put, self.glitches.put

    def playing(self, stamp_ns, start_ns):
        self.played = stamp_ns, start_ns


@pytest.fixture
def server(monkeypatch):
    with SoundServer(array="channels=6") as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        devices.rescan()
        yield server


def offering(monkeypatch, *cards):
    """Stand in for PortAudio. Each card is a name, its input channels and its only rate."""
    listed = [
        {"index": n, "name": name, "max_input_channels": ins, "default_samplerate": 22_050.0}
        for n, (name, ins, _) in enumerate(cards)
    ]

    def check(index, channels, dtype, samplerate):
        if (channels, samplerate) != cards[index][1:]:
            raise OSError("Invalid sample rate")

    fake = SimpleNamespace(
        query_devices=lambda: listed, check_input_settings=check, PortAudioError=OSError
    )
    monkeypatch.setitem(sys.modules, "sounddevice", fake)


@pytest.mark.parametrize(("channels", "rate_hz"), [(1, 44_100), (2, 48_000), (6, 16_000)])
def test_a_microphone_with_one_format_is_opened_in_it(monkeypatch, channels, rate_hz):
    offering(monkeypatch, ("HDMI", 0, 0), ("Yeti: USB Audio (hw:2,0)", channels, rate_hz))
    assert devices.find("input", "yeti") == devices.Device(
        1, "Yeti: USB Audio (hw:2,0)", rate_hz, channels
    )
    assert devices.find("input", "Yeti: USB Audio (hw:1,0)").index == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ReSpeaker", "reports no input channels.*another program"),
        ("usb", "could be the microphone 'USB one' or 'USB two'"),
        ("Rode", "no microphone is named 'Rode'; found 'USB one', 'USB two'"),
    ],
)
def test_a_name_that_gives_no_one_microphone_is_explained(monkeypatch, name, message):
    offering(monkeypatch, ("ReSpeaker", 0, 0), ("USB one", 1, 48_000), ("USB two", 1, 48_000))
    with pytest.raises(ValueError, match=message):
        devices.find("input", name)


def test_an_array_is_recorded_with_all_its_channels(server):
    server.offer(DEFAULT + ARRAY)
    devices.rescan()
    with closing(SoundCard(AudioSettings(microphone="array", channels=6), events=(told := Told()))):
        block = told.blocks.get(timeout=PATIENCE_S)
    assert told.devices[0].channels == 6
    assert len(block) == 6 * 2 * round(0.05 * told.devices[0].rate_hz)


def test_a_device_that_comes_back_under_another_index_is_found_by_name(server):
    usb = "pcm.usb { type pulse device microphone.monitor }\n"
    server.offer(usb + DEFAULT)
    devices.rescan()
    with closing(SoundCard(AudioSettings(microphone="usb"), events=(told := Told()))):
        assert told.troubles.get(timeout=PATIENCE_S) == ""
        server.stop()
        assert "has stopped" in told.troubles.get(timeout=PATIENCE_S)
        server.offer("pcm.other { type pulse }\n" + usb + DEFAULT)
        server.start()
        assert told.troubles.get(timeout=PATIENCE_S) == ""
        while not told.blocks.empty():
            told.blocks.get()
        assert told.blocks.get(timeout=PATIENCE_S)
    first, last = told.devices[0], told.devices[-1]
    assert (last.name, last.index) == ("usb", first.index + 1)


def test_it_reconnects_though_portaudio_at_first_will_not_start(server, monkeypatch):
    sounddevice = devices.portaudio()
    start, refusals = sounddevice._initialize, [sounddevice.PortAudioError("no host")] * 2

    def reluctant():
        if refusals:
            raise refusals.pop()
        start()

    with closing(SoundCard(AudioSettings(), events=(told := Told()))):
        assert told.troubles.get(timeout=PATIENCE_S) == ""
        monkeypatch.setattr(sounddevice, "_initialize", reluctant)
        server.stop()
        assert "has stopped" in told.troubles.get(timeout=PATIENCE_S)
        server.start()
        assert told.troubles.get(timeout=PATIENCE_S) == "" and not refusals


def test_portaudio_that_will_not_start_on_import_is_one_line(monkeypatch, tmp_path, capsys):
    (tmp_path / "sounddevice.py").write_text(
        "class PortAudioError(Exception): pass\nraise PortAudioError('no host')"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    assert main(["doctor"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "PortAudio won't start (no host)" in line


def test_an_overflow_is_counted_and_the_stream_goes_on(server):
    class Overflowing(SoundCard):
        def _take(self, data, frames, times, status):
            status.input_overflow = self._blocks == 8
            super()._take(data, frames, times, status)

    with closing(Overflowing(AudioSettings(), events=(told := Told()))):
        assert told.glitches.get(timeout=PATIENCE_S) == "input overflow"
        assert all(told.blocks.get(timeout=PATIENCE_S) for _ in range(10))


def test_a_sound_leaves_whole_even_if_the_card_is_closed_at_once(server):
    tap = io.BufferedReader(server.stream("speaker.monitor", 16_000, 2))
    tone = 0.5 * np.cos(2 * np.pi * 500 * np.arange(7200) / 24_000).astype(np.float32)
    with closing(SoundCard(AudioSettings(buffer_s=0.5), events=(told := Told()))) as card:
        told.troubles.get(timeout=PATIENCE_S)
        asked_ns = time.time_ns()
        card.play(Sound(tone, 24_000), 7)
    heard = np.zeros(0, np.float32)
    while len(heard) < 20 * 16_000 and (heard.max(initial=0) < 0.1 or heard[-8000:].max() > 0.1):
        heard = np.append(heard, np.frombuffer(tap.read(6400), np.float32))
    assert np.square(heard).sum() / 16_000 == pytest.approx(0.125 * 0.3, rel=0.02)
    assert told.played[0] == 7 and told.played[1] > asked_ns


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        ("import ctypes.util; ctypes.util.find_library = lambda name: None", "libportaudio2"),
        ("", "there is no microphone"),
    ],
)
def test_with_no_portaudio_or_no_card_only_live_commands_stop(server, tmp_path, fault, advice):
    script = f"""{fault}
from elija.cli import main
assert main(["synth", "--params", "0,0,0,0,0,0,0,0.5,0,-1", "-o", "a.wav"]) == 0
assert main(["doctor"]) == main(["learn", "--caregiver", "live", "--out", "run"]) == 1
"""
    server.stop()
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert [advice in line for line in done.stderr.splitlines()] == [True, True]
    assert not (tmp_path / "run").exists()


def test_the_doctor_lists_devices_and_measures_a_bad_room(server, capsys):
    VirtualRoom(server, Acoustics(noise_db=-34, delay_s=0.8))
    assert main(["doctor", "--set", "audio.buffer_s=0.3"]) == 1
    out, error = capsys.readouterr()
    assert "'default': 32 in" in out and "comes back after" in out
    assert "quieter room" in error and "intake.longest_delay_s=" in error


@pytest.mark.parametrize(
    ("noise", "gain", "said", "fix"),
    [
        (0.001, 0.5, "comes back after 250 ms", ""),
        (0.001, 0, "doesn't hear the loudspeaker", ""),
        (0, 0, "is silent", "unmute"),
        (0.001, 20, "clips", "turn down"),
    ],
)
def test_the_doctors_findings(noise, gain, said, fix):
    random = np.random.default_rng(0)
    probe = random.normal(0, 0.08, 6400).astype(np.float32)
    frames = np.zeros((48_000, 2), np.float32)
    frames[:, 1] = random.normal(0, noise, 48_000)
    frames[20_000:26_400, 1] += (gain * probe).clip(-1, 1)
    found = [
        *diagnose(frames[:16_000], frames[16_000:], 16_000, Sound(probe, 16_000), IntakeSettings())
    ]
    assert said in found[-1].text
    assert [fix in each.fix for each in found if each.fix] == [True] * bool(fix)
