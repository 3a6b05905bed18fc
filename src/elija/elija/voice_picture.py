"""A picture of one posture's tract and formants, above the spectrogram of a sound."""

import io
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from elija.own_files import PLOT_MARK, check_free, is_own_plot
from elija_core.files import replace_file
from elija_core.sound import Sound
from elija_synth.core import TractShape
from elija_synth.formants import Response

_INK, _AIR = "#1f4e79", "#d6e6f4"
_HAVE_TITLES = {"png", "pdf", "svg"}
_TOP_HZ = 6000
_RANGE_DB = 60


def draw(shape: TractShape, response: Response, sound: Sound) -> Figure:
    figure = Figure(figsize=(10, 6), dpi=90, layout="constrained")
    axes = figure.subplot_mosaic("abc;ddd")
    _tract(axes["a"], shape)
    _areas(axes["b"], shape)
    _formants(axes["c"], response)
    _spectrogram(axes["d"], sound)
    return figure


def save(figure: Figure, path: Path) -> None:
    """In the format of the path's suffix, and over nothing but a picture that Elija has drawn."""
    check_free(path, is_own_plot, "give --plot another file")
    kind, file = path.suffix[1:].lower() or "png", io.BytesIO()
    figure.savefig(file, format=kind, metadata=PLOT_MARK if kind in _HAVE_TITLES else None)
    replace_file(path, file.getvalue(), durable=False)


def _tract(axes: Axes, shape: TractShape) -> None:
    axes.fill(*np.r_[shape.inner_cm, shape.outer_cm[::-1]].T, color=_AIR)
    for contour in (shape.inner_cm, shape.outer_cm):
        axes.plot(*contour.T, color=_INK)
    axes.set(title="Tract, lips to the left", xlabel="cm", ylabel="cm")
    axes.set_aspect("equal", "datalim")


def _areas(axes: Axes, shape: TractShape) -> None:
    edges = np.r_[0, shape.lengths_cm.cumsum()]
    axes.stairs(shape.areas_cm2, edges, fill=True, facecolor=_AIR, edgecolor=_INK, linewidth=1.5)
    axes.set(title="Area function", xlabel="cm from the glottis", ylabel="cm²")


def _formants(axes: Axes, response: Response) -> None:
    decibels = 20 * np.log10(response.gain + 1e-9)
    axes.plot(decibels[:_TOP_HZ], color=_INK)
    for hz in response.formants_hz:
        peak = hz, decibels[int(hz)]
        axes.annotate(f"{hz:.0f}", peak, (0, 3), textcoords="offset points", ha="center", size=8)
    axes.margins(y=0.12)
    axes.set(title="Formants", xlabel="Hz", ylabel="gain, dB")


def _spectrogram(axes: Axes, sound: Sound) -> None:
    """Wide-band and pre-emphasised, so that it shows formants and not harmonics."""
    window = sound.rate_hz // 250
    dither = 1e-7 * np.random.default_rng(0).standard_normal(len(sound.samples) - 1)
    emphasised = sound.samples[1:] - 0.9 * sound.samples[:-1] + dither
    power, *_, image = axes.specgram(
        emphasised,
        NFFT=window,
        Fs=sound.rate_hz,
        noverlap=window * 3 // 4,
        pad_to=256,
        cmap="gray_r",
    )
    loudest = 10 * np.log10(power.max())
    image.set_clim(loudest - _RANGE_DB, loudest)
    axes.set(title="Spectrogram", xlabel="s", ylabel="Hz")
