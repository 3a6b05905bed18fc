"""A speaker's fixed measurements, from Maeda's figures (maeda.json) and the settings."""

import json
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elija_synth import _kernel
from elija_synth.editions import EDITIONS
from elija_synth.settings import SynthSettings

Doubles = NDArray[np.float64]

STEP_RATE_HZ = 48_000
SAMPLE_RATE_HZ = 24_000

_SD_AT_FULL_RANGE = 3
_OPEN_NOSE_CM2 = (1.5, 2.0, 2.6, 3.2, 3.6, 3.8, 3.6, 3.2, 2.6, 2.0, 1.2, 0.6, 0.4)
"""Port to nostrils. Maeda's nostrils are narrower still, which muffles every nasal."""


def build_anatomy(settings: SynthSettings) -> _kernel.Anatomy:
    """The kernel's tables, in cm, for Maeda's (1990) articulatory model at these settings.

        contour = mean + 3 sd * loadings . parameters        area = 1.4 alpha width^beta

    A parameter's range, from -1 to 1, is thus three standard deviations each way.
    """
    maeda = json.loads(files("elija_synth").joinpath("maeda.json").read_bytes())
    edition = EDITIONS[settings.edition_in_use]
    per_cm = maeda["units"]["raw_units_per_cm"]
    lips, law = maeda["lips"], maeda["sagittal_to_area"]
    incisor = np.subtract(lips["upper_incisor_raw_xy"], maeda["units"]["grid_origin_raw_xy"])
    maeda_nose = [2.0, *maeda["nasal_tract"]["areas_nostrils_to_port_cm2"][-2::-1]]
    return _kernel.Anatomy(
        tongue=_linear_model(maeda["tongue"]) / per_cm,
        lips=_linear_model(lips) / per_cm,
        larynx=_linear_model(maeda["larynx"]) / per_cm,
        grid=_grid(maeda["grid"]),
        wall=np.divide(maeda["wall"]["distance_raw"], per_cm),
        upper_lip=incisor / per_cm + (0, lips["upper_lip_above_incisor_cm"]),
        area_law=np.c_[law["area_gain"] * np.array(law["alpha"]), law["beta"]][4:],
        section_scale=np.interp(np.arange(29), (9, 20), pharynx_and_mouth_scale(settings)),
        nose_areas=_OPEN_NOSE_CM2 if settings.extended else maeda_nose,
        pulse=_lf_pulse(),
        output_filter=_output_filter() * 0.006 / settings.scale**2,
        scale=settings.scale,
        f0_hz=settings.f0_hz,
        glottis_depth=edition.glottis_depth_cm,
        aspiration=edition.aspiration,
        creak=edition.creak,
        extended=settings.extended,
        breathing=settings.breathing,
    )


def pharynx_and_mouth_scale(settings: SynthSettings) -> tuple[float, float]:
    """VLAM (Boë and Maeda) scales them by 0.3 + 0.8 k and 0.65 + 0.35 k; ``scale`` is the mean."""
    if settings.growth == "uniform":
        return settings.scale, settings.scale
    k = (2 * settings.scale - 0.95) / 1.15
    return 0.3 + 0.8 * k, 0.65 + 0.35 * k


def _linear_model(part: dict[str, Any]) -> Doubles:
    """Each row is a mean, then the change as each factor's parameter goes from 0 to 1."""
    slopes = _SD_AT_FULL_RANGE * np.array(part["sd_raw"])[:, None] * part["loadings"]
    return np.column_stack([part["mean_raw"], slopes])


def _grid(grid: dict[str, Any]) -> Doubles:
    """The origin and direction of each line: parallel, then a fan at the bend, then parallel."""
    first_bend = grid["pharynx_lines"] - 1
    last_bend = first_bend + grid["polar_lines"]
    lines = np.arange(grid["first_line_used"], last_bend + grid["mouth_lines"] + 1)
    nearest_bend = lines.clip(first_bend, last_bend)
    degrees = grid["pharynx_angle_deg"] + grid["polar_step_deg"] * (nearest_bend - first_bend)
    direction = np.exp(1j * np.radians(degrees))
    origin = 1j * direction * grid["line_spacing_cm"] * (lines - nearest_bend)
    return np.column_stack([origin.real, origin.imag, direction.real, direction.imag])


def _lf_pulse(peak_at: float = 0.68) -> Doubles:
    """A polynomial for the LF model's open phase, 0 <= t <= 1, with a peak of 1.

    The pulse is the integral of exp(a t) sin(pi t / peak_at), with the a that ends it at 0.
    """
    t = np.linspace(0, 1, 65)
    w = np.pi / peak_at
    a = np.linspace(0, 5, 501)[:, None]
    pulses = np.exp(a * t) * (a * np.sin(w * t) - w * np.cos(w * t)) + w
    pulse = pulses[np.abs(pulses[:, -1]).argmin()]
    coefficients = np.polyfit(t, pulse / pulse.max(), 7)
    coefficients[-2] -= coefficients.sum()
    return coefficients


def _output_filter(taps: int = 24, cutoff_hz: float = 10_500) -> Doubles:
    """Differentiates flow into far-field pressure, and low-passes it for decimation."""
    offsets = np.arange(taps - 1) - (taps - 2) / 2
    low_pass = np.sinc(2 * cutoff_hz / STEP_RATE_HZ * offsets) * np.kaiser(taps - 1, 5)
    return np.convolve(low_pass / low_pass.sum(), (-1.0, 1.0))
