"""Taking answers that come after their turn, as recorded ones may."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from elija_core.memory import Association, Change, Turn
from elija_core.sound import Sound
from elija_executive.agent import Agent
from elija_executive.units.inventory import Inventory, answer_to


def amendment(agent: Agent, heard: Mapping[int, Sound], refit: bool) -> tuple[Change, Change]:
    """What to erase and what to store, so that these babbles' turns have these answers.

    An empty sound takes an answer away. With ``refit`` the acoustic model is erased, so that the
    words step fits it to all the answers; otherwise it is adapted to them, if it can be.
    """
    turns = tuple(replace(agent.turns[index], heard=sound) for index, sound in heard.items())
    links = [link for link in agent.associations.values() if link.turn in heard]
    linked = {link.turn for link in links}
    first = [turn for turn in turns if turn.heard.seconds and turn.index not in linked]
    # In the papers' course an action is its own category, and is kept because it was answered.
    wholes = [agent.actions[turn.action] for turn in first if not _is_of_units(agent, turn)]
    erased = Change(
        turns=turns, associations=tuple(link for link in links if not heard[link.turn].seconds)
    )
    stored = Change(
        actions=tuple(replace(action, kept=True) for action in wholes),
        turns=turns,
        associations=tuple(
            Association(
                turn.index, turn.action, 0 if _is_of_units(agent, turn) else turn.action, 0, 0
            )
            for turn in first
        ),
    )
    inventory = Inventory(agent)
    if (model := inventory.model()) and refit:
        return replace(erased, models=(model,)), stored
    if not (model and model.can_adapt):
        return erased, stored
    agent.perception.adopt(model)
    answers = [a for t in turns for a in answer_to(agent.actions[t.action], t.index, t.heard)]
    if answers:  # One folder of recordings is one caregiver.
        speaker = agent.perception.adapt(inventory.speaker_of(answers[0].sound, model), answers)
        stored = replace(stored, speakers=(speaker,))
    return erased, stored


def _is_of_units(agent: Agent, turn: Turn) -> bool:
    return any(part in agent.units for part in agent.actions[turn.action].parts)
