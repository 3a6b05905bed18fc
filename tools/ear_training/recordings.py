"""Real people's speech from Debian's packages, cut into short runs of words and aligned."""

from __future__ import annotations

import gzip
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np

from elija_caregiver.decoder import AlignedPhone, forced_aligner
from elija_caregiver.languages import Language, language_named
from elija_caregiver.mouth import Mouth
from elija_caregiver.network import FRAME_S, SmallNetwork
from elija_core.audio_files import read_sound
from elija_core.sound import Sound
from tools.ear_training.voices import MAN, WOMAN, Order, Take, Voice

_SHARE = Path("/usr/share")
_PROMPTS = (
    # Asterisk's folder, the language spoken, the trained language that it counts as, and takes.
    ("en_US_f_Allison", "en", "en", 1600),
    ("fr_CA_f_June", "fr", "fr", 900),
    ("es_MX_f_Allison", "es", "fr", 400),
    ("it_IT_m_Carlo", "it", "fr", 600),
)
_SYLLABLES = (("en", "en"), ("de", "de"), ("fr", "fr"), ("es", "fr"), ("it", "fr"))
_ROUNDS_OF_SYLLABLES = 3
_MOST_WORDS = 25
_PHONES_IN_A_TAKE = 7
_LEAST_CLARITY = 0.08

Said = tuple[Sound, str]


def recorded_voices(draft: Path) -> Iterator[Voice]:
    """Their phones are espeak-ng's reading of the text, and their timings the ``draft`` ear's."""
    for folder, spoken, counted, takes in _PROMPTS:
        language, formants = language_named(spoken), WOMAN if "_f_" in folder else MAN
        speak = partial(_takes, partial(_prompts, folder), language, draft)
        yield Voice(folder, language_named(counted), frozenset(), formants, False, takes, speak)
    for spoken, counted in _SYLLABLES:
        speak = partial(_takes, partial(_syllables, spoken), language_named(spoken), draft)
        middle = (WOMAN + MAN) / 2
        yield Voice(
            f"klettres-{spoken}", language_named(counted), frozenset(), middle, False, 350, speak
        )


def _prompts(folder: str) -> Iterator[Said]:
    """Asterisk's prompts, but for those that are long, or not spelt as they are said."""
    code = folder[:2]
    script = _SHARE / f"doc/asterisk-core-sounds-{code}/core-sounds-{code}.txt.gz"
    lines = gzip.decompress(script.read_bytes()).decode("utf-8-sig").splitlines()
    for name, _, text in (line.partition(": ") for line in lines):
        path = _SHARE / f"asterisk/sounds/{folder}/{name}.g722"
        plain = text and not re.search(r"[][()<>#*@/]|[A-Z]{2}", text)
        if plain and len(text.split()) <= _MOST_WORDS and path.is_file():
            with av.open(str(path), format="g722") as file:
                samples = np.hstack([each.to_ndarray()[0] for each in file.decode(audio=0)])
            yield Sound((samples / 2**15).astype(np.float32), 16_000), text


def _syllables(code: str) -> Iterator[Said]:
    """KLettres' letters and syllables, several times over since they are few."""
    sounds = ElementTree.parse(_SHARE / f"klettres/{code}/sounds.xml").iter("sound")
    named = {_SHARE / "klettres" / each.attrib["file"]: each.attrib["name"] for each in sounds}
    found = [(read_sound(path), name.lower()) for path, name in named.items() if path.is_file()]
    yield from found * _ROUNDS_OF_SYLLABLES


def _takes(
    source: partial[Iterator[Said]],
    language: Language,
    draft: Path,
    orders: Sequence[Order],
    rng: np.random.Generator,
) -> Iterator[Take | None]:
    """What was recorded, in place of what is ordered."""
    mouth, network, said = Mouth(language, "f5"), SmallNetwork(language, draft), list(source())

    def takes() -> Iterator[Take]:
        for sound, text in (said[at] for at in rng.permutation(len(said))):
            read = mouth.pronounce(re.findall(r"\w+(?:['’]\w+)*", text))
            words = [tuple(map(language.short, word.phones)) for word in read]
            padded = Sound(np.pad(sound.samples, sound.rate_hz // 10), sound.rate_hz)
            aligned = forced_aligner(language, *words).decode(network.log_probabilities(padded))
            if len(aligned) == sum(map(len, words)):
                yield from _cut(padded, aligned, np.cumsum([len(word) for word in words]).tolist())

    found: list[Take | None] = list(islice(takes(), len(orders)))
    yield from found + [None] * (len(orders) - len(found))


def _cut(sound: Sound, aligned: Sequence[AlignedPhone], word_ends: Sequence[int]) -> Iterator[Take]:
    """A take ends at a pause, or with the word that brings it to `_PHONES_IN_A_TAKE`."""
    cuts = [0]
    for end in word_ends:
        pause = end == len(aligned) or aligned[end].start > aligned[end - 1].end
        if pause or end - cuts[-1] >= _PHONES_IN_A_TAKE:
            cuts.append(end)
    for first, end in pairwise(cuts):
        run = aligned[first:end]
        if np.log([each.probability + 1e-3 for each in run]).mean() < np.log(_LEAST_CLARITY):
            continue
        edges_s = (np.array([*(each.start for each in run), run[-1].end]) - 0.5) * FRAME_S
        # The words beside it are faded out, but the room before and after a pause is kept.
        joined_before = first and aligned[first - 1].end == run[0].start
        joined_after = end < len(aligned) and aligned[end].start == run[-1].end
        corners_s = edges_s[[0, 0, -1, -1]] + (-0.005, 0.01, -0.02, 0.005)
        gains = [not joined_before, 1, 1, not joined_after]
        fade = np.interp(np.arange(len(sound.samples)) / sound.rate_hz, corners_s, gains)
        faded = Sound((sound.samples * fade).astype(np.float32), sound.rate_hz)
        yield Take(faded, edges_s.tolist(), tuple(each.phone for each in run))
