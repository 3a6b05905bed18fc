"""Babbling with varied pitch, loudness and length, to learn what the caregiver makes of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from elija_core.acoustics import NUCLEUS, AcousticModel, Search
from elija_core.lesson import Stage
from elija_core.memory import Action
from elija_core.sound import Floats, Sound
from elija_executive.step import Step, StepSettings
from elija_executive.units.babbles import Form, babbles, still_to_say
from elija_executive.units.inventory import Inventory, answer_to, babble_records
from elija_executive.units.prosody import accented, cues, fitted, random_accents

_INSERTION_PENALTY = 100.0


class IntoneSettings(StepSettings):
    babbles: int = Field(300, ge=1, le=20_000)
    """How many it says."""
    forms: list[Form] = Field(["CVCV", "CVCVC", "CVCVCV", "CVCV", "CVC"], min_length=1)
    """The forms of its babbles, in turn. V is a nucleus, and C any other unit."""


class Intone(Step[IntoneSettings]):
    """It gives the acoustic model its `prosody`, if there is a model and it has none yet."""

    Settings = IntoneSettings
    state = Stage.BABBLE

    def run(self) -> None:
        agent, count = self.agent, self.settings.babbles
        if not (model := Inventory(agent).model()) or model.prosody.size:
            return
        due = still_to_say(self, self._drawn(model), count)
        for turn in self.babble(due, count - len(due), count):
            self.commit(**babble_records(turn))
        agent.perception.adopt(model)
        links = [link for link in agent.associations.values() if link.turn >= self.progress["turn"]]
        pairs = [
            pair
            for batch in agent.answers(sorted(links, key=lambda link: link.turn))
            for link, sound in batch
            for pair in self._pairs(agent.actions[link.action], sound, model)
        ]
        if pairs:
            heard, made = map(np.concatenate, zip(*pairs, strict=True))
            self.commit(models=[replace(model, prosody=fitted(heard, made))])

    def _drawn(self, model: AcousticModel) -> Iterator[Action]:
        agent, forms = self.agent, self.settings.forms
        units = [agent.actions[unit] for unit in np.unique(model.units).tolist()]
        for babble in babbles(units, forms, 0, agent.space, self.random(), agent.next_action):
            parts = [agent.actions[part] for part in babble.parts]
            yield accented(babble, parts, self._accents(babble), agent.space)

    def _accents(self, babble: Action) -> Floats:
        return random_accents(babble.shape.count(NUCLEUS), self.random(babble.id))

    def _pairs(
        self, babble: Action, answer: Sound, model: AcousticModel
    ) -> Sequence[tuple[Floats, Floats]]:
        """The answer's cues and the babble's accents, if they have as many syllables."""
        if not answer_to(babble, 0, answer):
            return []
        speaker = Inventory(self.agent).speaker_of(answer, model)
        priors = np.where(np.isin(model.units, babble.parts), 0, _INSERTION_PENALTY)
        search = Search(priors.astype(np.float32), _INSERTION_PENALTY)
        [decoding] = self.agent.perception.decode(answer, speaker, [search])
        shapes = [self.agent.actions[int(model.units[span.hmm])].shape for span in decoding.spans]
        nuclei = [s for s, shape in zip(decoding.spans, shapes, strict=True) if shape == NUCLEUS]
        accents = self._accents(babble)
        return [(cues(nuclei, decoding.rise), accents)] if len(nuclei) == len(accents) else []
