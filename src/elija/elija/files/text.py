"""Reading the small text files that users write."""

from pathlib import Path
from typing import Any

import yaml
from charset_normalizer import from_bytes

MAX_BYTES = 4_000_000
MAX_VALUES = 200_000
MAX_DEPTH = 30

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first that fits is taken. Almost any bytes fit the last."""


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, which includes Latin-1."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB")
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise ValueError(f"{path} is not a text file; save it as plain text in UTF-8")
    return text


def read_yaml(path: Path, *, as_text: bool = False) -> dict[str, Any]:
    """A YAML file of ``key: value`` lines. ``as_text``, words such as no and null stay words."""
    text = read_text(path).replace("\u00a0", " ")
    try:
        _check_size(text)
        document = yaml.load(text, _TextLoader if as_text else _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        tabbed = "".join(text.splitlines()[line : line + 1]).lstrip(" ").startswith("\t")
        advice = "; indent with spaces, not tabs" if tabbed and path.suffix != ".json" else ""
        raise ValueError(f"{path}, line {line + 1}: {error.problem}{advice}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise ValueError(f"{path}: {error}") from error
    if not isinstance(document, dict):
        raise ValueError(f"{path} should hold 'key: value' lines")
    return document


def _check_size(text: str) -> None:
    """An alias counts as all that it stands for, and one within its own anchor has no end."""
    values, sizes = 0, dict[str | None, int]()
    within: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            within.append((event.anchor, values))
            sizes[event.anchor] = MAX_VALUES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = within.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if values > MAX_VALUES or len(within) > MAX_DEPTH:
            raise ValueError(f"it is over the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels")


class _Loader(yaml.CSafeLoader):
    """Refuses a repeated key, of which YAML would silently keep only the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = set()
        for key, _ in node.value:
            if str(key.value) in names:
                problem = f"{key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            names.add(str(key.value))
        return super().construct_mapping(node, deep)


class _TextLoader(_Loader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return super().resolve(kind, value, (False, False))
