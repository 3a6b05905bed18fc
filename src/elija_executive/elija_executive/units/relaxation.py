"""Economy of effort: letting go of each articulator that a posture's sound and feel don't need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from elija_core.memory import Action
from elija_core.motor import MotorPattern, Role
from elija_core.reward import Attention, Impression
from elija_core.sound import Floats
from elija_executive.agent import Agent
from elija_executive.units.syllables import postures_of

_TRIAL_S = 0.06
_SENSED = [Impression.LOUDNESS, Impression.BRIGHTNESS, Impression.CONTACT, Impression.PLACE]
_TOLERANCES, _TOLERANCES_IF_SHUT = (0.08, 0.1, 0.1, 0.05), (1, 1, 0.1, 0.05)
_SHUT, _TOUCHED = 0.9, 0.3
_PASSES = 2


def plainest(actions: Sequence[Action], agent: Agent) -> list[Action]:
    """One relaxed action of each kind, in order of how few articulators it moves.

    Each articulator in turn is put to rest, if the loudness, brightness, contact and place that
    Elija senses all stay near those of the first posture. Of a closure, only the feel counts. A
    kind is a shape, with the parameters that are left off rest. Its action is the one that moves
    them furthest, since that is least upset by a perturbation. Two constrictions at once are left
    out, as is a closure that leaks unless it is voiced and oral. The method is our own, and the
    idea Lindblom's (1983).
    """
    if not actions:
        return []
    rest, postures = agent.space.rest, postures_of(actions)
    first = _sensed(postures, agent)
    shut = first[:, _SENSED.index(Impression.CONTACT)] > _SHUT
    tolerances = np.where(shut[:, None], _TOLERANCES_IF_SHUT, _TOLERANCES)
    articulators = agent.space.having(Role.ARTICULATOR)
    for articulator in articulators * _PASSES:
        trials = postures.copy()
        trials[:, articulator] = rest[articulator]
        same = (np.abs(_sensed(trials, agent) - first) <= tolerances).all(axis=1)
        postures[same] = trials[same]
    single = [_is_one_contact(each.touch) for each in agent.synth.render(_trials(postures), True)]
    kinds: dict[tuple[str, tuple[int, ...]], Action] = {}
    for at in np.argsort(np.abs(postures - rest).sum(axis=1), kind="stable"):
        action, moved = actions[at], tuple(np.flatnonzero(postures[at] != rest).tolist())
        leaks = action.shape != "F" and not shut[at]
        if not single[at] or (leaks and not set(moved) <= set(articulators)):
            continue
        pattern = replace(action.pattern, targets=postures[at, None])
        kinds[action.shape, moved] = replace(action, pattern=pattern)
    return [kinds[kind] for kind in sorted(kinds, key=lambda kind: (len(kind[1]), kind))]


def _is_one_contact(touch: Floats) -> bool:
    """Whether the touch (frames, places) is at no more than two places, which are neighbours."""
    touched = np.flatnonzero(touch.mean(axis=0) > _TOUCHED)
    return len(touched) < 2 or np.ptp(touched) == 1


def _trials(postures: Floats) -> list[MotorPattern]:
    return [MotorPattern.of(posture, _TRIAL_S) for posture in postures]


def _sensed(postures: Floats, agent: Agent) -> Floats:
    return agent.reward.score(_trials(postures), Attention()).impressions[:, _SENSED]
