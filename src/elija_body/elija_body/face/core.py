"""The face node's core: articulators to a robot's joints."""

from __future__ import annotations

import numpy as np
from pydantic import Field

from elija_body.face.timeline import Timeline, TimingSettings
from elija_core.settings import Settings


class Joint(Settings):
    follows: str
    """The motor parameter that moves it, such as jaw or lip_height."""
    range: tuple[float, float]
    """Its position, in radians or metres, when the parameter is -1 and when it is 1."""


class FaceSettings(TimingSettings):
    joints: dict[str, Joint] = Field(default_factory=dict)
    """The robot's joints by name. With none, each motor parameter is a joint, from -1 to 1."""
    rate_hz: float = Field(50, ge=5, le=200)
    """Joint states a second while Elija speaks."""
    lead_s: float = Field(0.0, ge=0, le=1)
    """How far ahead of the sound to move, for motors that lag."""


class Face(Timeline):
    Settings = FaceSettings

    def __init__(self, settings: FaceSettings) -> None:
        super().__init__(settings)
        self.settings = settings

    def moving(self, now_ns: int) -> bool:
        """Whether a motion is under way or about to be."""
        motion = self.motion
        return motion is not None and now_ns < self.start_ns(motion) + (motion.seconds + 0.05) * 1e9

    def pose(self, now_ns: int) -> dict[str, float]:
        """Each joint's position, never outside its range. Between motions it stays put."""
        joints, motion = self.settings.joints, self.motion
        if motion is None:
            return {name: sum(joint.range) / 2 for name, joint in joints.items()}
        seconds = (now_ns - self.start_ns(motion)) / 1e9 + self.settings.lead_s
        frame = int(np.clip(round(seconds * motion.rate_hz), 0, len(motion.trajectory) - 1))
        at = dict(zip(motion.names, motion.trajectory[frame].clip(-1, 1).tolist(), strict=True))
        for name, joint in joints.items():
            if joint.follows not in at:
                raise ValueError(
                    f"joint {name} follows {joint.follows!r}; choose from {', '.join(at)}"
                )
        return {
            name: float(np.interp(at[joint.follows], (-1, 1), joint.range))
            for name, joint in joints.items()
        } or at
