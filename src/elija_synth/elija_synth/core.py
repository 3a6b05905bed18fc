"""The synthesiser: Maeda's articulatory model, sounded in the time domain."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from elija_core.motor import MotorPattern, MotorSpace, Utterance
from elija_core.sound import Floats, Sound
from elija_synth import _kernel
from elija_synth.anatomy import SAMPLE_RATE_HZ, build_anatomy, pharynx_and_mouth_scale
from elija_synth.editions import EDITIONS
from elija_synth.formants import Response, response_of
from elija_synth.gestures import gestural_score
from elija_synth.parameters import check_patterns, motor_space
from elija_synth.score import BODY_CHANNELS, TAIL_MS, Score, plain_score
from elija_synth.settings import SynthSettings

_MAX_CHUNK = 128
_UNWANTED = np.zeros((0, 0), np.float32)


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, so it needs a pool of its own."""
    return ThreadPoolExecutor(threads)


@dataclass(frozen=True, eq=False)
class TractShape:
    """A held posture, glottis to lips. In the contours, x points backwards and y up."""

    areas_cm2: Floats
    """(29,)"""
    lengths_cm: Floats
    """(29,)"""
    inner_cm: Floats
    """(29, 2): the midsagittal contour of the tongue and the lower lip."""
    outer_cm: Floats
    """(29, 2): that of the throat's back wall, the palate and the upper lip."""


class MaedaSynthesiser:
    """Performs motor patterns, many at a time. It keeps no state between calls.

    >>> synth = MaedaSynthesiser(SynthSettings())
    >>> [vowel] = synth.render([MotorPattern.of(synth.motor_space().rest, 0.3)])
    >>> vowel.sound.seconds, vowel.touch.shape
    (0.38, (38, 6))
    """

    Settings = SynthSettings

    def __init__(self, settings: SynthSettings) -> None:
        self._settings = settings
        self._body = build_anatomy(settings)
        audible = settings.model_dump(exclude={"threads", "edition"})
        model = f"maeda-{settings.edition_in_use}"
        identity = " ".join([model, *(f"{name}={value}" for name, value in audible.items())])
        self._space = motor_space(identity, settings.extended)

    def motor_space(self) -> MotorSpace:
        """Its 15 parameters or, unless ``extended``, the papers' 10."""
        return self._space

    def render(self, patterns: Sequence[MotorPattern], held: bool = False) -> list[Utterance]:
        """Perform each pattern. Unless ``held``, a sound goes on for ``TAIL_MS`` after it."""
        check_patterns(patterns, self._space.names)
        # Patterns that share a SIMD vector all cost as much as the longest of them.
        order = np.argsort([-pattern.seconds for pattern in patterns])
        threads, lanes = self._settings.threads, _kernel.lanes()
        shares = threads * math.ceil(len(order) / (threads * _MAX_CHUNK)) or 1
        size = lanes * math.ceil(len(order) / (shares * lanes)) or 1
        chunks = [[patterns[i] for i in order[at : at + size]] for at in range(0, len(order), size)]
        perform = partial(self._perform, held=held)
        if threads == 1 or len(chunks) < 2:
            performed = list(map(perform, chunks))
        else:
            performed = list(_pool(os.getpid(), threads).map(perform, chunks))
        utterances = [utterance for chunk in performed for utterance in chunk]
        return [utterances[i] for i in np.argsort(order)]

    def shape(self, posture: ArrayLike) -> TractShape:
        """The tract that holds this posture, which is one target."""
        [outline] = _kernel.outline(self._body, self._position(posture)[None])
        inner, outer = self._contours(outline)
        return TractShape(outline["areas"], outline["lengths"], inner, outer)

    def outlines(self, pattern: MotorPattern) -> Floats:
        """The inner and outer contours at each frame of a performance: (frames, 2, 29, 2)."""
        check_patterns([pattern], self._space.names)
        score = self._score([pattern])
        reported = np.tile(score.moves[:, :BODY_CHANNELS], 2)
        [(_, _, positions)] = _kernel.perform(
            self._body, reported, score.rows.tolist(), score.frames.tolist()
        )
        return self._contours(_kernel.outline(self._body, positions))

    def response(self, posture: ArrayLike) -> Response:
        """How the simulated tract rings in this posture, with the glottis shut."""
        shape = self.shape(posture)
        return response_of(self._body, shape.areas_cm2, shape.lengths_cm, self._position(posture))

    def formants_hz(self, posture: ArrayLike) -> list[float]:
        """The first four resonances of this posture."""
        return self.response(posture).formants_hz

    def _contours(self, outlines: NDArray[np.void]) -> Floats:
        stretch = np.array(pharynx_and_mouth_scale(self._settings)[::-1], np.float32)
        contours: Floats = np.stack([outlines["inner"], outlines["outer"]], axis=-3) * stretch
        return contours

    def _position(self, posture: ArrayLike) -> Floats:
        pattern = MotorPattern.of(np.asarray(posture)[None], 1)
        check_patterns([pattern], self._space.names)
        position: Floats = self._score([pattern]).positions[0]
        return position

    def _score(self, patterns: Sequence[MotorPattern]) -> Score:
        if self._settings.extended:
            return gestural_score(patterns, EDITIONS[self._settings.edition])
        return plain_score(patterns, self._body)

    def _perform(self, patterns: Sequence[MotorPattern], held: bool) -> list[Utterance]:
        score = self._score(patterns)
        frames = score.frames - (TAIL_MS - 1) * held  # The pattern's own were rounded.
        results = _kernel.perform(self._body, score.moves, score.rows.tolist(), frames.tolist())
        return [
            Utterance(Sound(samples, SAMPLE_RATE_HZ), touch, _UNWANTED if held else trajectory)
            for samples, touch, trajectory in results
        ]
