"""An error as the one line that a user reads."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

_PLAINLY = {
    "missing": "it is missing",
    "dict_type": "it should be 'key: value' pairs",
    "list_type": "it should be a list, such as [a, b]",
    "tuple_type": "it should be a list, such as [a, b]",
    "string_type": "it should be one piece of text; put it in quotes",
}
"""For those who write YAML, and not Python."""


def one_line(error: BaseException) -> str:
    """An error's cause. One that no user could have caused is given its type too."""
    if isinstance(error, MemoryError):
        text = "out of memory"
    elif isinstance(error, OSError) and error.filename and error.strerror:
        text = f"{error.filename}: {error.strerror}"
    elif isinstance(error, ValueError | OSError | RuntimeError | ImportError):
        text = str(error)
    else:
        text = f"{type(error).__name__}: {error}"
    return " ".join(text.split()).encode(errors="replace").decode()


def first_invalid(error: ValidationError, *within: str) -> str:
    """The first value that pydantic refused, as ``synth.scale is 9: input should be ...``.

    ``within`` are the names that lead to the model, such as its node's.
    """
    fault = error.errors()[0]
    where = ".".join(map(str, (*within, *fault["loc"])))
    if fault["loc"] and fault["type"] != "missing":
        where += f" is {fault['input']!r:.80}"
    reason = _PLAINLY.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    reason = reason[:1].lower() + reason[1:]
    return f"{where}: {reason}" if where else reason
