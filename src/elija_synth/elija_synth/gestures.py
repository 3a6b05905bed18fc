"""The extended body's gestural score: constrictions ride on a flow of vowels (Öhman, 1966).

Elija learns only the targets, their order and their durations. The coordination here is innate. The
rules and their figures are our own, and were tuned so that English words are understood. They name
no phoneme, but they do build in these facts of speech:

- Five classes of target: vowel, stop, fricative, nasal and lateral, each voiced or not.
- Three closers (lips, tip and back), each with its own speed, and a synergy of jaw and tongue.
  There are also synergies for a lateral, a bunched tongue as in /r/, and the blade as in "sh".
- Coarticulation: under a constriction or a breath, the tongue makes ready for the nearest vowel.
  Bunching spreads to a labial or velar beside it, and retracts the tip in a stop before it.
- Dark /l/: a lateral is velarised unless a vowel follows it at once.
- Aspiration: a voiceless stop opens up to 50 ms before the voice begins, and earliest at the
  start of an utterance. It does not after a voiceless fricative, as in "spin", or before another
  obstruent.
- A stop is released before the next obstruent closes, and at the end of an utterance.
- The glottis opens a little in a voiced fricative, and in a voiced stop that begins an utterance.
  Pitch is higher after a voiceless sound, and starts low at a voiced onset.
- The velum opens early before a nasal, and hurries beside an obstruent.
"""

from collections.abc import Sequence

import numpy as np

from elija_core.motor import MotorPattern
from elija_core.sound import Floats
from elija_synth.editions import Edition
from elija_synth.parameters import Parameter
from elija_synth.score import (
    MAEDA,
    RELEASE_BETA,
    Channel,
    Score,
    loudness_of,
    ramp,
    spread_of,
)

# What a gesture asks of Maeda's seven parameters, and how firmly (0 leaves one to the vowel):
# jaw, dorsum position, dorsum shape, apex, lip height, lip protrusion, larynx height.
_SYNERGIES = {
    "lips": ((0.1, 0.15, 0.0, -0.2, -0.15, 0.1, 0), (0.5, 0.2, 0.1, 0.2, 0.5, 0.2, 0)),
    "back": ((0.0, 0.0, 0.7, -0.4, 0.1, 0.0, 0), (0.5, 0.3, 0.7, 0.6, 0.3, 0.1, 0)),
    "tip": ((0.2, -0.25, -0.1, 0.1, 0.2, -0.1, 0), (0.8, 0.7, 0.7, 0.8, 0.6, 0.5, 0)),
    "lateral": ((-0.2, 0.6, -0.3, 0.5, 0.2, -0.2, 0), (0.8, 0.8, 0.8, 0.8, 0.5, 0.5, 0)),
    "dark": ((-0.4, 1.0, 0.4, -0.3, -0.25, 0.4, 0), (0.8, 0.9, 0.8, 0.8, 0.8, 0.8, 0)),
    "curl": ((0.0, 0.4, -0.3, 0.3, -0.15, 0.4, 0), (0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.8)),
    "blade": ((0.2, -0.4, 0.1, 0.0, 0.25, 0.4, 0), (0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0)),
}
_OWN_SHARE = 0.15
"""How much of its own tongue and lip shape a constricted or voiceless target keeps."""

_GROOVE_CM2 = 0.12
_LATERAL_CM2 = 0.4


