"""What each term of the reward does: the same random starts, with it and without it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from elija_core.motor import MotorPattern, Role
from elija_core.reward import Attention, Impression, Scores
from elija_core.sound import Floats
from elija_evaluation.replication.solitude import Preset, discovery, resized, solitude
from elija_executive.search.choosing import measure
from elija_reward.senses import RANGE_DB

_ROUNDS = 8
_VOICED = -0.1


@dataclass(frozen=True)
class Finds:
    """One row a posture."""

    targets: Floats
    voicing: Floats
    touch: Floats
    scores: Scores


@dataclass(frozen=True)
class Claim:
    """Without ``terms`` in ``step`` of the paper preset, a mean should rise, or else fall."""

    step: str
    terms: str
    """One, or several with spaces between."""
    what: str
    values: Callable[[Finds], Floats]
    """One for each find, or NaN where the measure doesn't apply."""
    rises: bool
    iterations: int = 3
    beside: str = ""
    """If given, the only other term."""


def _of(name: str) -> Callable[[Finds], Floats]:
    return lambda finds: measure(finds.scores, name)


def _ratio_db(finds: Finds) -> Floats:
    return RANGE_DB * measure(finds.scores, "tilt")


def _closed(finds: Finds) -> Floats:
    return np.asarray(finds.touch.max(axis=1) > 0.99, np.float32)


def _voicing(finds: Finds) -> Floats:
    """A whisper has no voice to turn up, and a shut tract none to hear, so both are left out."""
    return np.where((finds.voicing > _VOICED) & (_closed(finds) == 0), finds.voicing, np.nan)


def _gaps(points: Floats) -> Floats:
    return np.asarray(KDTree(points).query(points, 2)[0][:, 1], np.float32)


def _sound_gaps(finds: Finds) -> Floats:
    return _gaps(finds.scores.impressions[:, Impression.TIMBRE_1 :])


CLAIMS = (
    Claim("vowels", "power", "loudness", _of("loudness"), False),
    Claim("vowels", "low_balance high_balance", "LF/HF in dB", _ratio_db, False),
    Claim("vowels", "low_balance", "LF/HF in dB", _ratio_db, False),
    Claim("fricatives", "high_balance", "LF/HF in dB", _ratio_db, True),
    Claim("plosives", "touch", "share closed", _closed, False),
    Claim("vowels", "touch", "touch, which it avoids", _of("touch"), True),
    Claim("vowels", "motor_diversity", "to the nearest posture", lambda f: _gaps(f.targets), False),
    Claim("plosives", "tactile_diversity", "to the nearest touch", lambda f: _gaps(f.touch), False),
    Claim("vowels", "sensory_diversity", "to the nearest timbre", _sound_gaps, False),
    Claim("vowels", "sensitivity", "sensitivity", _of("sensitivity"), True),
    Claim("vowels", "articulator_effort", "travel", _of("articulator_effort"), True),
    Claim("vowels", "voicing_effort", "voicing (at most 1)", _voicing, True),
    Claim(
        "vowels", "voicing_effort", "the same, power alone, 20 steps", _voicing, True, 20, "power"
    ),
)


def ablations(
    preset: Preset, starts: int, seed: int, claims: Sequence[Claim] = CLAIMS
) -> Iterator[dict[str, object]]:
    """A row for each claim, which holds if the change is over twice its standard error.

    A consonant is searched for with no vowel after it.
    """

    @cache
    def finds(name: str, terms: frozenset[str], iterations: int) -> Finds:
        step = resized(discovery(preset)[name], _ROUNDS, -(-starts // _ROUNDS))
        step["options"]["iterations"] = iterations
        attention = {term: step["attention"][term] for term in terms}
        with solitude(preset, seed) as elija:
            elija.play({name: step | {"attention": attention, "before": None}})
            patterns = [MotorPattern.of(each.pattern.targets, 0.1) for each in elija.postures()]
            targets = MotorPattern.join(patterns).targets
            return Finds(
                targets,
                targets[:, elija.synth.motor_space().having(Role.VOICING)[0]],
                np.array([utterance.touch[5] for utterance in elija.synth.render(patterns)]),
                elija.reward.score(patterns, Attention(sensitivity=1)),
            )

    for claim in claims:
        removed = frozenset(claim.terms.split())
        others = frozenset(claim.beside.split() or discovery(preset)[claim.step]["attention"])
        both = others | removed, others - removed
        pairs = np.array([claim.values(finds(claim.step, each, claim.iterations)) for each in both])
        whole, lacking = pairs[:, ~np.isnan(pairs).any(axis=0)].astype(float)
        change = (lacking - whole) * (1 if claim.rises else -1)
        error = float(change.std() / np.sqrt(max(len(change) - 1, 1)))
        yield {
            "removed": claim.terms,
            "search for": claim.step,
            "mean of": claim.what,
            "with": round(float(whole.mean()), 3),
            "without": round(float(lacking.mean()), 3),
            "standard error": round(error, 3),
            "should": "rise" if claim.rises else "fall",
            "does": bool(change.mean() > 2 * error),
        }
