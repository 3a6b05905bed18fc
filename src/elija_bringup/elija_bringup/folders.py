"""The folder that a run writes, and the record in it of how the run was set up."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from elija_bringup.word_lists import file_name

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
    """Every setting, defaults included, but for the word list and the memory's path."""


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
    def clips(self) -> Path:
        return self.path / "words"

    def clip(self, word: str) -> Path:
        return self.clips / file_name(word)

    def read_recipe(self) -> Recipe:
        if not self.recipe.exists():
            raise ValueError(f"{self.path} is not a folder from `elija learn`: it has no run.json")
        try:
            return Recipe.model_validate_json(self.recipe.read_bytes())
        except ValidationError as error:
            raise ValueError(f"{self.recipe} is damaged: {error.errors()[0]['msg']}") from error

    def fingerprint(self) -> str:
        """A digest that changes when any clip does."""
        digest = hashlib.sha256()
        for clip in sorted(self.clips.glob("*.wav")):
            digest.update(clip.name.encode() + clip.read_bytes())
        return digest.hexdigest()[:16]


def replace_text(path: Path, text: str) -> None:
    """Write a file so that a crash or a full disk leaves the old one whole."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
