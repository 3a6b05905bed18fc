"""The simulated caregiver at a live lesson, with hearing, a voice and the console's page."""

from __future__ import annotations

import json
import queue
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from benchmarks.live.room import VirtualRoom
from elija_caregiver.core import SimulatedCaregiver
from elija_core.lesson import Caregiver, Cue, Signal, TurnKind
from elija_core.sound import MICROPHONE_RATE_HZ, NO_SOUND, Sound

_SILENT_UTTERANCE_S = 4.0
_LONGEST_ANSWER_S = 4.0


class Page:
    """What a browser does with the console: it follows the view, and sends commands."""

    def __init__(self, url: str) -> None:
        self.views: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        """Each view, and None once the console has gone."""
        self.moment, self.moment_ns = -1, 0
        """The latest view's moment, and when that began, by `time.time_ns`."""
        self._address = urlsplit(url).netloc
        threading.Thread(target=self._follow, daemon=True).start()

    def send(self, name: str, value: int | str = "", moment: int | None = None) -> bool:
        """Whether the console took the command."""
        body = json.dumps({"name": name, "value": value, "moment": moment})
        with closing(HTTPConnection(self._address)) as console, suppress(ConnectionError):
            console.request("POST", "/command", body, {"Content-Type": "application/json"})
            return console.getresponse().status < 300
        return False

    def _follow(self) -> None:
        with closing(HTTPConnection(self._address)) as console, suppress(OSError, HTTPException):
            console.request("GET", "/events")
            with console.getresponse() as lines:
                for line in lines:
                    if line == b"event: view\n":
                        view = json.loads(next(lines).removeprefix(b"data: "))
                        if view["moment"] != self.moment:
                            self.moment, self.moment_ns = view["moment"], time.time_ns()
                        self.views.put(view)
        self.views.put(None)


class SeatedCaregiver(SimulatedCaregiver):
    """For a `Visitor`, whose room pads each of Elija's utterances with its own noise."""

    def padded(self, voice: Sound, rng: np.random.Generator) -> Sound:
        return voice


class Visitor:
    def __init__(self, caregiver: Caregiver, room: VirtualRoom, page: Page) -> None:
        self._caregiver = caregiver
        self._room = room
        self._page = page
        self._clock_s = 0.0

    def teach(self, patience_s: float = 600) -> None:
        """Do as the page asks, until the lesson is over."""
        handled = None
        while (view := self._page.views.get(timeout=patience_s)) and view["phase"] != "done":
            if view["paused"]:
                self._page.send("resume")
            elif view["moment"] != handled and not view["troubles"] and self._page.views.empty():
                handled = view["moment"]
                command = self.respond(view)
                if command and not self._page.send(command, moment=handled):
                    handled = None  # A hold came between. Its end will bring another view.

    def respond(self, view: dict[str, Any]) -> str | None:
        """Listen and speak as the view asks, and give the key to press, if any."""
        word = view["word"]["id"] if view["word"] else ""
        if view["phase"] == "ask":
            return "speak" if word else "finish"
        if view["phase"] == "listen":
            self._react(Cue(view["turn"], TurnKind.ASK, word, 0), NO_SOUND)
        elif view["phase"] == "babble":
            self._react(Cue(view["turn"], TurnKind.BABBLE, "", 0), self._hear(view))
        elif view["phase"] == "try":
            signal = self._react(Cue(view["turn"], TurnKind.TRY, word, 0), self._hear(view))
            return signal.name.lower() if signal.name.lower() in view["commands"] else "reject"
        return None

    def _hear(self, view: dict[str, Any]) -> Sound:
        """Elija's utterance in this turn. It has made none if the page moves on first."""
        for _ in range(round(_SILENT_UTTERANCE_S / 0.1)):
            with suppress(queue.Empty):
                ended_ns, heard = self._room.utterances.get(timeout=0.1)
                if ended_ns > self._page.moment_ns and self._page.moment == view["moment"]:
                    return self._room.at_caregiver(heard)
            if self._page.moment != view["moment"]:
                break
        return NO_SOUND

    def _react(self, cue: Cue, voice: Sound) -> Signal:
        if cue.kind == TurnKind.BABBLE and not voice.seconds:
            return Signal.NONE
        signal = self._caregiver.respond(cue, voice).signal
        air = self._caregiver.air(self._clock_s + voice.seconds + _LONGEST_ANSWER_S)
        self._clock_s += air.seconds
        # The caregiver has already waited for Elija to finish, and for the pause after it.
        self._room.say(air.samples[len(voice.samples) + MICROPHONE_RATE_HZ // 10 :])
        return signal
