"""The contract of a `Reward`."""

from dataclasses import fields

import numpy as np

from elija_core.motor import MotorPattern
from elija_core.reward import Attention, Impression
from elija_evaluation.contracts.peers import (
    Peers,
    expect,
    expect_array,
    expect_refusal,
    expect_within,
    same,
)

_EVERYTHING = Attention(*[1.0] * len(fields(Attention)))


def scores(peers: Peers) -> None:
    """gives a reward, its terms and impressions for each pattern"""
    for patterns in (peers.patterns(), []):
        found = peers.reward.score(patterns, _EVERYTHING)
        expect_array(found.rewards, (len(patterns),), "rewards")
        expect_array(found.terms, (len(patterns), len(fields(Attention))), "terms")
        expect_array(found.impressions, (len(patterns), len(Impression)), "impressions")
        expect_within(found.impressions, 0, 1, "impressions")


def is_repeatable(peers: Peers) -> None:
    """gives a pattern the same reward, whatever is in its batch or came before"""
    patterns = peers.patterns()
    together = peers.reward.score(patterns, _EVERYTHING).rewards
    alone = peers.reward.score(patterns[-1:], _EVERYTHING).rewards
    expect(same(together[-1:], alone), f"gave {together[-1]} in a batch, and {alone[0]} alone")


def habituates(peers: Peers) -> None:
    """finds a pattern less novel once discovered, until discoveries are replaced"""
    rest, moved, _ = peers.patterns()

    def novelty(discovered: MotorPattern, replace: bool) -> float:
        peers.reward.habituate([discovered], replace)
        return float(peers.reward.score([moved], Attention(motor_diversity=1)).rewards[0])

    new, known, again = novelty(rest, True), novelty(moved, False), novelty(rest, True)
    expect(known < new, f"its reward went from {new} to {known}")
    expect(again == new, f"its reward came back to {again}, not {new}")


def refuses(peers: Peers) -> None:
    """refuses a malformed pattern"""
    wide = MotorPattern.of(np.append(peers.patterns()[0].targets, 0), 0.2)
    expect_refusal(lambda: peers.reward.score([wide], _EVERYTHING), "a value too many")


CLAUSES = scores, is_repeatable, habituates, refuses
