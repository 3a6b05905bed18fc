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
    """Without ``term`` in ``step`` of the paper preset, ``figure`` should rise, or else fall."""

    step: str
    term: str
    what: str
    figure: Callable[[Finds], float]
    rises: bool
    iterations: int = 3


def _mean(name: str) -> Callable[[Finds], float]:
    return lambda finds: float(measure(finds.scores, name).mean())


def _closed(finds: Finds) -> float:
    return float((finds.touch.max(axis=1) > 0.99).mean())


def _voicing(finds: Finds) -> float:
    """A whisper has no voice to turn up, so it is left out."""
    voiced = finds.voicing[finds.voicing > _VOICED]
    return float(np.median(voiced)) if len(voiced) else -1.0


def _gap(points: Floats) -> float:
    return float(KDTree(points).query(points, 2)[0][:, 1].mean())


def _sound_gap(finds: Finds) -> float:
    return _gap(finds.scores.impressions[:, Impression.TIMBRE_1 :])


CLAIMS = (
    Claim("vowels", "power", "loudness", _mean("loudness"), False),
    Claim("vowels", "low_balance", "LF/HF balance", _mean("low_balance"), False),
    Claim("fricatives", "high_balance", "HF/LF balance", _mean("high_balance"), False),
    Claim("plosives", "touch", "share closed", _closed, False),
    Claim("vowels", "touch", "touch, which it avoids", _mean("touch"), True),
    Claim("vowels", "motor_diversity", "to the nearest posture", lambda f: _gap(f.targets), False),
    Claim("plosives", "tactile_diversity", "to the nearest touch", lambda f: _gap(f.touch), False),
    Claim("vowels", "sensory_diversity", "to the nearest timbre", _sound_gap, False),
    Claim("vowels", "sensitivity", "sensitivity", _mean("sensitivity"), True),
    Claim("vowels", "articulator_effort", "travel", _mean("articulator_effort"), True),
    Claim("vowels", "voicing_effort", "median voicing (most is 1)", _voicing, True),
    Claim("vowels", "voicing_effort", "the same, after 20 iterations", _voicing, True, 20),
)


def ablations(
    preset: Preset, starts: int, seed: int, claims: Sequence[Claim] = CLAIMS
) -> Iterator[dict[str, object]]:
    """A row for each claim. A consonant is searched for with no vowel after it."""

    @cache
    def finds(name: str, without: str | None, iterations: int) -> Finds:
        step = resized(discovery(preset)[name], _ROUNDS, -(-starts // _ROUNDS))
        step["options"]["iterations"] = iterations
        attention = {term: w for term, w in step["attention"].items() if term != without}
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
        whole, lacking = (
            claim.figure(finds(claim.step, term, claim.iterations)) for term in (None, claim.term)
        )
        yield {
            "term removed": claim.term,
            "search for": claim.step,
            "measure": claim.what,
            "with": round(whole, 3),
            "without": round(lacking, 3),
            "should": "rise" if claim.rises else "fall",
            "does": lacking > whole if claim.rises else lacking < whole,
        }
