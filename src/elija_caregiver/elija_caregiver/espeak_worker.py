"""The process that holds libespeak-ng, run as a script with the voice's name as its argument.

espeak-ng carries phase, flutter and noise over from one utterance to the next. Each request is
therefore served by a fork of the untouched library, which makes the reply depend on the request
alone at a fraction of the cost of starting the program. Requests and replies are `marshal` values.
"""

import ctypes
import ctypes.util
import marshal
import os
import signal
import sys
from itertools import takewhile
from typing import Any

SYNCHRONOUS, BLOCK_MS, PHONEME_EVENTS, DONT_EXIT = 2, 1000, 1, 0x8000
UTF8, PHONEME_INPUT, IPA_WITH_SPACES = 1, 0x100, 2 | ord(" ") << 8
RATE, PITCH, PITCH_RANGE = 1, 3, 4
END_OF_EVENTS, PHONEME_EVENT = 0, 7


class Event(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("unused", ctypes.c_int * 4),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("name", ctypes.c_char * 8),
    )


class Voice(ctypes.Structure):
    """The start of espeak_VOICE. Its language follows a byte of priority."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("language", ctypes.c_char_p),
        ("file", ctypes.c_char_p),
    )


class Library:
    def __init__(self, voice: str) -> None:
        path = ctypes.util.find_library("espeak-ng")
        if path is None:
            raise OSError("espeak-ng is not installed (on Debian: apt-get install espeak-ng)")
        self._lib = lib = ctypes.CDLL(path)
        self.rate_hz = lib.espeak_Initialize(
            SYNCHRONOUS, BLOCK_MS, None, PHONEME_EVENTS | DONT_EXIT
        )
        if self.rate_hz <= 0:
            raise OSError("espeak-ng can't find its data")
        lib.espeak_TextToPhonemes.restype = ctypes.c_char_p
        data = ctypes.c_char_p()
        lib.espeak_Info(ctypes.byref(data))
        name, plus, variant = voice.partition("+")
        variants = os.listdir((data.value or b"") + b"/voices/!v")  # noqa: PTH208
        # espeak-ng itself passes over an unknown variant in silence.
        known = not variant or variant.encode() in variants
        if not known or lib.espeak_SetVoiceByName(self._file(name) + (plus + variant).encode()):
            raise OSError(f"unknown voice {voice!r}; see espeak-ng --voices and --voices=variant")
        # The library seeds its noise from the clock: through libc before 1.52, and itself since.
        getattr(lib, "espeak_ng_SetRandSeed", ctypes.CDLL(None).srand)(1)
        self._blocks: list[bytes] = []
        self._starts: list[tuple[str, int]] = []
        self._callback = ctypes.CFUNCTYPE(
            ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(Event)
        )(self._collect)
        lib.espeak_SetSynthCallback(self._callback)

    def read(self, voice: str, texts: list[str]) -> list[str]:
        self._lib.espeak_SetVoiceByName(self._file(voice))
        return [self._ipa(text.encode()) for text in texts]

    def say(self, phonemes: str, rising: bool, *manner: int) -> tuple[bytes, list[tuple[str, int]]]:
        for parameter, value in zip((RATE, PITCH, PITCH_RANGE), manner, strict=True):
            self._lib.espeak_SetParameter(parameter, value, 0)
        text = f"[[{phonemes}]]{'?' * rising}".encode()
        size = ctypes.c_size_t(len(text) + 1)
        self._lib.espeak_Synth(text, size, 0, 0, 0, UTF8 | PHONEME_INPUT, None, None)
        return b"".join(self._blocks), self._starts

    def _file(self, name: str) -> bytes:
        """espeak-ng lists its voices by language, but loads them by file: en-gb is gmw/en."""
        self._lib.espeak_ListVoices.restype = ctypes.POINTER(ctypes.POINTER(Voice))
        voices = takewhile(bool, self._lib.espeak_ListVoices(None))
        files = {voice[0].language[1:].decode(): bytes(voice[0].file) for voice in voices}
        return files.get(name, name.encode())

    def _ipa(self, text: bytes) -> str:
        rest, clauses = ctypes.c_char_p(text), []
        while rest:
            clauses.append(
                self._lib.espeak_TextToPhonemes(ctypes.byref(rest), UTF8, IPA_WITH_SPACES)
            )
        return b" ".join(clauses).decode(errors="replace")

    def _collect(self, samples: int | None, count: int, events: Any) -> int:
        if samples:
            self._blocks.append(ctypes.string_at(samples, 2 * count))
        for event in events:
            if event.type == END_OF_EVENTS:
                break
            if event.type == PHONEME_EVENT:
                self._starts.append((event.name.decode(), event.sample))
        return 0


def reply(value: Any) -> None:
    marshal.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def serve(voice: str) -> None:
    """Reply with the sample rate or an error's text, then serve until the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        library = Library(voice)
    except OSError as error:
        reply(str(error))
        return
    reply(library.rate_hz)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        method, arguments = marshal.load(sys.stdin.buffer)
        if os.fork() == 0:
            reply(getattr(library, method)(*arguments))
            os._exit(0)
        if os.wait()[1]:
            return


if __name__ == "__main__":
    serve(sys.argv[1])