class Activations:
    """How far each target (rows, parameters) activates each gesture, from 0 to 1, as (rows,).

    Each is a `ramp` of one parameter. The target's class follows from those that pass 0.5.
    """

    def __init__(self, targets: Floats) -> None:
        extras = ramp(targets[:, Parameter.TIP :], 0.25, 0.45)
        self.tip, self.back, self.curl, self.groove, self.lateral = extras.T
        self.lips = ramp(targets[:, Parameter.LIP_HEIGHT], -0.5, -0.65)
        self.nasal = ramp(targets[:, Parameter.NASALITY], 0.2, 0.45)
        self.spread = spread_of(targets)
        self.closer = np.maximum(self.lips, np.maximum(self.tip, self.back))
        self.sides = self.tip * self.lateral * (1 - self.groove)

        self.voiceless = self.spread > 0.5
        self.constricted = self.closer > 0.5
        self.obstructed = self.constricted & (self.nasal < 0.5) & (self.sides < 0.5)
        self.fricative = self.obstructed & (self.groove > 0.5)
        self.stop = self.obstructed & ~self.fricative


def gestural_score(patterns: Sequence[MotorPattern], edition: Edition) -> Score:
    """When each channel of the body sets off, towards what goal and how stiffly, for each pattern.

    The idea of a gestural score is Browman and Goldstein's (1992). `Score` has the dynamics.
    """
    score = Score(patterns)
    activations = Activations(score.targets)
    _move_body(score, activations)
    _move_closers(score, activations)
    _move_larynx(score, activations, edition)
    _move_velum(score, activations)
    return score


def _move_body(score: Score, g: Activations) -> None:
    """Under a constriction or a breath, the tongue and lips make ready for the nearest vowel."""
    own = score.targets[:, MAEDA]
    vowels = _pull(own, "curl", g.curl * (1 - g.closer))
    vowel = score.nearest(~g.constricted & ~g.voiceless)
    yielding = (1 - _OWN_SHARE) * np.maximum(g.closer, g.spread)
    body = vowels + yielding[:, None] * (vowels[vowel] - vowels)
    body = _pull(body, "lips", g.lips)
    body = _pull(body, "back", g.back)
    body = _pull(body, "tip", g.tip * (1 - g.sides) * (1 - 0.4 * g.lateral))
    body = _pull(body, "lateral", g.sides)
    # A lateral with no vowel straight after it is dark.
    body = _pull(body, "dark", g.sides * (vowel != score.row + 1))
    body = _pull(body, "blade", g.tip * g.curl)
    # The tongue stays with a closure until its release, and then glides to the vowel.
    lead = np.where(score.before(g.constricted), 15 + score.before(_early_release(score, g)), 35)
    gliding = ~g.constricted & ~score.before(g.constricted)
    betas = score.betas * np.where(gliding, 0.7, 1.1)
    lead = np.where(gliding, 50, lead)
    score.move(MAEDA, body, betas, np.where(g.constricted, 60, lead))

    carried = g.curl[vowel] * np.maximum(g.lips, g.back) * (np.abs(vowel - score.row) == 1)
    curl = np.maximum(g.curl * (1 - g.closer + 0.5 * g.tip), carried)
    score.move(Channel.CURL, curl, betas, np.where(g.constricted, 45, lead))


def _pull(body: Floats, synergy: str, strength: Floats) -> Floats:
    """body + strength * firmness * (goal - body), for body (rows, 7) and strength (rows,)."""
    goal, firmness = np.array(_SYNERGIES[synergy], np.float32)
    pulled: Floats = body + strength[:, None] * firmness * (goal - body)
    return pulled


def _early_release(score: Score, g: Activations) -> Floats:
    """A voiceless stop opens this many ms before the voice is due, unless friction led into it."""
    aspirated = g.stop & g.voiceless & ~score.before(g.fricative & g.voiceless)
    aspirated &= ~score.after(g.obstructed)
    share = np.where(score.is_first, 0.55, 0.35)
    early: Floats = np.minimum(share * score.duration_ms, 50) * aspirated
    return early


