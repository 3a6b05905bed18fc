"""The report's vowel chart: what Elija found alone, beside what a caregiver made of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from elija.infant import Infant
from elija.report.charts import BOTTOM, LEFT, RIGHT, TOP, Axis
from elija_core.memory import Action
from elija_core.motor import MotorPattern
from elija_core.sound import Floats, Sound

_MOST_OF_A_KIND = 150
_SECONDS = 0.2


@dataclass(frozen=True)
class DrawnVowel:
    f1_hz: float
    f2_hz: float
    in_words: bool
    sound: Sound


@dataclass(frozen=True)
class Vowels:
    """How many there are of one kind, and those that are drawn: the ones in words are last."""

    count: int
    drawn: list[DrawnVowel]


@dataclass(frozen=True)
class VowelChart:
    discovered: Vowels
    """Found before a caregiver had any part."""
    shaped: Vowels
    """The units that a caregiver's answers chose and moved."""
    x: Axis
    y: Axis


def vowel_chart(infant: Infant) -> VowelChart | None:
    """None if there is no vowel to draw, or the synthesiser gives no formants."""
    if not (formants_hz := getattr(infant.synth, "formants_hz", None)):
        return None
    actions, units = infant.record.actions, {unit.action for unit in infant.record.units}
    said = {word.action for word in infant.record.words}
    used = {part for action in actions if action.id in said for part in action.parts or [action.id]}
    found = [a for a in actions if a.shape == "V" and (a.kept or a.id in used)]
    discovered, shaped = (
        _vowels(infant, [a for a in found if (a.id in units) == is_unit], used, formants_hz)
        for is_unit in (False, True)
    )
    if not (drawn := discovered.drawn + shaped.drawn):
        return None
    # As phoneticians draw it: front vowels on the left, and close ones at the top.
    x = Axis.around("front ← F2 (Hz) → back", [vowel.f2_hz for vowel in drawn], RIGHT, LEFT)
    y = Axis.around("open ← F1 (Hz) → close", [vowel.f1_hz for vowel in drawn], TOP, BOTTOM)
    return VowelChart(discovered, shaped, x, y)


def _vowels(
    infant: Infant,
    actions: Sequence[Action],
    used: set[int],
    formants_hz: Callable[[Floats], Sequence[float]],
) -> Vowels:
    chosen = sorted(actions, key=lambda action: action.id in used)[-_MOST_OF_A_KIND:]
    postures = [action.pattern.targets[0] for action in chosen]
    sounds = infant.perform([MotorPattern.of(posture, _SECONDS) for posture in postures])
    drawn = [
        DrawnVowel(hz[0], hz[1], action.id in used, sound)
        for action, hz, sound in zip(chosen, map(formants_hz, postures), sounds, strict=True)
        if len(hz) > 1
    ]
    return Vowels(len(actions), drawn)
