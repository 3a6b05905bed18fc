"""Errors as one line."""

import errno

import pytest
from pydantic import BaseModel, Field, ValidationError

from elija_core.errors import first_invalid, one_line


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (ValueError("two\n  lines"), "two lines"),
        (OSError(errno.ENOSPC, "No space", "a\nb\udce9"), "a b?: No space"),
        (MemoryError(), "out of memory"),
        (KeyError("x"), "KeyError: 'x'"),
    ],
)
def test_an_error_is_one_line_of_utf_8(error, line):
    assert one_line(error) == line


class Model(BaseModel):
    sizes: list[int] = Field(max_length=2)


@pytest.mark.parametrize(
    ("text", "within", "start"),
    [
        ('{"sizes": [1, "x"]}', ["synth"], "synth.sizes.1 is 'x': input should be a valid integer"),
        ("{}", [], "sizes: it is missing"),
        ("{", [], "invalid JSON"),
    ],
)
def test_a_refused_value_is_named_with_its_place(text, within, start):
    with pytest.raises(ValidationError) as raised:
        Model.model_validate_json(text)
    assert first_invalid(raised.value, *within).startswith(start)
