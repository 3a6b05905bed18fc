"""The contract of a `Synthesiser`."""

from dataclasses import replace
from functools import partial

import numpy as np

from elija_core.motor import BODY_RATE_HZ, MotorPattern, Role
from elija_evaluation.contracts.peers import (
    Peers,
    expect,
    expect_array,
    expect_count,
    expect_refusal,
    expect_within,
    same,
)


def describes_itself(peers: Peers) -> None:
    """describes its motor space, the same each time"""
    space = peers.synth.motor_space()
    count = len(space.names)
    expect(space.identity, "its identity is empty")
    expect(len(set(space.names)) == count, "two parameters have one name")
    expect_count(space.roles, count, "roles")
    expect(space.having(Role.ARTICULATOR), "no parameter is an articulator")
    expect_array(space.rest, (count,), "rest")
    expect_within(space.rest, -1, 1, "rest")
    expect_array(space.effort, (count,), "effort")
    expect_within(space.effort, 0, np.inf, "effort")
    expect(same(space, peers.synth.motor_space()), "a second call gave another")


def renders(peers: Peers) -> None:
    """gives sound, touch and trajectory for the whole of each pattern"""
    patterns = peers.patterns()
    utterances = peers.synth.render(patterns)
    expect_count(utterances, len(patterns), "utterances")
    for pattern, utterance in zip(patterns, utterances, strict=True):
        sound, frames = utterance.sound, len(utterance.trajectory)
        expect_array(sound.samples, (None,), "the sound")
        expect_within(sound.samples, -1, 1, "the sound")
        expect(sound.rate_hz == utterances[0].sound.rate_hz, "the sample rate varies")
        for seconds in (sound.seconds, frames / BODY_RATE_HZ):
            fits = -0.011 < seconds - pattern.seconds < 0.5
            expect(fits, f"a pattern of {pattern.seconds:.2f} s lasted {seconds:.2f} s")
        expect_array(utterance.trajectory, (None, pattern.targets.shape[1]), "the trajectory")
        expect_within(utterance.trajectory, -1, 1, "the trajectory")
        expect_array(utterance.touch, (frames, utterances[0].touch.shape[-1]), "touch")
        expect_within(utterance.touch, 0, 1, "touch")
    expect_count(peers.synth.render([]), 0, "utterances for no patterns")


def sounds(peers: Peers) -> None:
    """is audible at rest, and sounds different when it moves"""
    rest, moved = (each.sound for each in peers.synth.render(peers.patterns()[:2]))
    expect(np.abs(rest.samples).max() > 0.003, "the resting posture is below -50 dB")
    expect(not same(rest, moved), "two postures gave one sound")


def is_repeatable(peers: Peers) -> None:
    """gives a pattern the same result, whatever is in its batch or came before"""
    patterns = peers.patterns()
    together = peers.synth.render(patterns)
    expect(same(together[-1:], peers.synth.render(patterns[-1:])), "alone, it gave another")


def holds(peers: Peers) -> None:
    """sounds the same while a pattern is held, whether or not the release is wanted"""
    patterns = peers.patterns()
    wholes, parts = peers.synth.render(patterns), peers.synth.render(patterns, held=True)
    for pattern, whole, part in zip(patterns, wholes, parts, strict=True):
        end = round(pattern.seconds * whole.sound.rate_hz)
        expect(same(whole.sound.samples[:end], part.sound.samples[:end]), "held, it gave another")


def refuses(peers: Peers) -> None:
    """refuses a malformed pattern"""
    good = peers.patterns()[0]
    malformed = {
        "a target with a value too many": MotorPattern.of(np.append(good.targets, 0), 0.2),
        "a target of NaN": replace(good, targets=good.targets * np.float32("nan")),
        "a negative duration": replace(good, durations_s=-good.durations_s),
    }
    for what, pattern in malformed.items():
        expect_refusal(partial(peers.synth.render, [pattern]), what)


CLAUSES = describes_itself, renders, sounds, is_repeatable, holds, refuses