def _move_closers(score: Score, g: Activations) -> None:
    was_stop, was_voiceless = score.before(g.stop), score.before(g.voiceless)
    opens_at_end = score.is_tail & g.stop
    early = score.before(_early_release(score, g))
    # Each closer, with its stiffness as it leaves a voiced closure and a voiceless one.
    for channel, goal, voiced_beta, voiceless_beta in (
        (Channel.LIPS, g.lips, RELEASE_BETA, 120),
        (Channel.TIP, g.tip, 110, 60),
        (Channel.BACK, g.back, 50, 45),
    ):
        goal = np.where(opens_at_end, 0, goal)
        closing = goal > score.before(goal)
        release_beta = np.where(was_voiceless & was_stop, voiceless_beta, voiced_beta)
        release_beta = np.where(score.before(g.fricative), 70, release_beta)
        beta = np.where(closing, np.where(score.before(g.constricted), 85, 62), release_beta)
        # One stop is heard to open before the next closer arrives.
        arrival = np.select([was_stop & g.obstructed, score.before(g.constricted)], [25, 42], 55)
        lead = np.where(closing, arrival, 650 / release_beta + np.where(opens_at_end, 15, early))
        score.move(channel, goal, beta, lead)

    gap = _GROOVE_CM2 * g.groove
    retraction = np.maximum(g.curl, 0.8 * g.stop * score.after(g.curl))
    for channel, closer, goal in (
        (Channel.LIP_GAP, g.lips, gap),
        (Channel.BACK_GAP, g.back, gap),
        (Channel.TIP_GAP, g.tip, gap + _LATERAL_CM2 * g.lateral * (1 - g.groove)),
        (Channel.LATERAL, g.tip, g.lateral * (1 - g.groove)),
        (Channel.TIP_RETRACTION, g.tip, retraction - (1 - retraction) * g.lateral * g.groove),
        (Channel.SIBILANCE, g.tip, (0.5 + 0.5 * g.groove) * (1 - 0.86 * g.lateral)),
    ):
        # A closer takes its form on the way in, and keeps it on the way out.
        lead = np.where(score.before(closer) > 0.5, 12, 55)
        score.move(channel, goal, 200 * (closer > 0), lead)


def _move_larynx(score: Score, g: Activations, edition: Edition) -> None:
    spread = np.maximum(g.spread, edition.fricative_spread * g.fricative)
    spread = np.maximum(spread, edition.first_stop_spread * (score.is_first & g.stop))
    spread = np.where(score.is_tail & g.stop, np.maximum(spread, 0.3), spread)
    opening = spread > score.before(spread)
    aspirated = score.before(_early_release(score, g)) > 0
    lead = np.where(opening, 22, np.where(aspirated, 10, 28))
    score.move(Channel.SPREAD, spread, 90, lead)
    # An open jaw lets out more sound, and the voice eases off to match.
    easing = 1 + 0.35 * np.minimum(score.positions[:, 0], 0)
    loudness = loudness_of(score.targets, edition) * easing
    score.move(Channel.LOUDNESS, loudness, score.betas, 30)
    # Spreading stiffens the folds, so the voice comes back on a higher pitch.
    pitch = score.targets[:, Parameter.PITCH] + 0.25 * g.spread
    score.move(Channel.PITCH, pitch, 0.5 * score.betas, 30)
    # Pressure waits behind folds that are together, and builds slowly when they let it out.
    attack = np.select([~score.is_first | g.constricted, g.voiceless], [130, 45], 450)
    fading = np.where(g.obstructed, 60, 40)
    lead = np.where(g.stop, -15, np.where(g.fricative, 10, 45))
    score.move(Channel.BREATH, ~score.is_tail, np.where(score.is_tail, fading, attack), lead)


def _move_velum(score: Score, g: Activations) -> None:
    """The velum is slow and sets off early, except where an obstruent needs the nose shut."""
    opening = g.nasal > score.before(g.nasal)
    hurried = np.where(opening, score.before(g.obstructed), g.obstructed)
    lead = np.where(opening, np.where(hurried, 10, 35), np.where(hurried, 40, 5))
    score.move(Channel.VELUM, 0.9 * g.nasal, np.where(hurried, 130, 50), lead)
