"""What can be carried over to another run: what Elija found alone, or all its sounds."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from elija_core.memory import Change, Note
from elija_executive.agent import Agent


def alone_so_far(agent: Agent, finished: Sequence[str]) -> dict[str, Any]:
    """A note of the repertoire after these steps, if the caregiver has had no part in it yet."""
    if agent.turns:
        return {}
    kept = [action.id for action in agent.repertoire()]
    return {"alone": {"steps": list(finished), "actions": agent.next_action, "kept": kept}}


def found_alone(recalled: Change) -> tuple[list[str], Change]:
    """The steps that a memory finished before its first turn, and the memory as it was then."""
    notes = {note.key: note for note in recalled.notes}
    alone = json.loads(notes["alone"].text) if "alone" in notes else {}
    if not alone.get("kept"):
        raise ValueError("that memory has no repertoire yet: its discovery has not finished")
    kept, steps = set(alone["kept"]), alone["steps"]
    actions = [replace(a, kept=a.id in kept) for a in recalled.actions if a.id < alone["actions"]]
    keys = ["alone", "synthesiser", *(f"step {name}" for name in steps)]
    carried = [*(notes[key] for key in keys if key in notes), Note("finished", json.dumps(steps))]
    return steps, Change(actions=tuple(actions), notes=tuple(carried))


def known_of_sounds(recalled: Change) -> Change:
    """The units in use and all that has been learnt of them, with no word, turn or audio."""
    if not recalled.models:
        raise ValueError(
            "that Elija has no acoustic model: it has not finished babbling with units"
        )
    used = {unit for model in recalled.models for unit in model.units.tolist()}
    return Change(
        actions=tuple(action for action in recalled.actions if action.id in used),
        notes=tuple(note for note in recalled.notes if note.key == "synthesiser"),
        units=tuple(unit for unit in recalled.units if unit.action in used),
        models=recalled.models,
        speakers=tuple(replace(speaker, turn=-1) for speaker in recalled.speakers),
    )
