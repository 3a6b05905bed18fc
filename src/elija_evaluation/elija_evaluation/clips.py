"""What every judge is given: a clip made uniform, and words in ordinary spelling."""

import re

import numpy as np

from elija_core.audio_files import resample
from elija_core.entries import word_meant
from elija_core.sound import Floats, Sound

RATE_HZ = 16_000
MAX_SECONDS = 28


def prepared(sound: Sound) -> Floats:
    """The clip at 16 kHz, with its peak at 0.5, after 0.25 s of silence."""
    if sound.seconds > MAX_SECONDS:
        raise ValueError(f"a clip of {sound.seconds:.0f} s is over the limit of {MAX_SECONDS} s")
    samples = resample(sound, RATE_HZ).samples
    peak = float(np.abs(samples).max(initial=0)) or 1.0
    return np.pad(samples * np.float32(0.5 / peak), (RATE_HZ // 4, 0))


def possible_spellings(entry: str) -> list[str]:
    """How a list's entry might ordinarily be written: "fin-ger" is finger, but "uh-oh" is uh-oh."""
    listed = re.sub(r"[()]", "", word_meant(entry)).strip(" .,!?") or entry
    forms = [listed, listed.replace("-", "")]
    return list(dict.fromkeys(forms + [form.lower() for form in forms if form.isupper()]))
