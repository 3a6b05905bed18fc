"""Reading the small text files that users write."""

from pathlib import Path
from typing import Any

import yaml
from charset_normalizer import from_bytes

MAX_BYTES = 4_000_000


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, which includes Latin-1."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB")
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if match is None or "\0" in (text := str(match)):
        raise ValueError(f"{path} is not a text file; save it as plain text in UTF-8")
    return text


def read_yaml(path: Path) -> dict[str, Any]:
    """A YAML file of ``key: value`` lines."""
    try:
        document = yaml.load(read_text(path).replace("\u00a0", " "), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        advice = "; indent with spaces, not tabs" if r"'\t'" in str(error.problem) else ""
        raise ValueError(f"{path}, line {line}: {error.problem}{advice}") from error
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML: {error}") from error
    if not isinstance(document, dict):
        raise ValueError(f"{path} should hold 'key: value' lines")
    return document


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would silently keep only the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = [key.value for key, _ in node.value]
        for place, (key, _) in enumerate(node.value):
            if key.value in names[:place]:
                problem = f"{key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)
