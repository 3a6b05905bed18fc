"""As many of Kokoro's voices as are wanted: its English ones, and then blends."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from elija_caregiver.kokoro import Kokoro, styles_of

_AMERICAN = (
    "af_alloy", "af_aoede", "af_bella", "af_heart", "af_jessica", "af_river", "af_sky", "am_adam",
    "am_echo", "am_fenrir", "am_michael", "am_onyx", "am_santa",
)  # fmt: skip
_BRITISH = (
    "bf_alice", "bf_emma", "bf_isabella", "bm_daniel", "bm_fable", "bm_george",
)  # fmt: skip
_FOREIGN = (
    "ef_dora", "em_alex", "ff_siwis", "hf_alpha", "hf_beta", "hm_omega", "hm_psi", "if_sara",
    "im_nicola", "jf_alpha", "jf_gongitsune", "jf_tebukuro", "jm_kumo", "pf_dora", "pm_alex",
    "zf_xiaobei", "zf_xiaoyi", "zm_yunjian", "zm_yunxi", "zm_yunyang",
)  # fmt: skip
"""These only lend their timbre. Kokoro's other voices are left unheard, for testing."""
_TIMBRE = slice(0, 128)
"""The half of a style that Kokoro's decoder reads. The other sets the prosody."""


def english_name(number: int) -> str:
    """The voice that this one is, or is blended from. Its second letter is f or m, for the sex."""
    english = _AMERICAN + _BRITISH
    return english[number % len(english)]


def kokoro_voice(number: int, folder: Path | None, rng: np.random.Generator) -> Kokoro:
    """Each English voice as it is, and then blends of one with any other.

    The voices come from the folder, or else from the hub.
    """
    english = _AMERICAN + _BRITISH
    names = [english_name(number), rng.choice(english + _FOREIGN)]
    british = names[0] in _BRITISH
    styles, other = (styles_of(str(folder / f"{n}.bin") if folder else n) for n in names)
    if number >= len(english):
        part = _TIMBRE if names[1] in _FOREIGN else slice(None)
        styles[:, part] += rng.uniform(0.4, 0.9) * (other - styles)[:, part]
        british = british or names[1] in _BRITISH
    return Kokoro(styles, british)
