"""What a run calls those who taught it. The path of a person's recordings stays out of the run."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from elija import user_state

SIMULATED, LIVE = "simulated", "live"
_RECORDINGS = "recordings "


def name_of(caregiver: str) -> str:
    """A folder becomes "recordings" and a tag that tells it from others. A name stays as it is."""
    if caregiver in (SIMULATED, LIVE) or caregiver.startswith(_RECORDINGS):
        return caregiver
    return _RECORDINGS + hashlib.sha256(os.fsencode(caregiver)).hexdigest()[:8]


def remember(folder: Path) -> None:
    """So that a run can be resumed with no --caregiver, if this user has a home to write in."""
    with suppress(OSError):
        user_state.keep("caregivers", name_of(str(folder)), str(folder))


def caregiver_named(name: str) -> str:
    """What --caregiver would be given. A run of format 1 or 2 has the path for a name."""
    if not name.startswith(_RECORDINGS):
        return name
    if folder := user_state.kept("caregivers", name):
        return folder
    raise ValueError("this run was last taught by recordings; give their folder as --caregiver")
