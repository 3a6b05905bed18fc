"""From the messages in a bag of Elija's to a `Lesson`."""

from __future__ import annotations

import mmap
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from elija_bags.lesson import MICROPHONE, VOICE, Lesson, Take, samples
from elija_bags.reading import Bag
from elija_bags.storage import claimed
from elija_core.lesson import Cue, Gesture, Signal, TurnKind
from elija_core.pcm import to_pcm
from elija_core.sound import MICROPHONE_RATE_HZ, Sound

_TOPICS = (
    "turn",
    "readings",
    "gesture",
    "hold",
    "heard",
    "object",
    "microphone/audio_stamped",
    "voice/audio_stamped",
    "voice/audio_info",
)
_JUDGED = TurnKind.ASK, TurnKind.TRY
_LANDMARKS = 3
_LATE = samples(10)
"""How far the microphone's messages may reach the bag behind perception's reports on them."""
_FRAMES = samples(0.1)
"""A whole number of any likely analysis frames."""


def namespaces(bag: Bag) -> list[str]:
    """Those in which the bag holds a lesson."""
    turns = (name for name, kind in bag.topics.items() if kind == "elija_msgs/msg/TurnStart")
    return [name.removesuffix("turn") for name in turns if name.endswith("/turn")]


def unpack(bag: Bag, folder: Path) -> Lesson:
    """The bag must hold one lesson. ``folder`` is scratch."""
    namespace, *others = namespaces(bag)
    if others:
        raise ValueError(f"{bag.path} holds several lessons: {', '.join([namespace, *others])}")
    with (
        claimed(folder / MICROPHONE).open("w+b") as room,
        claimed(folder / VOICE).open("wb") as voice,
    ):
        unpacker = _Unpacker(room, voice)
        for topic, _, message in bag.messages({namespace + name for name in _TOPICS}):
            unpacker.take_in(topic.removeprefix(namespace), message)
        lesson = unpacker.lesson(folder)
    if not lesson.length:
        raise ValueError(f"{bag.path} holds no turn: it ends before Elija first listened")
    return lesson


@dataclass
class _Clock:
    """Perception counts samples from when it starts, and the recorder from when it does."""

    zero: int
    """Where in the recorded stream this clock starts, as the order of messages suggests."""
    landmarks: list[tuple[int, bytes]] = field(default_factory=list)
    """Its first segments, which are verbatim pieces of the stream, each with its start."""

    def align(self, stream: mmap.mmap) -> None:
        for start, sound in self.landmarks:
            at = 2 * (self.zero + start)
            if at < 0 or stream[at : at + len(sound)] != sound:
                at = stream.rfind(sound, 0, max(0, at + len(sound) + 2 * _LATE))
            if at >= 0:
                self.zero = at // 2 - start
                return


_Time = tuple[_Clock, int]


