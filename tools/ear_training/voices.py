"""Synthetic voices that say strings of phones and tell when each one starts."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from elija_caregiver.espeak import Espeak, Manner
from elija_caregiver.languages import ENGLISH, TRAINED, Language, table
from elija_caregiver.mouth import espeak_names, trimmed
from elija_caregiver.phones import FRICATIVES, STOPS, VOICELESS, VOWELS, Pronunciation, mismatch
from elija_caregiver.piper import Piper
from elija_caregiver.recogniser import PhoneRecogniser, with_silence
from elija_core.sound import Sound
from tools.ear_training.kokoros import english_name, kokoro_voice
from tools.ear_training.resonators import STEP_S, sound_of
from tools.ear_training.rules import tracks_of

MAN, WOMAN = 0.85, 1.0
_AMERICAN_KOKOROS = 13
_LENGTHS = dict.fromkeys("ɪʊʏʌ", 0.82) | {"ɛ": 0.88, "æ": 1.15}
"""Lax vowels are short, and /æ/ is long (Peterson and Lehiste, 1960)."""


@dataclass(frozen=True)
class Order:
    """A word to say. Voices that can set their pitch take `pitch_hz`."""

    word: Pronunciation
    pitch_hz: float
    slowness: float


@dataclass(frozen=True)
class Take:
    """`edges_s` has each phone's start, and then the end of the last."""

    sound: Sound
    edges_s: Sequence[float]
    phones: tuple[str, ...] = ()
    """What was said, if it is not what was ordered."""


Speak = Callable[[Sequence[Order], np.random.Generator], Iterator[Take | None]]


@dataclass(frozen=True)
class Voice:
    name: str
    language: Language
    phones: frozenset[str]
    """Those that it can be ordered to say. A recorded voice has none."""
    formants: float
    """As a multiple of a woman's."""
    sets_pitch: bool
    words: int
    speak: Speak
    varied: bool = False
    """It is a new speaker in every word, so the vocoder would add nothing."""


def _read(path: Path) -> Sound:
    return Sound(*soundfile.read(path, dtype="float32"))


_ARPABET = table(
    "i=iy ɪ=ih eɪ=ey ɛ=eh æ=ae ɑ=aa ɔ=ao oʊ=ow ʊ=uh u=uw ʌ=ah ə=ax ɝ=er aɪ=ay aʊ=aw ɔɪ=oy p b t d "
    "k ɡ=g f v s z ʃ=sh ʒ=zh m n l j=y tʃ=ch dʒ=jh θ=th ð=dh h=hh ŋ=ng ɹ=r w"
)


def _flite(name: str, orders: Sequence[Order], rng: np.random.Generator) -> Iterator[Take]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "take.wav")
        for order in orders:
            phones = " ".join(
                _ARPABET[p] + str(int(i in order.word.stressed)) * (p in VOWELS)
                for i, p in enumerate(order.word.phones)
            )
            command = [
                "flite",
                "-voice",
                name,
                "-psdur",
                "-p",
                f"pau {phones} pau",
                "-o",
                str(path),
            ]
            command += ["--setf", f"duration_stretch={order.slowness}"]
            ends = subprocess.check_output(command, text=True).split()[:-1]
            yield Take(_read(path), [float(end.split(":")[1]) for end in ends])


def _festival(
    name: str, names: dict[str, str], orders: Sequence[Order], rng: np.random.Generator
) -> Iterator[Take | None]:
    """A diphone voice: pieces of real speech, at the durations and pitch that we choose."""
    pause = "pau" if names == _ARPABET else "#"
    with tempfile.TemporaryDirectory() as folder:
        script, timings = [f"(voice_{name})"], []
        for n, order in enumerate(orders):
            phones = order.word.phones
            seconds = [0.1, *_durations(order, rng), 0.1]
            pitches = order.pitch_hz * np.exp(np.cumsum(rng.normal(-0.01, 0.04, len(seconds))))
            segments = " ".join(
                f'("{symbol}" {duration:.3f} ({duration / 2:.3f} {pitch:.0f}))'
                for symbol, duration, pitch in zip(
                    [pause, *(names[p] for p in phones), pause], seconds, pitches, strict=True
                )
            )
            script.append(
                f"(unwind-protect (utt.save.wave (utt.synth (Utterance Segments ({segments})))"
                f' "{folder}/{n}.wav" \'riff) nil) (print "end of take")'
            )
            timings.append(np.cumsum(seconds)[:-1].tolist())
        log = subprocess.run(
            ["stdbuf", "-o0", "festival", "--pipe"],
            input="\n".join(script).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=True,
        ).stdout.split(b'"end of take"')
        for n, edges in enumerate(timings):
            path = Path(folder, f"{n}.wav")
            whole = path.exists() and b"default diphone" not in log[n]
            yield Take(_read(path), edges) if whole else None


