"""Where words are lost on the way from discovery to the judge. The phones are model-labelled."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import groupby

from elija_caregiver.languages import Language, table
from elija_caregiver.mouth import Mouth
from elija_caregiver.phones import VOWELS, mismatch
from elija_caregiver.recogniser import transcribe
from elija_core.lesson import TurnKind, object_id_of
from elija_core.memory import Action, Change
from elija_core.motor import Synthesiser
from elija_core.sound import Sound

Phones = tuple[str, ...]

_BABBLES = 60
"""A unit is labelled from at least this many of its last babbles before the first word."""
_SAME = 0.11
"""A mismatch that allows one neighbouring phone in a word of four, or a near vowel in three."""
_STEADY = table("eɪ=e.ɪ oʊ=o.ʊ aɪ=a.ɪ aʊ=a.ʊ ɔɪ=ɔ.ɪ tʃ=t.ʃ dʒ=d.ʒ ts=t.s pf=p.f j=i w=u ɹ=ɝ")  # noqa: RUF001


class Link(Enum):
    """The first that failed, for a word that the judge missed."""

    UNITS = "no unit draws one of its phones from her"
    PARSE = "the units exist, but others were chosen"
    JOIN = "the units are right, but she doesn't hear the word in them"
    EAR = "she hears the word, and the judge doesn't"


def steady(phones: Iterable[str]) -> Phones:
    """As a row of postures would spell them: diphthongs and affricates in halves, no repeats."""
    halves = (half for phone in phones for half in _STEADY.get(phone, phone).split("."))
    return tuple(phone for phone, _ in groupby(halves))


def unit_labels(
    record: Change, synth: Synthesiser, hear: Callable[[Sound], Phones]
) -> dict[int, Counter[str]]:
    """What she hears in each unit, from the babbles in which she hears one phone for each."""
    actions = {action.id: action for action in record.actions}
    first_word = min((word.turn for word in record.words), default=len(record.turns))
    babbles, uses = [], Counter[int]()
    for turn in reversed(record.turns[:first_word]):
        parts = actions[turn.action].parts if turn.kind == TurnKind.BABBLE else ()
        if any(actions[unit].kept and uses[unit] < _BABBLES for unit in parts):
            babbles.append(actions[turn.action])
            uses.update(parts)
    labels: dict[int, Counter[str]] = defaultdict(Counter)
    for babble, phones in zip(babbles, _heard(babbles, synth, hear), strict=True):
        if len(phones) == len(babble.parts):
            for unit, phone in zip(babble.parts, phones, strict=True):
                labels[unit][phone] += 1
    return {unit: seen for unit, seen in labels.items() if actions[unit].kept}


def losses(
    record: Change,
    synth: Synthesiser,
    missed: Sequence[str],
    language: Language,
    ear: str,
    ipa: Mapping[str, str] | None = None,
) -> Iterator[dict[str, object]]:
    """A row for each link, with the entries among ``missed`` that were lost there.

    ``ipa`` has the pronunciations that the word list gave.
    """

    def hear(sound: Sound) -> Phones:
        return transcribe(sound, language, ear).pronunciation.phones

    usual = {u: seen.most_common(1)[0][0] for u, seen in unit_labels(record, synth, hear).items()}
    actions = {action.id: action for action in record.actions}
    final = {word.object_id: word.action for word in record.words}
    said = [actions[final[object_id_of(entry)]] for entry in missed]
    wanted = [word.phones for word in Mouth(language, language.voice).pronounce(missed, ipa)]
    links = [
        weakest_link(phones, [usual[u] for u in action.parts if u in usual], heard, usual.values())
        for phones, action, heard in zip(wanted, said, _heard(said, synth, hear), strict=True)
    ]
    for link in Link:
        lost = [entry for entry, at in zip(missed, links, strict=True) if at == link]
        yield {"lost because": link.value, "words": len(lost), "such as": ", ".join(lost[:4])}


def weakest_link(wanted: Phones, units: Sequence[str], heard: Phones, known: Iterable[str]) -> Link:
    """``units`` has the labels of those in Elija's try, and ``known`` of all that it has."""
    if _alike(heard, wanted):
        return Link.EAR
    if _alike(units, wanted):
        return Link.JOIN
    # A diphthong needs no unit of its own, nor exact ones for its ends.
    needed = steady(p for p in wanted if p not in VOWELS or p not in _STEADY)
    return Link.PARSE if set(needed) <= set(steady(known)) else Link.UNITS


def _alike(phones: Sequence[str], wanted: Phones) -> bool:
    return mismatch(steady(phones), steady(wanted)) <= _SAME


def _heard(
    actions: Sequence[Action], synth: Synthesiser, hear: Callable[[Sound], Phones]
) -> list[Phones]:
    return [hear(each.sound) for each in synth.render([action.pattern for action in actions])]
