"""A finished run's figures beside those that the papers report."""
# ruff: noqa: RUF001

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from elija_caregiver.phones import FRICATIVES, VOWELS
from elija_caregiver.recogniser import Transcription, transcribe
from elija_core.lesson import TurnKind
from elija_core.memory import Action, Change
from elija_core.motor import Synthesiser

_TENSE = ("i", "ɑ", "u", "ɝ", "ɔ")
"""The English vowels that the first paper listened for."""
_DIPHTHONGS = ("eɪ", "oʊ", "aɪ", "aʊ", "ɔɪ")


def figures(record: Change, synth: Synthesiser) -> Iterator[dict[str, object]]:
    """Phones are model-labelled: they are what the simulated English caregiver's ear hears."""
    notes = {note.key: json.loads(note.text) for note in record.notes}
    needed = ["step vowels", "step fifty_vowels", "step first_babble", "step babble", "step words"]
    if missing := [key for key in needed if key not in notes]:
        raise ValueError(f"this is not a finished run of the paper preset: it has no {missing[0]}")
    vowels, _, first, second, _ = (notes[key] for key in needed)
    actions = {action.id: action for action in record.actions}
    babbled = [actions[turn.action] for turn in record.turns if turn.kind == TurnKind.BABBLE]
    recombined = babbled[first["said"] :]

    def heard(chosen: Iterable[Action]) -> list[tuple[str, ...]]:
        utterances = synth.render([action.pattern for action in chosen])
        return [_phones(transcribe(utterance.sound)) for utterance in utterances]

    def onsets(shape: str) -> list[str]:
        """For each first posture, the commonest way in which its syllables begin."""
        syllables = [action for action in recombined if action.shape == shape]
        starts: dict[int, Counter[str]] = {action.parts[0]: Counter() for action in syllables}
        for action, phones in zip(syllables, heard(syllables), strict=True):
            starts[action.parts[0]]["".join(phones[:1])] += 1
        return [counts.most_common(1)[0][0] for counts in starts.values()]

    def among(sounds: list[tuple[str, ...]], wanted: Collection[str]) -> list[str]:
        return [phones[0] for phones in sounds if len(phones) == 1 and phones[0] in wanted]

    fifty = heard(actions[own] for own in notes["alone"]["kept"] if actions[own].shape == "V")
    fifteen, glides = (heard(a for a in recombined if a.shape == shape) for shape in ("V", "VV"))
    tense, lax = among(fifty, _TENSE), among(fifty, VOWELS - {*_TENSE})
    tense_left = among(fifteen, _TENSE)
    plosives, fricatives = onsets("CV"), onsets("FV")
    consonants = [phone for phone in plosives if phone and phone not in VOWELS]
    friction = [phone for phone in fricatives if phone in FRICATIVES]
    minutes = notes["seconds"].get("discovery", 0) / 60
    accepted = sum(word.accepted for word in record.words)
    for figure, theirs, ours in (
        ("vowels kept", "800 of 2000", _of(vowels["kept"], vowels["found"])),
        ("English tense vowels (model-labelled)", "22 of 50", _of(len(tense), len(fifty))),
        ("  which", "u 7, ɝ 6, ɑ 5, i 4", _tally(tense)),
        ("other vowel qualities (model-labelled)", "26 of 50", _of(len(lax), len(fifty))),
        ("first syllables answered", "890 of 1000", _of(first["answered"], first["said"])),
        ("tense vowels left (model-labelled)", "5 of 15", _of(len(tense_left), len(fifteen))),
        ("English consonants (model-labelled)", "15 of 40", _of(len(consonants), len(plosives))),
        ("  which", "w, j, p-b, t-d, ɡ", _tally(consonants)),
        ("English fricatives (model-labelled)", "7 of 10", _of(len(friction), len(fricatives))),
        ("  which", "f 6, θ 1", _tally(friction)),
        ("diphthongs (model-labelled)", "4 kinds", _tally(among(glides, _DIPHTHONGS))),
        ("recombinations answered", "915 of 1535", _of(second["answered"], second["said"])),
        ("object names accepted", "14 of 35", _of(accepted, len(record.words))),
        ("the caregiver's hours", "about 8", f"{sum(t.seconds for t in record.turns) / 3600:.1f}"),
        ("minutes of discovery", "about 3000", f"{minutes:.1f}" if minutes else "borrowed"),
    ):
        yield {"figure": figure, "papers": theirs, "ours": ours}


def _phones(heard: Transcription) -> tuple[str, ...]:
    return heard.pronunciation.phones if heard.is_speechlike else ()


def _of(part: int, whole: int) -> str:
    return f"{part} of {whole}"


def _tally(phones: Iterable[str]) -> str:
    return ", ".join(f"{phone} {count}" for phone, count in Counter(phones).most_common()) or "none"
