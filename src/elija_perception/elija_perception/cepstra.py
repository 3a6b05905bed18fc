"""The default front end."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from elija_core.sound import Floats, Sound
from elija_perception._native import Bank
from elija_perception.dtw import Query, Warping
from elija_perception.filters import QUIETEST_POWER
from elija_perception.front_ends import FrontEnd

P = dict(count=14, lifter=0.5, mean=0.3, slope=2.0, reach=3, soft=0.5, floor=45., tilt=0., level=1.0, trim=35., q=0.1, nb=1.3, echo=0.5, decay=0.63, tail=5, gap=1.0, over=2.0, cap=0.1, pad=2, mask=0.0, dry=1.0)


class AdaptiveCepstra(FrontEnd):
    warping = Warping(squared=True, penalty=0.1, parse_penalty=0.2, entry=3.0)

    def __init__(self) -> None:
        bands = self.analysis.bands
        order = np.arange(P["count"])[:, None]
        lifter = np.where(order, order ** P["lifter"], P["level"])
        lifter = lifter / np.sqrt((lifter**2).mean())
        self._transform = (lifter * np.cos(np.pi * order * (np.arange(bands) + 0.5) / bands) / bands).astype(np.float32)
        self._tilt = ((self.analysis.at(16000).centres_hz / 1000) ** P["tilt"]).astype(np.float32)
        self._floor = np.full(bands, 10 ** (-P["floor"] / 10), np.float32)

    def features(self, frames: Floats) -> Floats:
        return self._cepstra(Bank([frames]), self._floor).sequence(0)

    def frames(self, sound: Sound) -> Floats:
        powers, noise, span = self._speech(sound)
        return powers[span]

    def match(self, sound: Sound, templates: Bank) -> tuple[Query, Iterator[Bank]]:
        powers, noise, span = self._speech(sound)
        floor = self._floor + P["mask"] * noise
        features = self._cepstra(Bank([powers[span]]), floor).sequence(0)
        excess = np.log2((powers[span] + floor) / (noise + floor)).clip(0).mean(axis=1)
        gaps = P["gap"] * excess
        rooms = [(floor + 0*noise, 0), (floor + noise, 0), (floor + noise, P["echo"])]
        return Query(features, gaps, span.start), (self._cepstra(templates, *room) for room in rooms)

    def _speech(self, sound):
        powers = self.powers(sound) * self._tilt + QUIETEST_POWER**2
        smooth = powers[1:] if len(powers) < 6 else (powers[1:-2] + powers[2:-1] + powers[3:]) / 3
        if not len(smooth): smooth = powers
        k = int(P["q"] * len(smooth))
        noise = P["nb"] * np.partition(smooth, k, axis=0)[k]
        peak = smooth.sum(axis=1).max()
        noise *= min(1, P["cap"] * peak / noise.sum())
        peak -= noise.sum()
        powers /= peak
        noise /= peak
        above = (powers - P["over"] * 2 * noise).clip(0).sum(axis=1)
        loud = np.flatnonzero(above >= min(above.max(), max(10 ** (-P["trim"] / 10), 0.2 * noise.sum())))
        return powers, noise, slice(max(int(loud[0]) - P["pad"], 0), int(loud[-1]) + 1 + P["pad"])

    def _cepstra(self, powers: Bank, floor: Floats, echo: float = 0) -> Bank:
        return powers.cepstra(self._transform, P["mean"], P["slope"], P["reach"], P["soft"], floor, echo, P["decay"], P["tail"] if echo else 0)