class _Unpacker:
    """Topics have no order between them, so a turn is put together by its stamp and index."""

    def __init__(self, room: BinaryIO, voice: BinaryIO) -> None:
        self._room, self._voice = room, voice
        self._rate_hz = MICROPHONE_RATE_HZ
        self._blocks = [0]
        self._clocks = [_Clock(0)]
        self._heard: int | None = None
        self._turns: list[tuple[Any, _Time]] = []
        self._readings: dict[int, list[_Time]] = defaultdict(list)
        self._voices: dict[int, tuple[int, int]] = {}
        self._gestures: dict[int, list[tuple[int, Gesture]]] = defaultdict(list)
        self._segments: list[tuple[_Time, _Time, _Time]] = []
        """Each one's start and end, and when it was reported."""
        self._speech_edges: list[_Time] = []
        self._objects: dict[str, None] = {}
        self._paused_in = self._undone_in = -1

    def take_in(self, topic: str, message: Any) -> None:
        current = len(self._turns) - 1
        match topic:
            case "turn":
                self._turns.append((message, (self._clocks[-1], self._heard or 0)))
            case "readings":
                self._readings[message.stamp_ns].append(self._time(message.from_s))
            case "gesture" if message.signal == Signal.UNDO:
                self._undone_in = current
            case "gesture":
                signal = Signal(message.signal)
                gesture = Gesture(message.turn, signal, message.object_id, message.choice)
                self._gestures[gesture.turn].append((current, gesture))
            case "hold" if message.reason:
                self._paused_in = current
            case "heard":
                self._on_heard(message)
            case "object" if message.data:
                self._objects[message.data] = None
            case "microphone/audio_stamped" if not len(message.audio.data) % 2:
                self._room.write(message.audio.data)
                self._blocks.append(self._room.tell() // 2)
            case "voice/audio_stamped" if not len(message.audio.data) % 2:
                start, stamp = self._voice.tell() // 2, message.header.stamp
                self._voice.write(message.audio.data)
                self._voices[stamp.sec * 10**9 + stamp.nanosec] = start, self._voice.tell() // 2
            case "voice/audio_info":
                self._rate_hz = message.sample_rate

    def lesson(self, folder: Path) -> Lesson:
        if not (self._blocks[-1] and self._heard):
            return Lesson(folder=folder)
        self._room.flush()
        with mmap.mmap(self._room.fileno(), 0) as stream:
            for clock in self._clocks:
                clock.align(stream)
        first = self._clocks[0].zero
        skipped = first if first >= 0 else first % _FRAMES
        for clock in self._clocks:
            clock.zero -= skipped
        length = min(self._blocks[-1] - skipped, self._clocks[-1].zero + self._heard)
        placed = (tuple(map(_place, times)) for times in self._segments)
        segments = [(start, end, at) for start, end, at in placed if 0 <= start < end <= length]
        edges = [*map(_place, self._speech_edges), length + 1]
        return Lesson(
            folder=folder,
            skipped=skipped,
            blocks=[end - skipped for end in self._blocks if 0 < end - skipped <= length],
            voice_rate_hz=self._rate_hz,
            takes=self._takes(),
            segments=[(start, end) for start, end, _ in segments],
            closings=[at for _, _, at in segments],
            speaking=list(zip(edges[::2], edges[1::2], strict=False)),
            heard_whole=first >= 0 and len(self._clocks) == 1,
            objects=list(self._objects),
        )

    def _time(self, seconds: float) -> _Time:
        return self._clocks[-1], samples(seconds)

    def _on_heard(self, heard: Any) -> None:
        until = samples(heard.until_s)
        if self._heard is not None and until < self._heard:
            self._clocks.append(_Clock(self._blocks[-1] - until))
        elif self._heard is None:
            self._clocks[0].zero = self._blocks[-1] - until
        self._heard, landmarks = until, self._clocks[-1].landmarks
        now = self._time(heard.until_s)
        if heard.speaking != len(self._speech_edges) % 2:
            self._speech_edges.append(now)
        for segment in heard.segments:
            self._segments.append((self._time(segment.start_s), self._time(segment.end_s), now))
            if len(landmarks) < _LANDMARKS and len(segment.sound.samples):
                sound = Sound(segment.sound.samples, segment.sound.rate_hz)
                landmarks.append((samples(segment.start_s), to_pcm(sound).tobytes()))

    def _takes(self) -> list[Take]:
        takes: list[Take] = []
        for turn, arrival in self._turns:
            c = turn.cue
            cue = Cue(c.turn, TurnKind(c.kind), c.object_id, c.objects_met, c.tries, c.choice)
            readings = list(map(_place, self._readings[turn.stamp_ns]))
            start = max([*readings, _place(arrival)][0], takes[-1].start if takes else 0)
            takes.append(Take(cue, start, readings, self._voices.get(turn.stamp_ns, (0, 0))))
        self._give_gestures(takes)
        for at in _surviving(takes):
            take, kind = takes[at], takes[at].cue.kind
            whole = (
                take.readings and take.readings[0] >= 0 and (take.gesture or kind not in _JUDGED)
            )
            spoilt = at == self._undone_in or (at == self._paused_in and kind != TurnKind.TRY)
            # Only the last can have been spoilt with no later take to show it.
            take.stands = bool(whole) and not (spoilt and at == len(takes) - 1)
        return takes

    def _give_gestures(self, takes: list[Take]) -> None:
        waiting = defaultdict(list)
        for take in takes:
            if take.cue.kind in _JUDGED:
                waiting[take.cue.turn].append(take)
        for turn, askers in waiting.items():
            gestures = self._gestures[turn]
            if len(gestures) != len(askers):
                askers = [takes[during] for during, _ in gestures]
            for take, (_, gesture) in zip(askers, gestures, strict=True):
                if take.cue.turn == turn and not take.gesture:
                    take.gesture = gesture


def _place(time: _Time) -> int:
    clock, count = time
    return clock.zero + count


def _surviving(takes: list[Take]) -> list[int]:
    """A take replaces those of its own turn and of later ones, unless they led up to it."""
    kept: list[int] = []
    for at, take in enumerate(takes):
        if take.cue.kind == TurnKind.QUIET:
            continue
        while kept and (last := takes[kept[-1]]).cue.turn >= take.cue.turn:
            gesture = last.gesture if last.cue.turn == take.cue.turn else None
            if gesture and gesture.signal == Signal.FINISH:
                break
            chosen = gesture and (gesture.signal, gesture.choice) == (
                Signal.CHOOSE,
                take.cue.choice,
            )
            if chosen and kept[-1] == at - 1:
                break
            kept.pop()
        kept.append(at)
    return kept
