"""Deciding a run's recipe, and whether it may go on in a folder that already holds a run."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from elija.files.languages import is_language_file, read_language
from elija.files.word_lists import Entry, distinct, pronunciations, tidy
from elija.graph.description import NodeSpec
from elija.runs.approval import check_approved
from elija.runs.folders import Folder, NodeSettings, Recipe
from elija.runs.origins import folder_of, without_finding_sounds
from elija.settings import FIRST_RELEASE, RAISED, merged, read_preset, unknown, validated
from elija_caregiver.languages import Language
from elija_core.memory import Change, Note

_SET_ELSEWHERE = {
    "caregiver": {"words": "--words", "pronunciations": "--words", "definition": "--language"},
    "memory": {"path": "--out"},
}
"""The settings that `node_settings` adds, each with the option that it comes from."""
_FREE_TO_CHANGE = {"threads"}
"""Settings that alter how fast a run goes, and nothing of what it learns."""


def plan(
    nodes: Mapping[str, NodeSpec],
    preset: str | None,
    overrides: NodeSettings,
    words: Sequence[str] | None,
    earlier: Recipe | None,
    origin: str | None = None,
    release: str = "",
) -> Recipe:
    """Lay the overrides over the preset or, if none is named, over the earlier run's settings.

    ``release`` is as in `read_preset`.
    """
    cores = {name: node.core for name, node in nodes.items() if node.core}
    base: Mapping[str, Any]
    if earlier and not preset:
        preset = earlier.preset
        base = {n: own for n, own in earlier.settings.items() if earlier.cores[n] == cores.get(n)}
    else:
        preset = preset or (RAISED if origin else "default")
        if earlier and "tunes" not in earlier.settings["executive"].get("course", {}):
            release = FIRST_RELEASE  # Every later run of a preset that has changed has that step.
        below = {name: nodes[name].parameters for name in cores}
        own = read_preset(preset, cores, (), release)
        if "course" not in own.get("executive", {}):
            own = merged(read_preset("default", cores, (), release), own)
        base = merged(below, own)
    chosen = merged(base, overrides)
    count, presets_origin = chosen.pop("first_words", None), chosen.pop("from", None)
    origin = origin or (earlier and earlier.origin) or presets_origin
    for node in chosen.keys() - cores.keys():
        raise ValueError(unknown("node", node, cores))
    for node, options in _SET_ELSEWHERE.items():
        for key in options.keys() & chosen.get(node, {}).keys():
            raise ValueError(f"{node}.{key} is not a setting to give here; use {options[key]}")
    file = None
    if is_language_file(name := chosen.get("caregiver", {}).get("language")):
        file = read_language(Path(name)).model_dump(mode="json", exclude_defaults=True)
        chosen = merged(chosen, {"caregiver": {"language": file["code"]}})
    settings = _resolved(cores, chosen)
    if earlier and "edition" not in overrides.get("synth", {}):
        keep_edition(settings, earlier)
    elif origin and not earlier:
        keep_edition(settings, Folder(folder_of(origin)).read_recipe())
    if origin:
        settings["executive"]["course"] = without_finding_sounds(settings["executive"]["course"])
    language = settings["caregiver"].get("language", "en")
    if earlier and earlier.language == language:
        file = file or earlier.language_file
    recipe = Recipe(
        preset=preset,
        language=language,
        language_file=file,
        words=[],
        cores=cores,
        settings=settings,
        repertoire=earlier.repertoire if earlier else None,
        origin=origin,
    )
    old = [Entry(w, earlier.pronunciations.get(w, "")) for w in earlier.words] if earlier else []
    new = tidy(words) if words is not None else old or first_words(recipe.spoken())[:count]
    entries = tidy([*old, *new])
    recipe.words, recipe.pronunciations = list(map(str, entries)), pronunciations(entries)
    return recipe


def keep_edition(settings: NodeSettings, source: Recipe) -> None:
    """Go back to the edition of the tract that the source's patterns were learnt on."""
    own, theirs = settings["synth"], source.settings["synth"]
    if "edition" in own and "edition" in theirs:
        own["edition"] = min(own["edition"], theirs["edition"])


def choices(language: str | None, voice: str | None, seed: int | None) -> NodeSettings:
    """The settings that these options stand for."""
    chosen: NodeSettings = {
        "caregiver": {"language": language, "voice": voice, "seed": seed},
        "executive": {"seed": seed},
    }
    return {
        node: {key: value for key, value in values.items() if value is not None}
        for node, values in chosen.items()
    }


