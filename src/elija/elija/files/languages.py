"""Language files, which a researcher writes. docs/languages.md has the format."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from elija.files.text import read_yaml
from elija_caregiver.languages import Language
from elija_core.errors import first_invalid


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
    for key in document.keys() - Language.model_fields.keys():
        raise ValueError(
            f"{path}: {key} is not one of the keys: {', '.join(Language.model_fields)}"
        )
    try:
        return Language.model_validate({key: each for key, each in document.items() if each != ""})
    except ValidationError as error:
        raise ValueError(f"{path}: {first_invalid(error)}") from error
