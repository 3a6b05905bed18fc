"""The folder that a run writes, and the record in it of how the run was set up."""

from __future__ import annotations

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from typing import Any, Self

from pydantic import (
    BaseModel,
    SerializerFunctionWrapHandler,
    ValidationError,
    model_serializer,
    model_validator,
)

from elija.files.languages import language_of
from elija.files.word_lists import file_name
from elija.runs.caregiver_names import SIMULATED, name_of
from elija_caregiver.languages import Language, language_named
from elija_core.audio_files import recordings_in
from elija_core.errors import first_invalid
from elija_core.files import replace_file

_OF_MAEDA = {"scale", "growth", "f0_hz", "extended", "breathing"}
"""Settings that mark Elija's own synthesiser, or a subclass of it."""

NodeSettings = dict[str, dict[str, Any]]
"""Each node's settings, by the node's name."""


class Recipe(BaseModel):
    """All that decides what a run learns. The spellings stay here, out of Elija's memory."""

    preset: str
    language: str
    words: list[str]
    cores: dict[str, str]
    """Each node's core, as ``package.module:Class``."""
    settings: NodeSettings
    """Every setting, defaults included, but for those that `node_settings` adds."""
    caregivers: list[str] = [SIMULATED]
    """Who has taught it, the latest last: "simulated", "live", or "recordings" and a tag."""
    repertoire: str | None = None
    """The run whose discovery this one started from."""
    origin: str | None = None
    """Either "raised", or the run whose sounds this one started from."""
    language_file: dict[str, Any] | None = None
    """What the file held, if the language was given as one."""
    pronunciations: dict[str, str] = {}
    """The IPA that the word list gave, by entry."""

    @model_validator(mode="after")
    def _first_edition_if_unnamed(self) -> Self:
        """A run from before the tract had editions keeps the first, so it sounds as it did."""
        if self.settings.get("synth", {}).keys() >= _OF_MAEDA:
            self.settings["synth"].setdefault("edition", 1)
        return self

    @model_serializer(mode="wrap")
    def _without_unused(self, dump: SerializerFunctionWrapHandler) -> Any:
        """So a run that uses neither keeps the name that a sweep gave its folder."""
        optional = ("language_file", "pronunciations")
        return {key: each for key, each in dump(self).items() if each or key not in optional}

    def spoken(self) -> Language:
        """The caregiver's language: that of the file, or the one that ships with this code."""
        if self.language_file:
            return language_of(self.language_file, "the run's language")
        return language_named(self.language)

    def shareable(self) -> Recipe:
        """With no path of a caregiver's folder, which formats 1 and 2 kept."""
        return self.model_copy(update={"caregivers": list(map(name_of, self.caregivers))})


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def memory(self) -> Path:
        return self.path / "memory.sqlite"

    @property
    def recipe(self) -> Path:
        return self.path / "run.json"

    @property
    def summary(self) -> Path:
        return self.path / "summary.json"

    @property
    def report(self) -> Path:
        return self.path / "report.html"

    @property
    def evaluation(self) -> Path:
        return self.path / "evaluation.json"

    @property
    def objects(self) -> Path:
        return self.path / "objects.txt"

    @property
    def clips(self) -> Path:
        return self.path / "words"

    def clip(self, word: str) -> Path:
        return self.clips / file_name(word)

    def clip_files(self) -> list[Path]:
        return recordings_in(self.clips) if self.clips.is_dir() else []

    def files(self) -> list[Path]:
        """What a run keeps, which no other output may replace."""
        return [self.memory, self.recipe, *self.clip_files()]

    def write_recipe(self, recipe: Recipe) -> None:
        replace_file(self.recipe, recipe.shareable().model_dump_json(indent=2).encode())

    def read_recipe(self) -> Recipe:
        if self.path.is_file():
            raise ValueError(f"{self.path} is a file; give the folder that `elija learn` wrote")
        if not self.recipe.exists():
            raise ValueError(f"{self.path} is not a folder from `elija learn`: it has no run.json")
        try:
            return Recipe.model_validate_json(self.recipe.read_bytes())
        except ValidationError as error:
            raise ValueError(f"{self.recipe} is damaged: {first_invalid(error)}") from error

    def earlier_recipe(self) -> Recipe | None:
        """The recipe of the run in the folder, or None if a new run would overwrite nothing."""
        if self.path.is_file():
            raise ValueError(f"{self.path} is a file, and --out takes a folder")
        made = (self.memory, self.summary, self.report, self.objects, *self.clip_files())
        for path in filter(Path.exists, made):
            for needed in filterfalse(Path.exists, (self.recipe, self.memory)):
                raise ValueError(
                    f"{path} exists, with no {needed.name} to resume from; give another --out"
                )
        return self.read_recipe() if self.recipe.exists() else None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make the folder if need be, and keep other runs out of it."""
        self.path.mkdir(parents=True, exist_ok=True)
        handle = os.open(self.path, os.O_RDONLY)
        try:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ValueError(f"another Elija is already at work in {self.path}") from None
            yield
        finally:
            os.close(handle)

    def fingerprint(self) -> str:
        """A digest that changes when any clip does."""
        digest = hashlib.sha256()
        for clip in self.clip_files():
            digest.update(clip.name.encode() + clip.read_bytes())
        return digest.hexdigest()[:16]
