"""How a lifelike caregiver differs from the plain one. docs/caregiver.md has the table.

This is a yardstick: change it, and no earlier figure can be compared with a later one. Only the
response rate is from data (Howard and Messum, 2014).
"""

from __future__ import annotations

from dataclasses import replace

from elija_caregiver.air import Acoustics
from elija_caregiver.languages import Language
from elija_caregiver.mouth import syllables
from elija_caregiver.phones import Pronunciation

RESPONSE_RATE = 0.78
REMARK_RATE = 0.1
SLIP_RATE = 0.05
"""For each phone."""
SHORTENING_RATE = 0.5
REVERSAL_RATE = 0.05
PACE, SEMITONES = (0.8, 1.2), (-2.0, 2.0)
ROOM = Acoustics(
    reaction_s=(0.3, 1.5),
    speech_db=(-29.0, -17.0),
    reverberant_db=(-6.0, -6.0),
    reverberation_s=0.4,
    tail_s=0.4,
    noise_db=-48.0,
)


def last_two_syllables(word: Pronunciation, language: Language) -> Pronunciation:
    """What is said back of a long babble. If they had no stress, the first of them takes it."""
    kept = sum(len(syllable.phones) for syllable in syllables(word, language)[-2:])
    start = len(word.phones) - kept
    stressed = {at - start for at in word.stressed if at >= start}
    return replace(Pronunciation.stressing(word.phones[start:], stressed), rising=word.rising)
