"""A folder of a caregiver's recordings.

``WORD.wav`` is the caregiver saying a word. ``answers-N/NAME.wav`` is the answer to Elija's
``babbles-N/NAME.wav``. Any usual audio format will do for both.
"""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from elija_core.audio_files import read_sound, recordings_in, write_sound
from elija_core.files import PRIVATE_FOLDER
from elija_core.lesson import object_id_of
from elija_core.pcm import quantised, to_pcm
from elija_core.sound import MICROPHONE_RATE_HZ, NO_SOUND, Sound
from elija_core.trimming import utterances

_LONGEST_SPEECH_S = 8.0
_SPEECH_RMS, _FAINTEST_RMS = 0.07, 3e-5
_SAME = 0.995
"""A correlation that the caregiver's faint room noise allows, and no second saying reaches."""


@dataclass(frozen=True)
class RecordedAnswer:
    file: Path
    speech: Sound
    """Empty if the file holds no speech."""


@dataclass(frozen=True)
class Batch:
    """Babbles that were exported together, each known by its `digest`."""

    folder: Path
    babbles: list[bytes]
    answers: dict[bytes, RecordedAnswer]

    @property
    def is_awaited(self) -> bool:
        """Until one answer is saved, the caregiver has not been there. After it, none is no."""
        return not self.answers

    @property
    def advice(self) -> str:
        return (
            f"Elija is waiting for answers to the {len(self.babbles)} babbles in {self.folder}:"
            f" save each under its babble's number in {_answers_to(self.folder)}, and run this"
            " again"
        )


def words_in(folder: Path) -> dict[str, Path]:
    """Each word, as its file is named, with its recording."""
    return {unquote(stem): path for stem, path in _by_stem(folder).items()}


def batches_in(folder: Path) -> list[Batch]:
    """Every batch of babbles, in order, with the answers that have been saved so far."""
    return list(map(_read_batch, _batch_folders(folder)))


def other_files(folder: Path) -> Iterator[Path]:
    """What is in the folder or among its answers, and is no recording."""
    batches = _batch_folders(folder)
    answers = [each for each in map(_answers_to, batches) if each.is_dir()]
    for place in (folder, *answers):
        known = {*recordings_in(place), *batches, *answers}
        yield from (p for p in sorted(place.iterdir()) if p not in known and p.name[0] != ".")


def export_babbles(folder: Path, babbles: Sequence[Sound]) -> Batch:
    """Write them as the next batch, whole or not at all."""
    number = 1 + max(map(_number, _batch_folders(folder)), default=0)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
        (partial := Path(scratch, "babbles")).mkdir()
        for place, sound in enumerate({digest(each): each for each in babbles}.values(), 1):
            write_sound(partial / f"{place:04}.wav", quantised(sound))
        batch = partial.rename(folder / f"babbles-{number}")
    _answers_to(batch).mkdir(PRIVATE_FOLDER, exist_ok=True)
    return _read_batch(batch)


def digest(babble: Sound) -> bytes:
    """The same for a babble as it is said and as it is read back from its file."""
    return hashlib.sha256(to_pcm(babble).tobytes()).digest()


def speech_in(path: Path) -> Sound:
    """The strongest utterance in a recording, cut from the quiet around it and at a usual level."""
    found = [each.samples for each in utterances(read_sound(path, allow_silent=True))]
    if not found or max(each.std() for each in found) < _FAINTEST_RMS:
        return NO_SOUND
    speech = max(found, key=lambda samples: np.square(samples).sum())
    if len(speech) > _LONGEST_SPEECH_S * MICROPHONE_RATE_HZ:
        raise ValueError(f"{path} sounds for over {_LONGEST_SPEECH_S:g} s; it should hold one word")
    gain = min(_SPEECH_RMS / speech.std(), 0.9 / np.abs(speech).max())
    return Sound(np.asarray(speech * gain, np.float32), MICROPHONE_RATE_HZ)


def was_heard_as(speech: Sound, heard: Sound) -> bool:
    """Whether what Elija heard is this very recording, wherever its ear cut it.

    r = <h, s_k> / (|h| |s_k|), where s_k is the stretch of the speech that lies under the heard
    samples h at the lag k of greatest cross-correlation.
    """
    ours, theirs = speech.samples, heard.samples
    if not (len(ours) and len(theirs)):
        return len(ours) == len(theirs)
    size = 1 << (len(ours) + len(theirs)).bit_length()
    products = np.fft.irfft(np.fft.rfft(ours, size) * np.fft.rfft(theirs[::-1], size))
    end = int(products.argmax()) + 1
    under = ours[max(end - len(theirs), 0) : end]
    return bool(products.max() > _SAME * np.linalg.norm(under) * np.linalg.norm(theirs))


def _read_batch(folder: Path) -> Batch:
    babbles = {
        stem.lstrip("0"): digest(read_sound(path, allow_silent=True))
        for stem, path in _by_stem(folder).items()
    }
    answers: dict[bytes, RecordedAnswer] = {}
    given = _by_stem(_answers_to(folder)) if _answers_to(folder).exists() else {}
    for stem, path in given.items():
        if not (babble := babbles.get(stem.lstrip("0"))) or babble in answers:
            raise ValueError(f"{path} should have the number of one babble in {folder}")
        answers[babble] = RecordedAnswer(path, speech_in(path))
    return Batch(folder, list(babbles.values()), answers)


def _batch_folders(folder: Path) -> list[Path]:
    return sorted((p for p in folder.glob("babbles-*") if p.name[8:].isdecimal()), key=_number)


def _number(batch: Path) -> int:
    return int(batch.name.removeprefix("babbles-"))


def _answers_to(batch: Path) -> Path:
    return batch.with_name(batch.name.replace("babbles", "answers"))


def _by_stem(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in recordings_in(folder):
        if (twin := found.setdefault(object_id_of(path.stem), path)) != path:
            raise ValueError(f"{twin} and {path.name} are recordings of one thing; keep one")
    return {path.stem: path for path in found.values()}
