"""Another caregiver for Elija: the simulated one, who lets short babbles pass unanswered."""

from dataclasses import replace

from pydantic import Field

from elija_caregiver.core import CaregiverSettings, SimulatedCaregiver
from elija_core.lesson import Cue, Gesture, TurnKind
from elija_core.sound import Sound


class ChoosySettings(CaregiverSettings):
    shortest_s: float = Field(0.5, ge=0, le=5)
    """The shortest babble that gets an answer."""


class ChoosyCaregiver(SimulatedCaregiver):
    """Implements `elija_core.lesson.Caregiver`."""

    Settings = ChoosySettings

    def __init__(self, settings: ChoosySettings) -> None:
        super().__init__(settings)
        self.shortest_s = settings.shortest_s

    def respond(self, cue: Cue, voice: Sound) -> Gesture:
        if cue.kind == TurnKind.BABBLE and voice.seconds < self.shortest_s:
            cue = replace(cue, kind=TurnKind.NAME)  # A turn that calls for no answer.
        return super().respond(cue, voice)
