"""Keeping Elija's voice, and its echoes, out of what it hears.

The loudspeaker's waveform is sought in the microphone's, as an echo canceller would. Nothing of
the result reaches the learner but a stretch of plain room noise where its voice was.
"""

from __future__ import annotations

import statistics
from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import Floats

_HOP = RATE // 100
_TONE = RATE // 5
_HISTORY = 8 * RATE
_REVERBERATION = 60 * _HOP
_STALL = 150 * _HOP
"""How much later than it should an echo may come, on a machine that is too busy."""
# How far a peak of the correlation must stand above its surroundings, in their RMS:
_LEAST_CONTRAST = 6.5
_LEAST_HALF_CONTRAST = 3.3  # for each half of the voice;
_LEAST_NEW_CONTRAST = 8.5  # for a further echo, later than this room has had them;
_SURE_CONTRAST = 12.0  # and to need no other proof. People's imitations reach about 10.
_MOST_ECHOES, _MOST_PEAKS = 4, 3
_LEAST_OVERLAP = 15 * _HOP
_FADE = np.hanning(6 * _HOP)[: 3 * _HOP].astype(np.float32)
_ONSET_RISE = 4.0
"""A band's power grows this much within 20 ms at an onset, and never as an echo dies."""
_BAND_EDGES = np.array([2, 18, 34, 52, 76, 110])  # In bins of 50 Hz.
_BEFORE_ONSET = 5 * _HOP


