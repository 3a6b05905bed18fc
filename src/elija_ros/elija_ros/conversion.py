"""Values to messages and back, field by field, guided by the value's type hints.

A dataclass and its message have the same field names. A one-dimensional array is a sequence, and
a two-dimensional one a ``Matrix``. A list may be a ``...Batch``, which holds each field of all its
items end to end, so that a thousand patterns cost a few copies and no Python objects.
"""

from __future__ import annotations

import array
import dataclasses
import importlib
import math
from collections.abc import Callable, Mapping
from functools import cache
from itertools import accumulate
from operator import attrgetter
from types import GenericAlias
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from elija_msgs.msg import Matrix
from numpy.typing import NDArray

from elija_core.audio_files import MAX_RATE_HZ, MIN_RATE_HZ
from elija_core.sound import Sound

T = TypeVar("T")

_TYPE_CODES = {"float": "f", "double": "d", "uint8": "B", "int32": "i", "uint32": "I", "int64": "q"}
_SHAREABLE = {"durations_s", "betas", "trajectory", "centres_hz"}
"""The fields of a batch in which one item may stand for all."""


class Codec(NamedTuple):
    """Turns one type of value into one type of field, and back."""

    pack: Callable[[Any], Any]
    unpack: Callable[[Any], Any]


def to_message(value: Any, message_type: Any) -> Any:
    """The message that holds a dataclass's fields."""
    return _record(value.__class__, message_type).pack(value)


def from_message(message: Any, kind: Callable[..., T]) -> T:
    """The dataclass that holds a message's fields. ``ValueError`` if they contradict each other."""
    value: T = _record(kind, message.__class__).unpack(message)
    return value


def codecs(hints: Mapping[str, Any], message_type: Any) -> dict[str, Codec]:
    """A codec for each named field of a message, given the type hint of its value."""
    fields = message_type.get_fields_and_field_types()
    return {name: _codec(hint, fields[name]) for name, hint in hints.items()}


def checked_rate(rate_hz: int) -> int:
    if not MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ:
        raise ValueError(f"a sound is at {rate_hz} Hz; expected {MIN_RATE_HZ} to {MAX_RATE_HZ} Hz")
    return rate_hz


def matrix_message(matrix: NDArray[Any]) -> Any:
    rows, columns = _checked(matrix.shape, 2)
    return Matrix(rows=rows, columns=columns, values=_filled(array.array("f"), matrix))


def matrix_of(message: Any) -> NDArray[np.float32]:
    return _cut(message.values, [(message.rows, message.columns)])[0]


def _filled(sequence: array.array[Any], values: Any) -> array.array[Any]:
    """Append values in one copy. Given an ndarray, a message would take it item by item."""
    sequence.frombytes(np.ascontiguousarray(values, sequence.typecode).ravel().view("B").data)
    return sequence


def _codec(hint: Any, field: str) -> Codec:
    if field.startswith("sequence<"):
        return _sequence(hint, field.removeprefix("sequence<").removesuffix(">"))
    if hint is str:
        return Codec(str, _intact)
    if "/" not in field:
        return Codec(next(base for base in (bool, int, float) if issubclass(hint, base)), hint)
    package, name = field.split("/")
    message_type = getattr(importlib.import_module(f"{package}.msg"), name)
    if name == "Matrix":
        return Codec(matrix_message, matrix_of)
    if name == "VectorBatch":
        return _arrays(message_type, ("lengths",))
    if name == "MatrixBatch":
        return _arrays(message_type, ("rows", "columns"))
    if name.endswith("Batch"):
        return _batch(get_args(hint)[0], message_type)
    return _record(hint, message_type)


def _sequence(hint: Any, item_field: str) -> Codec:
    if get_origin(hint) is np.ndarray:
        code = _TYPE_CODES[item_field]
        return Codec(
            lambda values: _filled(array.array(code), values), lambda held: np.asarray(held, code)
        )
    pack, unpack = _codec(get_args(hint)[0], item_field)
    collect = tuple if get_origin(hint) is tuple else list
    return Codec(lambda items: list(map(pack, items)), lambda held: collect(map(unpack, held)))