def _durations(order: Order, rng: np.random.Generator) -> Iterator[float]:
    phones = order.word.phones
    for i, phone in enumerate(phones):
        if phone in VOWELS:
            seconds = (0.17 if i in order.word.stressed else 0.11) * _LENGTHS.get(phone, 1)
        else:
            seconds = 0.105 if phone in FRICATIVES | STOPS else 0.075
        lengthening = 2.0 if len(phones) == 1 else 1.25 if i == len(phones) - 1 else 1.0
        yield seconds * lengthening * order.slowness * rng.lognormal(0, 0.2)


def _espeak(
    language: Language, variants: str, orders: Sequence[Order], rng: np.random.Generator
) -> Iterator[Take | None]:
    speakers = [Espeak(f"{language.voice}+{variant}") for variant in variants.split()]
    for n, order in enumerate(orders):
        manner = Manner(int(165 / order.slowness), int(rng.integers(45, 99)), 50)
        names = "|".join(espeak_names(order.word, language))
        sound, starts = speakers[n % len(speakers)].say(names, manner)
        edges = [at for name, at in starts if name[:1] not in "_;"]
        if len(edges) != len(order.word.phones) or not sound.samples.any():
            yield None
            continue
        end = np.flatnonzero(np.abs(sound.samples) > 0.01 * np.abs(sound.samples).max())[-1]
        edges_s = np.array([*edges, end]) / sound.rate_hz
        # espeak-ng counts a closure, and a final liquid, as part of the sound before it.
        for i, phone in reversed(list(enumerate(order.word.phones))[1:]):
            least = 0.0 if phone in VOWELS else 0.06 * order.slowness
            closure = 0.04 * (phone in STOPS)
            wanted = min(edges_s[i] - closure, edges_s[i + 1] - least)
            edges_s[i] = max(wanted, (edges_s[i - 1] + edges_s[i]) / 2)
        yield Take(sound, np.maximum.accumulate(edges_s).tolist())


def _by_rule(
    language: Language, orders: Sequence[Order], rng: np.random.Generator
) -> Iterator[Take]:
    for order in orders:
        seconds = list(_durations(order, rng))
        for i, phone in enumerate(order.word.phones):
            seconds[i] *= 1.25 if phone in STOPS & VOICELESS else 1
            seconds[i] *= rng.uniform(0.8, 1.6) if phone in VOWELS else 1
        if order.word.phones[-1] not in VOWELS | STOPS:
            seconds[-1] *= rng.uniform(1, 2.8)
        tracks, edges_s = tracks_of(order.word, seconds, language, rng)
        yield Take(sound_of(tracks, order.pitch_hz, rng), (edges_s + STEP_S).tolist())


def _piper(
    name: str, draft: PhoneRecogniser, orders: Sequence[Order], rng: np.random.Generator
) -> Iterator[Take | None]:
    piper = Piper(name)
    for order in orders:
        ending = rng.choice(list("..!,"))
        sound = piper.say(order.word, slowness=order.slowness, rng=rng, ending=ending)
        yield _aligned(sound, order.word.phones, draft)


def _kokoro(
    number: int,
    folder: Path | None,
    draft: PhoneRecogniser,
    orders: Sequence[Order],
    rng: np.random.Generator,
) -> Iterator[Take | None]:
    kokoro = kokoro_voice(number, folder, rng)
    for order in orders:
        sound = trimmed(kokoro.say(order.word, ending=rng.choice(list("..!?"))), 0.004)
        yield _aligned(sound, order.word.phones, draft)


def _aligned(sound: Sound, phones: Sequence[str], draft: PhoneRecogniser) -> Take | None:
    """A neural voice's timings are too loose and it garbles some words, so a draft checks it."""
    padded = with_silence(sound)
    plain = mismatch(draft.transcribe(padded).pronunciation.phones, phones) <= 0.55
    return Take(sound, draft.align(padded, phones)) if plain else None