def echo_delay(voice: Floats, heard: Floats, earliest: int = 0, usual: int = 0) -> int | None:
    """The samples by which ``voice`` is delayed in ``heard``, or None if it isn't there.

    Both are (n,) at 16 kHz. The delay is the peak of their correlation, from ``earliest`` on. A
    person who imitates the voice can match a few of its pitch periods, and so make a peak, but
    only an echo matches throughout: each half of the voice must show the same delay on its own.
    Up to the ``usual`` delay, which is too soon for an answer, the peak is enough.
    """
    latest = len(heard) - min(len(voice), _LEAST_OVERLAP)
    if earliest >= latest:
        return None
    power = _gcc_phat(voice, heard) ** 2
    untried = power[earliest:latest].copy()
    for _ in range(_MOST_PEAKS):
        peak = int(untried.argmax())
        delay = earliest + peak
        if not untried[peak] or not _stands_out(power, delay, _LEAST_CONTRAST):
            break
        if delay < usual or _stands_out(power, delay, _SURE_CONTRAST):
            return delay
        halves = (_gcc_phat(half, heard) ** 2 for half in _halves(voice, heard[delay:]))
        least = _LEAST_NEW_CONTRAST if earliest and usual else _LEAST_CONTRAST
        if _stands_out(power, delay, least) and all(
            _stands_out(each, delay, _LEAST_HALF_CONTRAST) for each in halves
        ):
            return delay
        untried[max(peak - _HOP // 8, 0) : peak + _HOP // 8] = 0
    return None


def _gcc_phat(voice: Floats, heard: Floats) -> Floats:
    """The generalised cross-correlation with the phase transform (Knapp and Carter, 1976).

    r(lag) = IFFT(W H V* / |H V*|), for spectra V and H, with negative lags at the end. Every
    frequency counts alike, so the peak is sharp even for a steady pitch, except that
    W = |V| / (|V| + 0.003 max |V|) leaves out those in which the voice has no power.
    """
    size = 1 << (len(heard) + len(voice)).bit_length()
    own = np.fft.rfft(voice, size)
    cross = np.fft.rfft(heard, size) * own.conj()
    magnitudes = np.abs(own)
    weights = magnitudes / (magnitudes + 0.003 * magnitudes.max() + 1e-12)
    return np.asarray(np.fft.irfft(cross * weights / (np.abs(cross) + 1e-12), size), np.float32)


def _stands_out(power: Floats, lag: int, contrast: float) -> bool:
    """Whether the correlation at a lag is ``contrast`` times its RMS within 0.1 s of there."""
    around = power.take(np.arange(lag - 10 * _HOP, lag + 10 * _HOP), mode="wrap")
    return bool(power[lag] > contrast**2 * around.mean())


def _halves(voice: Floats, echo: Floats) -> tuple[Floats, Floats]:
    """The voice, cross-faded into two where half its energy that ``echo`` could hold has passed."""
    energy = np.cumsum(np.square(voice[: len(echo)]) * (echo[: len(voice)] != 0))
    middle = np.searchsorted(energy, energy[-1] / 2)
    second = voice * np.clip((np.arange(len(voice)) - middle) / (2 * _HOP) + 0.5, 0, 1)
    return np.asarray(voice - second, np.float32), np.asarray(second, np.float32)


class OwnVoice:
    """Passes the microphone's stream on, sample for sample, but for Elija's voice.

    After each sound it holds the stream back until the latest echo would have come. The
    caregiver is still speaking then, so the answer reaches Elija no later for it.
    """

    def __init__(self, longest_delay_s: float) -> None:
        self._longest = self._patience = round(longest_delay_s * RATE)
        self._history: deque[Floats] = deque()
        self._in_history = 0
        self._delays: deque[int] = deque(maxlen=5)
        self._voice: Floats | None = None
        self._tone = self._held = np.zeros(0, np.float32)
        self._passed = self._owed = self._usual = 0
        self._echo_end: int | None = None

    @property
    def sounding(self) -> bool:
        """Whether Elija's voice may be in the stream now."""
        return self._voice is not None

    def speak(self, voice: Floats) -> None:
        """The loudspeaker has just been given this sound."""
        if not len(voice):
            return
        self._owed += len(self._held) - self._passed
        self._voice, self._held, self._passed, self._echo_end = voice, voice[:0], 0, None
        self._patience = self._longest
        self._tone = _room_tone(np.concatenate([voice[:0], *self._history]))

    def feed(self, block: Floats) -> Floats:
        self._history.append(block)
        self._in_history += len(block)
        while self._in_history - len(self._history[0]) >= _HISTORY:
            self._in_history -= len(self._history.popleft())
        if self._voice is None:
            return block
        held = self._held = np.concatenate([self._held, block])
        if self._echo_end is None and len(held) >= len(self._voice) + self._patience:
            delay = self._last_delay(self._voice)
            if not delay and self._usual and self._patience == self._longest:
                self._patience += _STALL
            else:
                self._echo_end = self._likely(delay) + len(self._voice)
        if self._echo_end is None:
            return self._blank(len(self._voice))
        onset = _onset(held, self._echo_end)
        if onset is None and len(held) < self._echo_end + _REVERBERATION:
            return self._blank(max(self._echo_end, len(held) - 2 * _BEFORE_ONSET))
        blank = self._blank(len(held) - 2 * _BEFORE_ONSET if onset is None else onset)
        rest = held[self._passed :]
        self._voice, self._held, self._passed = None, held[:0], 0
        return np.concatenate([blank, rest])

    def _last_delay(self, voice: Floats) -> int:
        """Each echo that is found is cut out, which lays bare any later and fainter one."""
        heard, delay, earliest = self._held.copy(), 0, 0
        heard[-len(_FADE) :] *= _FADE[::-1]  # A sharp edge would match the voice's own.
        for _ in range(_MOST_ECHOES):
            later = echo_delay(voice, heard, earliest, self._latest_usual)
            if later is None:
                break
            delay, earliest, end = later, later + _LEAST_OVERLAP // 2, later + len(voice)
            heard[:end] = 0
            heard[end : end + len(_FADE)] *= _FADE[: len(heard[end:])]
        return delay

    def _likely(self, delay: int) -> int:
        """A sound too faint to be found took as long as the others, give or take a block."""
        self._delays.append(delay)
        self._usual = statistics.median_high(self._delays)
        return delay or self._latest_usual

    @property
    def _latest_usual(self) -> int:
        return self._usual and self._usual + 8 * _HOP

    def _blank(self, until: int) -> Floats:
        """Room noise in place of what is held, up to ``until``."""
        until = max(self._passed, min(until, len(self._held)))
        places = np.arange(self._passed - self._owed, until)
        self._passed, self._owed = until, 0
        return self._tone.take(places, mode="wrap")


def _room_tone(recent: Floats) -> Floats:
    """A seamless loop of one of the quietest stretches."""
    if len(recent) < _TONE:
        return np.zeros(1, np.float32)
    stretches = sliding_window_view(recent, _TONE)[:: 2 * _HOP]
    quiet = stretches[np.argsort(stretches.var(axis=1))[len(stretches) // 25]]
    return np.concatenate([quiet, quiet[::-1]])


def _onset(held: Floats, after: int) -> int | None:
    """Where a new sound rises out of the dying echo, with a little room before it."""
    start = max(0, after - 9 * _HOP)
    if len(held) - start < 12 * _HOP:
        return None
    frames = sliding_window_view(held[start:], 2 * _HOP)[::_HOP] * np.hanning(2 * _HOP)
    bands = np.add.reduceat(np.abs(np.fft.rfft(frames)) ** 2, _BAND_EDGES, axis=1)
    lately = sliding_window_view(bands[:-2], 7, axis=0).max(axis=2)
    rises = np.flatnonzero((bands[8:] > _ONSET_RISE * lately + 1e-7).any(axis=1))
    return max(after, start + (int(rises[0]) + 9) * _HOP - _BEFORE_ONSET) if len(rises) else None
