"""Language files, which a researcher writes. docs/languages.md has the format."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from elija.files.text import read_yaml
from elija_caregiver.languages import Language

_SHAPES = {
    "dict_type": "should be 'key: value' pairs",
    "tuple_type": "should be a list, such as [a, b]",
    "string_type": "should be one piece of text; put it in quotes",
    "string_too_short": "is empty",
    "missing": "is missing",
    "extra_forbidden": f"is not one of the keys: {', '.join(Language.model_fields)}",
}
"""What is wrong with a value, by pydantic's name for the fault."""
_PATTERNS = {
    "code": "should be a tag such as pt or pt-br",
    "voice": "should be one that `espeak-ng --voices` lists, with no variant",
}


def is_language_file(name: object) -> bool:
    """Whether a language is given as a file, and not by the code of one that ships."""
    return isinstance(name, str) and bool(Path(name).suffix or "/" in name)


def beside(folder: Path, settings: dict[str, Any]) -> dict[str, Any]:
    """Settings from a file in ``folder``, with a language file's path taken from there."""
    own = settings.get("caregiver", {})
    if not is_language_file(name := own.get("language")):
        return settings
    return settings | {"caregiver": own | {"language": str(folder / Path(name).expanduser())}}


def read_language(path: Path) -> Language:
    """The language in a YAML file. Raises ``ValueError`` with the first key that is wrong."""
    return language_of(read_yaml(path.expanduser(), as_text=True), path)


def language_of(document: Mapping[str, Any], path: Path | str) -> Language:
    """The language in a file's contents. ``path`` is for the error."""
    try:
        return Language.model_validate({key: each for key, each in document.items() if each != ""})
    except ValidationError as error:
        # A mistyped key explains the one that is then missing.
        fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        where = ": ".join(str(part) for part in fault["loc"] if isinstance(part, str))
        reason = _SHAPES.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        if fault["type"] == "string_pattern_mismatch":
            reason = _PATTERNS.get(where, "should be a phoneme's name in espeak-ng")
        elif where and fault["type"] not in _SHAPES:
            where, reason = f"{where}:", reason[0].lower() + reason[1:]
        raise ValueError(f"{path}: {where} {reason}" if where else f"{path}: {reason}") from error
