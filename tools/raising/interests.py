"""Which babbles the caregivers answer: the clear ones that sound most like English words.

All of this is on the caregivers' side. They get Elija's audio, and choose by what they hear in it,
so the chance that a unit lies behind a sound of theirs is what it would be if they answered all.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from elija_caregiver.languages import ENGLISH
from elija_caregiver.mouth import Mouth
from elija_caregiver.phones import VOWELS, Pronunciation
from elija_caregiver.recogniser import PhoneRecogniser, network_named, with_silence
from elija_core.sound import Sound

DICTIONARY = Path("/usr/share/dict/american-english-small")
_LEAST_CLARITY = 0.45
_EVENNESS = 0.75
"""A diphone is wanted in proportion to this power of its frequency in the dictionary."""
_AT_ONCE = 25
_SILENCE = Pronunciation(())


def heard_in(sounds: Iterable[Sound], rng: np.random.Generator) -> list[Pronunciation]:
    """The phones that a caregiver hears in each babble, or none if it is unclear."""
    recogniser = PhoneRecogniser(ENGLISH, network_named("small", ENGLISH))
    transcriptions = (recogniser.transcribe(with_silence(sound), rng) for sound in sounds)
    return [
        each.pronunciation
        if each.clarity >= _LEAST_CLARITY and not VOWELS.isdisjoint(each.pronunciation.phones)
        else _SILENCE
        for each in transcriptions
    ]


def most_wordlike(heard: Sequence[Pronunciation], count: int) -> list[int]:
    """The indices of those to answer, best first, so that their diphones are those of English.

    Greedily, by the geometric mean over its diphones of sqrt(wanted / (answered so far + 3)).
    """
    entries = re.findall(r"^[a-z]{2,6}$", DICTIONARY.read_text("utf-8"), re.MULTILINE)
    stems = [entry for entry in entries if not entry.endswith(("s", "ed")) or entry.endswith("ss")]
    english = Counter(d for word in Mouth(ENGLISH, "f5").pronounce(stems) for d in _diphones(word))
    columns = {diphone: at for at, diphone in enumerate(english)}
    wanted = np.array([*english.values(), 0]) ** _EVENNESS
    cells = [(at, columns.get(d, -1)) for at, word in enumerate(heard) for d in _diphones(word)]
    rows, positions = np.array(cells).T
    counts = csr_array((np.ones(len(rows)), (rows, positions % len(wanted))))
    answered, sizes = np.full(len(wanted), 3.0), counts.sum(axis=1)
    free = np.array([bool(word.phones) for word in heard])
    chosen: list[int] = []
    while len(chosen) < min(count, len(heard)) and free.any():
        # As a geometric mean, one diphone that English lacks counts against the whole babble.
        worth = counts @ np.log(np.sqrt(wanted / answered) + 0.02) / sizes
        best = np.argsort(np.where(free, -worth, np.inf))[: min(_AT_ONCE, free.sum())]
        chosen += best.tolist()
        free[best] = False
        answered += counts[best].sum(axis=0)
    return chosen[:count]


def _diphones(word: Pronunciation) -> list[tuple[str, str]]:
    marked = ("ˈ" * (at in word.stressed) + phone for at, phone in enumerate(word.phones))
    return list(pairwise(["", *marked, ""]))
