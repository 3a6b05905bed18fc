"""The contract of `Perception`, and of the `Listener` on the same node."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from elija_core.acoustics import Answer, Search, Speaker
from elija_core.hearing import Template
from elija_core.sound import MICROPHONE_RATE_HZ, Sound
from elija_evaluation.contracts.caregiver import names_objects
from elija_evaluation.contracts.peers import (
    Peers,
    expect,
    expect_array,
    expect_count,
    expect_refusal,
    same,
)


def _glide(from_hz: float, to_hz: float, seconds: float = 0.3) -> Sound:
    """A buzz whose one resonance moves, as in a diphthong."""
    count = round(seconds * MICROPHONE_RATE_HZ)
    harmonics_hz = np.arange(200, 5000, 200)[:, None]
    gains = 1 / (1 + ((harmonics_hz - np.geomspace(from_hz, to_hz, count)) / 150) ** 2)
    waves = np.sin(2 * np.pi * harmonics_hz * np.arange(count) / MICROPHONE_RATE_HZ)
    return Sound((0.1 * (gains * waves).sum(axis=0)).astype(np.float32), MICROPHONE_RATE_HZ)


_RISE, _FALL = _glide(400, 2400), _glide(3000, 600)
_SLOW_RISE, _SLOW_FALL = _glide(400, 2400, 0.35), _glide(3000, 600, 0.35)


def analyses(peers: Peers) -> None:
    """gives spectrograms with the same bands, low first, whatever the batch"""
    sounds = [_RISE, _SLOW_FALL, Sound(np.zeros_like(_RISE.samples), _RISE.rate_hz)]
    spectrograms = peers.perception.analyse(sounds)
    expect_count(spectrograms, len(sounds), "spectrograms")
    centres_hz = spectrograms[0].centres_hz
    expect(np.all(np.diff(centres_hz) > 0), "the bands are not in rising order")
    for sound, each in zip(sounds, spectrograms, strict=True):
        expect_array(each.levels_db, (None, len(centres_hz)), "levels_db")
        seconds = len(each.levels_db) * each.hop_s
        expect(abs(seconds - sound.seconds) < 0.1, f"{sound.seconds} s gave {seconds:.2f} s")
    expect(same(spectrograms[1:2], peers.perception.analyse(sounds[1:2])), "alone, it gave another")


def compares(peers: Peers) -> None:
    """finds a sound nearer to a slower copy than to another sound"""
    distances = peers.perception.compare([_RISE, _RISE], [_SLOW_RISE, _FALL])
    expect_array(distances, (2,), "the result")
    expect(distances[0] < distances[1], f"the distances were {distances}")
    expect_refusal(lambda: peers.perception.compare([_RISE], []), "a sound without its pair")


def clusters(peers: Peers) -> None:
    """clusters like with like, the same for one seed"""
    sounds = [_RISE, _FALL, _SLOW_RISE, _SLOW_FALL]
    found = peers.perception.cluster(sounds, 2, 7)
    labels = found.labels.tolist()
    expect(labels in ([0, 1, 0, 1], [1, 0, 1, 0]), f"A, B, A, B were labelled {labels}")
    expect(found.labels[found.exemplars].tolist() == [0, 1], "an exemplar is not in its cluster")
    expect(same(found, peers.perception.cluster(sounds, 2, 7)), "a second call gave others")


def recognises(peers: Peers) -> None:
    """recognises what it was told to remember, best first, until that is replaced"""
    perception = peers.perception
    perception.remember([Template(11, _RISE, 0)], True)
    perception.remember([Template(22, _FALL, 0)], False)
    matches = perception.recognise(_SLOW_FALL, 5)
    expect([each.id for each in matches] == [22, 11], f"gave {matches} for 22, then 11")
    expect(matches[0].distance <= matches[1].distance, "the best match is not the nearest")
    expect_count(perception.recognise(_RISE, 1), 1, "matches")
    perception.remember([], True)
    expect_count(perception.recognise(_RISE, 1), 0, "matches with no templates")


def parses(peers: Peers) -> None:
    """parses two sounds in a row into their templates"""
    peers.perception.remember([Template(11, _RISE, 0), Template(22, _FALL, 1)], True)
    pause = np.zeros(MICROPHONE_RATE_HZ // 8, np.float32)
    both = Sound(np.concatenate([_FALL.samples, pause, _RISE.samples]), MICROPHONE_RATE_HZ)
    readings = peers.perception.parse(both, 3)
    expect(1 <= len(readings) <= 3, f"gave {len(readings)} readings, when asked for up to 3")
    found = [match.id for match in readings[0].matches]
    expect(found == [22, 11], f"22, 11 was read as {found}")
    expect(all(a.distance <= b.distance for a, b in pairwise(readings)), "the best is not first")


def learns_units(peers: Peers) -> None:
    """fits a model to answers, and with it decodes a new one and finds where two differ"""
    perception, random = peers.perception, np.random.default_rng(0)

    def said(*units: int) -> Sound:
        ends_hz = {1: (400, 500), 2: (2200, 2400), 3: (3600, 3000), 4: (900, 1500)}
        glides = [_glide(*ends_hz[unit], random.uniform(0.12, 0.2)).samples for unit in units]
        samples = np.pad(np.concatenate(glides), MICROPHONE_RATE_HZ // 12)
        hiss = random.normal(0, 0.001, len(samples)).astype(np.float32)
        return Sound(samples + hiss, MICROPHONE_RATE_HZ)

    rows = [(3, 1), (3, 2), (4, 1), (4, 2)] * 8
    perception.observe([Answer(turn, said(*row), row, "CV") for turn, row in enumerate(rows)])
    fit = perception.fit(tuple(range(len(rows))))
    model, speaker = fit.model, Speaker(0, perception.front_end())
    expect(model.front_end == speaker.front_end, "the model names another front end")
    expect(fit.distances.shape == (2 * len(rows), 4), "distances is not (stretches, units)")
    expect_refusal(lambda: perception.adopt(replace(model, front_end="?")), "another's model")
    perception.adopt(model)
    word, search = said(4, 2), Search(np.zeros(len(model.units), np.float32), 110)
    [decoding] = perception.decode(word, speaker, [search])
    found = list(dict.fromkeys(int(model.units[span.hmm]) for span in decoding.spans))
    expect(found == [4, 2], f"4, 2 was decoded as {found}")
    alike, unlike = (perception.contrast(word, said(unit, 2), speaker) for unit in (4, 3))
    expect_array(alike, (decoding.frames,), "the contrast")
    expect(alike.sum() < unlike.sum(), "another first unit made no more difference than the same")
    adapted = perception.adapt(perception.identify(word, []), [Answer(40, word, (), "")])
    expect(adapted.front_end == model.front_end, "a speaker names another front end")


def segments(peers: Peers) -> None:
    """finds the caregiver's word in the microphone's stream"""
    names_objects(peers)


CLAUSES = analyses, compares, clusters, recognises, parses, learns_units, segments
