"""Another voice for Elija: VocalTractLab (Birkholz, 2013), with 11 motor parameters.

It needs `pip install vocaltractlab-cython`, which is under the GPL.
"""

from collections.abc import Sequence

import numpy as np
import vocaltractlab_cython as vtl
from pydantic import Field

from elija_core.audio_files import resample
from elija_core.motor import BODY_RATE_HZ, MotorPattern, MotorSpace, Role, Utterance
from elija_core.settings import Settings
from elija_core.sound import Floats, Sound

RANGES = {
    "HY": (-3.5, -6.0),
    "JA": (-2.5, -5.0),
    "LP": (-0.4, 1.0),
    "LD": (-1.0, 1.8),
    "TCX": (-0.6, 2.8),
    "TCY": (-2.6, 0.0),
    "TTX": (3.0, 5.0),
    "TTY": (-2.4, 1.0),
    "VO": (-0.1, 0.8),
}
"""VocalTractLab's articulators, at -1 and at 1. The rest of its tract follows them or is still.

The lips and the tongue can aim past contact, which makes a closure firm.
"""
ROLES = (*[Role.ARTICULATOR] * 8, Role.NASALITY, Role.VOICING, Role.PITCH)
REST = (0, 0, -0.3, 0.4, -0.1, -0.4, 0.3, -0.45, -1, 0.5, 0)
PLACES = 8
MAX_SECONDS = 30

_TRACT = [parameter["name"] for parameter in vtl.get_param_info("tract")]
_GLOTTIS = [parameter["name"] for parameter in vtl.get_param_info("glottis")]
_RATE_HZ = vtl.get_constants()["sr_audio"]
_FADE_FRAMES = 3
_LARYNX_SECTIONS = 8


class VtlSettings(Settings):
    scale: float = Field(0.68, ge=0.5, le=1.2)
    """The tract's length over that of VocalTractLab's adult man."""
    f0_hz: float = Field(300.0, ge=80, le=420)
    """Mid-range pitch."""


class VtlSynthesiser:
    """Implements `elija_core.motor.Synthesiser`."""

    Settings = VtlSettings

    def __init__(self, settings: VtlSettings) -> None:
        self._settings = settings
        self._neutral = dict(zip(_TRACT, vtl.get_shape("@", "tract"), strict=True))
        self._modal = dict(zip(_GLOTTIS, vtl.get_shape("modal", "glottis"), strict=True))
        self._modal |= {"XB": 0, "XT": 0, "CA": 0}  # Firmly shut folds keep a high voice bright.

    def motor_space(self) -> MotorSpace:
        return MotorSpace(
            identity=f"vocaltractlab-JD3 {self._settings}",
            names=(*RANGES, "voicing", "pitch"),
            roles=ROLES,
            rest=np.array(REST, np.float32),
            effort=np.ones(len(ROLES), np.float32),
        )

    def render(self, patterns: Sequence[MotorPattern], held: bool = False) -> list[Utterance]:
        return [self._perform(_trajectory(pattern)) for pattern in patterns]

    def _perform(self, trajectory: Floats) -> Utterance:
        frames = np.arange(len(trajectory))
        breath = np.minimum(np.minimum(frames, frames[::-1]) / _FADE_FRAMES, 1)
        blocks, areas = [], []
        vtl.synthesis_reset()
        for frame, (*articulators, voicing, pitch) in enumerate(trajectory.tolist()):
            tube = vtl.tract_state_to_tube_state(self._tract(articulators), fast_calculation=True)
            areas.append(tube["tube_area"][_LARYNX_SECTIONS:])
            blocks.append(
                vtl.synthesis_add_tube(
                    _RATE_HZ // BODY_RATE_HZ if frame else 0,
                    tube["tube_length"] * self._settings.scale,
                    tube["tube_area"],
                    tube["tube_articulator"],
                    tube["incisor_position"] * self._settings.scale,
                    tube["velum_opening"],
                    tube["tongue_tip_side_elevation"],
                    self._glottis(voicing, pitch, breath[frame]),
                )
            )
        sound = Sound(np.concatenate(blocks).astype(np.float32).clip(-1, 1), _RATE_HZ)
        gaps_cm2 = np.reshape(areas[1:], (len(areas) - 1, PLACES, -1)).min(axis=2)
        touch = (1 - gaps_cm2 / 0.3).clip(0, 1).astype(np.float32)
        return Utterance(resample(sound, 24_000), touch, trajectory[1:])

    def _tract(self, articulators: list[float]) -> np.ndarray:
        state = self._neutral | {
            name: np.interp(value, (-1, 1), span)
            for (name, span), value in zip(RANGES.items(), articulators, strict=True)
        }
        state["TBX"] = (state["TCX"] + state["TTX"]) / 2 + 0.4
        state["TBY"] = (state["TCY"] + state["TTY"]) / 2 + 1.0
        state["TRX"], state["TRY"] = state["TCX"] - 2.5, state["TCY"] - 1.0
        return np.array(list(state.values()))

    def _glottis(self, voicing: float, pitch: float, breath: float) -> np.ndarray:
        spread = float(np.clip(-2 * voicing, 0, 1))
        state = self._modal | {"F0": self._settings.f0_hz * 2 ** (pitch / 2), "RA": 1 - spread}
        state["PR"] *= breath
        state["XB"] += 0.09 * spread
        state["XT"] += 0.08 * spread
        return np.array(list(state.values()))


def _trajectory(pattern: MotorPattern) -> Floats:
    """Positions at ``BODY_RATE_HZ``, from the first target on.

    Each change of target adds a critically damped step, 1 - (1 + beta t) exp(-beta t).
    """
    if pattern.targets.shape[1:] != (len(ROLES),) or not np.all(np.abs(pattern.targets) <= 1):
        raise ValueError(f"each target needs {len(ROLES)} values from -1 to 1")
    positive = np.all(pattern.durations_s > 0) and np.all(pattern.betas > 0)
    if not (positive and 0 < pattern.seconds <= MAX_SECONDS):
        raise ValueError(f"durations and betas must be positive, and last up to {MAX_SECONDS} s")
    times = np.arange(round(pattern.seconds * BODY_RATE_HZ) + 1 + _FADE_FRAMES) / BODY_RATE_HZ
    since = (times[:, None] - np.cumsum(pattern.durations_s)[:-1]).clip(0) * pattern.betas[1:]
    steps = (1 - (1 + since) * np.exp(-since)) @ np.diff(pattern.targets, axis=0)
    positions: Floats = (pattern.targets[0] + steps).clip(-1, 1).astype(np.float32)
    return positions