@cache
def _record(kind: Any, message_type: Any) -> Codec:
    fields, make = codecs(_hints(kind), message_type).items(), _maker(kind)
    return Codec(
        lambda value: message_type(**{name: c.pack(getattr(value, name)) for name, c in fields}),
        lambda message: make(*[c.unpack(getattr(message, name)) for name, c in fields]),
    )


def _batch(kind: Any, message_type: Any) -> Codec:
    hints = {name: GenericAlias(list, (hint,)) for name, hint in _hints(kind).items()}
    fields, make = codecs(hints, message_type).items(), _maker(kind)

    def pack(items: Any) -> Any:
        message = message_type()
        for name, codec in fields:
            column = list(map(attrgetter(name), items))
            shared = name in _SHAREABLE and len(set(map(id, column))) == 1
            setattr(message, name, codec.pack(column[:1] if shared else column))
        return message

    def unpack(message: Any) -> list[Any]:
        columns = {name: codec.unpack(getattr(message, name)) for name, codec in fields}
        count = len(next(iter(columns.values())))
        for name in _SHAREABLE & columns.keys():
            columns[name] *= count if count and len(columns[name]) == 1 else 1
        _check_same_length(message_type, columns)
        return list(map(make, *columns.values()))

    return Codec(pack, unpack)


def _arrays(message_type: Any, axes: tuple[str, ...]) -> Codec:
    def pack(arrays: list[NDArray[Any]]) -> Any:
        if not arrays:
            return message_type()
        shapes = [each.shape for each in arrays]
        for shape in set(shapes):
            _checked(shape, len(axes))
        message = message_type(**dict(zip(axes, zip(*shapes, strict=True), strict=True)))
        values = message.values  # Filled where it lies, since setting a field copies it.
        values.append(0)
        values *= sum(map(math.prod, shapes))
        np.concatenate(
            arrays if len(axes) == 1 else [a.ravel() for a in arrays], out=np.asarray(values)
        )
        return message

    def unpack(message: Any) -> list[NDArray[np.float32]]:
        sizes = {axis: getattr(message, axis) for axis in axes}
        _check_same_length(message_type, sizes)
        return _cut(message.values, list(zip(*sizes.values(), strict=True)))

    return Codec(pack, unpack)


def _cut(values: array.array[float], shapes: list[tuple[int, ...]]) -> list[NDArray[np.float32]]:
    sizes = list(map(math.prod, shapes))
    if sum(sizes) != len(values):
        raise ValueError(f"an array holds {len(values)} values, but its sizes give {sum(sizes)}")
    flat = np.asarray(values, np.float32)
    if len(set(shapes)) == 1:
        return list(flat.reshape(len(shapes), *shapes[0]))
    places = zip(accumulate(sizes), sizes, shapes, strict=True)
    return [flat[end - size : end].reshape(shape) for end, size, shape in places]


def _intact(text: str) -> str:
    """rclpy puts this mark in place of bytes that it can't decode."""
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise ValueError(f"the string {text[:40]!r} was not UTF-8")
    return text


def _checked(shape: tuple[int, ...], dimensions: int) -> tuple[int, ...]:
    if len(shape) != dimensions:
        raise ValueError(f"an array has shape {shape}; expected {dimensions} dimensions")
    return shape


def _check_same_length(message_type: Any, columns: Mapping[str, Any]) -> None:
    if len(set(map(len, columns.values()))) > 1:
        counts = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
        raise ValueError(f"a {message_type.__name__} has {counts}; expected as many of each")


def _maker(kind: Any) -> Any:
    if kind is Sound:
        return lambda samples, rate_hz: Sound(samples, checked_rate(rate_hz))
    return kind


def _hints(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}
