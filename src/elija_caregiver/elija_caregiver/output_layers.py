"""A network's output layer for any language, from those that were trained on en, fr and de."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from elija_caregiver.languages import TRAINED, Language
from elija_caregiver.phones import halves, nearest
from elija_core.sound import Floats

SILENCE = 0
TRAINED_PHONES = tuple(dict.fromkeys(p for each in TRAINED.values() for p in each.inventory))


def label(phone: int, half: int) -> int:
    """The output for the first (0) or second (1) half of the inventory's phone of that index."""
    return 1 + 2 * phone + half


def output_layer(language: Language, layers: Mapping[str, Floats]) -> Floats:
    """The matrix (inputs + 1, labels) for a language. ``layers`` has the trained ones, by code.

    A language with the phones of a trained one gets that one's columns. For any other, the column
    of half h of phone p is the mean of W_l[:, (q, h)], over the phones q that p is heard as and the
    trained languages l that have them. The layers were trained as one part for each IPA symbol plus
    a small part for each language, so their logits are on one scale.
    """
    twins = [code for code, each in TRAINED.items() if {*each.inventory} == {*language.inventory}]
    codes = twins if twins and not language.heard_as else TRAINED
    trained = {code: layers[code].astype(np.float32) for code in codes}
    columns = [np.mean([layer[:, SILENCE] for layer in trained.values()], axis=0)]
    for phone in language.inventory:
        for half in (0, 1):
            sources = [
                layer[:, label(TRAINED[code].inventory.index(source), half)]
                for source in _heard_as(language, phone, half)
                for code, layer in trained.items()
                if source in TRAINED[code].inventory
            ]
            columns.append(np.mean(sources, axis=0))
    return np.stack(columns, axis=1)


def _heard_as(language: Language, phone: str, half: int) -> tuple[str, ...]:
    """Unless the file says, the nearest trained phone. Each half of a new diphthong has its own."""
    if sources := language.heard_as.get(phone):
        for unknown in (source for source in sources if source not in TRAINED_PHONES):
            raise ValueError(f"heard_as: {unknown!r} is not a phone of {', '.join(TRAINED)}")
        return sources
    return (phone if phone in TRAINED_PHONES else nearest(halves(phone)[half], TRAINED_PHONES),)