_PLAIN = "b d ɡ=g f v s m n l j"
_CZECH = {
    "en": f"{_PLAIN} z ʃ=s~ ʒ=z~ tʃ=c~ h i=i: ɛ=e: ɑ=a: u=u:",
    "fr": f"{_PLAIN} z ʃ=s~ ʒ=z~ ɲ=n~ p t k i=i: ɛ=e: a=a: u=u: ɔ=o:",
    "de": f"{_PLAIN} z ʃ=s~ ʒ=z~ tʃ=c~ ts=c x=ch h i=i: ɛ=e ɑ=a: u=u: ɔ=o",
}
_ITALIAN = {
    "en": f"{_PLAIN} ʃ=S tʃ=tS dʒ=dZ w i=i1 ɛ=E1 ɑ=a1 ɔ=O1 u=u1",
    "fr": f"{_PLAIN} z ʃ=S ɲ=J p t k w i=i1 e=e1 ɛ=E1 a=a1 ɔ=O1 o=o1 u=u1",
    "de": f"{_PLAIN} ʃ=S tʃ=tS ts i=i1 e=e1 ɛ=E1 ɑ=a1 ɔ=O1 o=o1 u=u1",
}
_FINNISH = {
    "en": "b d ɡ=g f m n l j h i æ=@ ɑ=a u",
    "fr": "b d ɡ=g f m n l j p t k i e a o u y ø=7",
    "de": "b d ɡ=g f m n l j h i e ɑ=a o u y ø=7",
}
_BORROWED = (
    ("czech_dita", WOMAN, _CZECH),
    ("czech_krb", 1.1, _CZECH),
    ("czech_machac", MAN, _CZECH),
    ("czech_ph", MAN, _CZECH),
    ("lp_diphone", WOMAN, _ITALIAN),
    ("pc_diphone", MAN, _ITALIAN),
    ("suo_fi_lj_diphone", WOMAN, _FINNISH),
    ("hy_fi_mv_diphone", MAN, _FINNISH),
)


def timed_voices() -> Iterator[Voice]:
    """Voices of other languages lend only the sounds that they share with the caregiver's."""
    english = frozenset(ENGLISH.phones)
    for name in ("kal_diphone", "ked_diphone"):
        yield Voice(name, ENGLISH, english, MAN, True, 900, partial(_festival, name, _ARPABET))
    for name, formants, words in (("slt", WOMAN, 600), ("rms", MAN, 500), ("awb", MAN, 250)):
        yield Voice(name, ENGLISH, english, formants, False, words, partial(_flite, name))
    for code, language in TRAINED.items():
        for name, formants, tables in _BORROWED:
            names = table(tables[code])
            speak = partial(_festival, name, names)
            yield Voice(name, language, frozenset(names), formants, True, 300, speak)
        for name, formants, variants in (
            ("espeak-men", MAN, "m1 m3 m7 klatt klatt2 klatt3"),
            ("espeak-women", 0.95, "f1 f2 f3 f5 Annie steph linda"),
        ):
            speak = partial(_espeak, language, variants)
            yield Voice(name, language, frozenset(language.inventory), formants, False, 250, speak)


def rule_voices() -> Iterator[Voice]:
    for code, language in TRAINED.items():
        speak, words = partial(_by_rule, language), 16000 if code == "en" else 4000
        yield Voice(
            "rules", language, frozenset(language.inventory), WOMAN, True, words, speak, True
        )


def neural_voices(draft: PhoneRecogniser, kokoro_voices: Path | None) -> Iterator[Voice]:
    """Kokoro's voices come from that folder, or else from the hub."""
    english = frozenset(ENGLISH.phones)
    for name, formants, words, phones in (
        ("en_US-ljspeech-medium", WOMAN, 800, english),
        ("en_US-john-medium", MAN, 600, english),
        ("en_GB-cori-high", WOMAN, 150, english - {"ɝ", "ɹ"}),
    ):
        yield Voice(name, ENGLISH, phones, formants, False, words, partial(_piper, name, draft))
    for number in range(_AMERICAN_KOKOROS):
        formants = WOMAN if english_name(number)[1] == "f" else MAN
        speak = partial(_kokoro, number, kokoro_voices, draft)
        yield Voice(f"kokoro-{number}", ENGLISH, english, formants, False, 70, speak)