def first_words(language: Language) -> list[str]:
    """The default list of a language."""
    if not language.first_words:
        raise ValueError(f"the file of {language.name} has no first_words; give --words")
    return tidy(language.first_words)


def check_same_run(folder: Folder, earlier: Recipe, recipe: Recipe) -> None:
    """Refuse to go on with other settings than the folder's memory was learnt with."""
    if recipe.repertoire != earlier.repertoire:
        raise ValueError(f"{folder.path} began with another repertoire; give another --out")
    if recipe.origin != earlier.origin:
        raise ValueError(f"{folder.path} did not start from {recipe.origin}; give another --out")
    if changes := _changes(earlier, recipe):
        raise ValueError(
            f"{folder.path} holds a run with other settings ({changes}):"
            " give another --out, or give only --out to resume it"
        )
    # The order of a language's phones counts, and that of the file's keys was fixed in reading it.
    if json.dumps(recipe.language_file) != json.dumps(earlier.language_file):
        raise ValueError(
            f"{folder.path} began with another definition of {earlier.language!r}:"
            " give another --out, or leave out --language to resume it"
        )
    for word in earlier.words:
        if recipe.pronunciations.get(word) != earlier.pronunciations.get(word):
            raise ValueError(
                f"{folder.path} has {word!r} with no pronunciation given; give another --out"
            )


def check_own_memory(folder: Folder, recipe: Recipe, record: Change) -> None:
    """Refuse to go on with a memory that has been emptied, or swapped for another run's."""
    notes = {note.key: note.text for note in record.notes}
    if not notes and folder.summary.exists():
        raise ValueError(f"{folder.memory} is empty, though its run had finished; restore a copy")
    kept = Recipe.model_validate_json(notes["recipe"]) if "recipe" in notes else recipe
    check_approved(kept, folder.memory, given=[recipe.cores, recipe.settings])
    if changes := _changes(kept, recipe):
        raise ValueError(
            f"{folder.memory} was learnt with other settings than run.json holds ({changes})"
        )


def node_settings(recipe: Recipe, folder: Folder, *, read_only: bool = False) -> NodeSettings:
    """What each core is built with."""
    words = distinct(recipe.words)
    ipa = {word: recipe.pronunciations[word] for word in words if word in recipe.pronunciations}
    if_used = {"pronunciations": ipa, "definition": recipe.language_file}
    own = {
        "caregiver": {"words": words, **{key: each for key, each in if_used.items() if each}},
        "memory": {"path": str(folder.memory.resolve()), "read_only": read_only},
    }
    return merged(recipe.settings, own)


def recipe_note(recipe: Recipe) -> Note:
    """The recipe as the memory keeps it: with no spelling or phone, and nothing of this machine."""
    settings = {
        node: {key: value for key, value in own.items() if key not in _FREE_TO_CHANGE}
        for node, own in recipe.settings.items()
    }
    bare: dict[str, Any] = {"preset": "", "settings": settings, "repertoire": None, "origin": None}
    bare |= {"words": [], "language_file": None, "pronunciations": {}}
    return Note("recipe", recipe.shareable().model_copy(update=bare).model_dump_json())


def _changes(before: Recipe, after: Recipe) -> str:
    """The first differences, if any. A setting that is newer than a recipe has its default."""
    old, new = ({"core": r.cores, **_resolved(r.cores, r.settings)} for r in (before, after))
    changes = list(differences(old, new))
    more = f", and {len(changes) - 2} more" if len(changes) > 2 else ""
    return "; ".join(changes[:2]) + more


def _resolved(cores: Mapping[str, str], chosen: NodeSettings) -> NodeSettings:
    return {
        node: validated(node, core, chosen.get(node, {})).model_dump(
            mode="json", exclude=set(_SET_ELSEWHERE.get(node, ()))
        )
        for node, core in cores.items()
    }


def differences(before: Any, after: Any, path: str = "") -> Iterator[str]:
    """A phrase for each setting that changes what is learnt, and is not the same in both."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            if key not in _FREE_TO_CHANGE:
                yield from differences(before.get(key), after.get(key), f"{path}.{key}")
        if path.endswith(".course") and list(before) != list(after):
            yield f"{path[1:]} had the steps {', '.join(before)}"
    elif before != after:
        yield f"{path[1:]} was {before!r:.60}, not {after!r:.60}"
