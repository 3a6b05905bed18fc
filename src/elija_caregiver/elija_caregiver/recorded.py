"""A caregiver who is a folder of recordings.

``WORD.wav`` is her saying a word. ``answers-N/NAME.wav`` is her answer to Elija's
``babbles-N/NAME.wav``. Any format that libsndfile reads will do for hers.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from elija_core.audio_files import read_sound, write_sound
from elija_core.lesson import Cue, Gesture, Signal, TurnKind, object_id_of
from elija_core.pcm import quantised, to_pcm
from elija_core.settings import Settings
from elija_core.sound import MICROPHONE_RATE_HZ as RATE
from elija_core.sound import Floats, Sound
from elija_core.trimming import utterances

UNEXPORTED = "Elija has babbles that no one has heard"
AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff")

_UNREADABLE_SUFFIXES = (".m4a", ".aac", ".webm", ".wma", ".3gp", ".amr", ".mp4")
_HOP = RATE // 100
_LONGEST_SPEECH_S = 8.0
_REACTION, _AFTER = 15 * _HOP, 40 * _HOP
_SPEECH_RMS, _NOISE_RMS = 0.07, 0.0005


class RecordingsSettings(Settings):
    folder: str
    """The folder of recordings."""
    words: tuple[str, ...] = ()
    """The words to teach, of those that have a recording."""


class RecordedCaregiver:
    """Implements `Caregiver`. A recording can't judge, so each try is kept with no verdict."""

    Settings = RecordingsSettings

    def __init__(self, settings: RecordingsSettings) -> None:
        folder = Path(settings.folder)
        wanted = set(map(object_id_of, settings.words))
        recorded = {object_id_of(word): path for word, path in words_in(folder).items()}
        self._words = {key: _speech(path) for key, path in recorded.items() if key in wanted}
        self._unshown = iter(self._words)
        self._asked = False
        self._answers = dict(_answers(folder))
        self._noise = np.random.default_rng(0).normal(0, _NOISE_RMS, 8 * RATE).astype(np.float32)
        self._turn = self._noise[:0]
        self._clock = self._turn_start = 0

    def respond(self, cue: Cue, voice: Sound) -> Gesture:
        signal, object_id, speech = Signal.NONE, "", None
        if cue.kind == TurnKind.BABBLE:
            speech = self._answer(voice, practising=self._asked or cue.objects_met > 0)
        elif cue.kind == TurnKind.ASK:
            self._asked = True
            object_id = cue.object_id or next(self._unshown, "")
            speech = self._words.get(object_id)
            signal = Signal.FINISH if speech is None else Signal.SHOW
        wait = math.ceil(voice.seconds * RATE) + _REACTION
        self._turn = self._noise[:0] if speech is None else np.pad(speech, (wait, _AFTER))
        self._turn_start = self._clock
        return Gesture(cue.turn, signal, object_id)

    def air(self, until_s: float) -> Sound:
        start = self._clock - self._turn_start
        end = max(math.ceil(until_s * RATE) - self._turn_start, start + _HOP)
        end = min(end, len(self._turn)) if start < len(self._turn) else end
        samples = self._noise.take(np.arange(start, end), mode="wrap")
        speech = self._turn[start:end]
        samples[: len(speech)] += speech
        self._clock += end - start
        return Sound(samples, RATE)

    def _answer(self, voice: Sound, practising: bool) -> Floats | None:
        """Practice of a word depends on each answer, so it can't be recorded beforehand."""
        answer = self._answers.get(_digest(voice))
        if practising and not isinstance(answer, np.ndarray):
            return None
        if isinstance(answer, str) or _digest(voice) not in self._answers:
            raise ValueError(answer or UNEXPORTED)
        return answer


def words_in(folder: Path) -> dict[str, Path]:
    """Each word, as its file is named, with its recording."""
    return {unquote(stem): path for stem, path in _recordings(folder).items()}


def export_babbles(folder: Path, babbles: Sequence[Sound]) -> str:
    """Write them as the next batch, and say what to do now."""
    number = 1 + max((int(batch.name[8:]) for batch in _batches(folder)), default=0)
    batch, partial = folder / f"babbles-{number}", folder / ".partial"
    partial.mkdir(exist_ok=True)
    for stale in partial.glob("*.wav"):
        stale.unlink()
    for place, sound in enumerate({_digest(each): each for each in babbles}.values(), 1):
        write_sound(partial / f"{place:04}.wav", quantised(sound))
    partial.rename(batch)
    _answers_to(batch).mkdir(exist_ok=True)
    return _what_to_do(batch)


def _batches(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("babbles-*") if path.name[8:].isdecimal())


def _answers_to(batch: Path) -> Path:
    return batch.with_name(batch.name.replace("babbles", "answers"))


def _what_to_do(batch: Path) -> str:
    return (
        f"Elija is waiting for answers to the {len(_recordings(batch))} babbles in {batch}: save"
        f" each under its babble's number in {_answers_to(batch)}, and run this again"
    )


def _answers(folder: Path) -> Iterator[tuple[bytes, Floats | str | None]]:
    """For each exported babble: her answer, None if she gave none, or why it is still awaited."""
    for batch in _batches(folder):
        babbles = {stem.lstrip("0"): path for stem, path in _recordings(batch).items()}
        given: dict[str, Path] = {}
        for stem, path in _recordings(_answers_to(batch), missing_ok=True).items():
            if stem.lstrip("0") not in babbles or stem.lstrip("0") in given:
                raise ValueError(f"{path} should have the number of one babble in {batch}")
            given[stem.lstrip("0")] = path
        otherwise = None if given else _what_to_do(batch)
        for number, path in babbles.items():
            answer = _speech(given[number], allow_silent=True) if number in given else otherwise
            yield _digest(read_sound(path, allow_silent=True)), answer


def _recordings(folder: Path, missing_ok: bool = False) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in [] if missing_ok and not folder.exists() else sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.suffix.lower() in _UNREADABLE_SUFFIXES:
            raise ValueError(f"{path} can't be read; convert it to WAV, FLAC, Ogg or MP3")
        if path.suffix.lower() in AUDIO_SUFFIXES:
            if twin := found.get(object_id_of(path.stem)):
                raise ValueError(f"{twin} and {path.name} are recordings of one thing; keep one")
            found[object_id_of(path.stem)] = path
    return {path.stem: path for path in found.values()}


def _digest(sound: Sound) -> bytes:
    return hashlib.sha256(to_pcm(sound).tobytes()).digest()


def _speech(path: Path, allow_silent: bool = False) -> Floats:
    """The strongest utterance in a recording, cut from the quiet around it and at a usual level."""
    sound = read_sound(path, allow_silent=allow_silent)
    found = [each.samples for each in utterances(sound)]
    if not found or (allow_silent and max(each.std() for each in found) < 3e-5):
        return sound.samples[:0]
    speech = max(found, key=lambda samples: np.square(samples).sum())
    if len(speech) > _LONGEST_SPEECH_S * RATE:
        raise ValueError(f"{path} sounds for over {_LONGEST_SPEECH_S:g} s; it should hold one word")
    gain = min(_SPEECH_RMS / speech.std(), 0.9 / np.abs(speech).max())
    return np.asarray(speech * gain, np.float32)
