"""Values to messages and back, field by field, guided by the value's type hints.

A dataclass and its message have the same field names. A one-dimensional array is a sequence, and
a two-dimensional one a ``Matrix``. A list may be a ``...Batch``, which holds each field of all its
items end to end, so that a thousand patterns cost a few copies and no Python objects. There, a
field of `SharedFloats` may hold one item that stands for all.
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
from elija_msgs.msg import Matrix, MatrixBatch, VectorBatch
from numpy.typing import NDArray
from rosidl_parser.definition import AbstractGenericString, AbstractNestedType, NamespacedType

from elija_core.audio_files import MAX_RATE_HZ, MIN_RATE_HZ
from elija_core.sound import SHAREABLE, Sound

T = TypeVar("T")

_TYPE_CODES = {"float": "f", "double": "d", "uint8": "B", "int32": "i", "uint32": "I", "int64": "q"}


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
    fields = _fields(message_type)
    return {name: _codec(hint, fields[name]) for name, hint in hints.items()}


def check_utf8(value: Any) -> None:
    """Refuse a message with a string in which rclpy has marked bytes that it couldn't decode."""
    if isinstance(value, str):
        if "\N{REPLACEMENT CHARACTER}" in value:
            raise ValueError(f"the string {value[:40]!r} was not UTF-8")
    elif isinstance(value, list):
        for item in value:
            check_utf8(item)
    else:
        for name in _textual_fields(value.__class__):
            check_utf8(getattr(value, name))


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


def _codec(hint: Any, field: Any) -> Codec:
    """``field`` is the field's type, as rosidl describes it."""
    if isinstance(field, AbstractNestedType):
        return _sequence(hint, field.value_type)
    if not isinstance(field, NamespacedType):
        return Codec(next(base for base in (str, bool, int, float) if issubclass(hint, base)), hint)
    message_type = _message_type(field)
    if message_type is Matrix:
        return Codec(matrix_message, matrix_of)
    if message_type is VectorBatch:
        return _arrays(message_type, ("lengths",))
    if message_type is MatrixBatch:
        return _arrays(message_type, ("rows", "columns"))
    if get_origin(hint):  # A list of values, in one message.
        return _batch(get_args(hint)[0], message_type)
    return _record(hint, message_type)


def _message_type(field: Any) -> Any:
    return getattr(importlib.import_module(".".join(field.namespaces)), field.name)


@cache
def _textual_fields(message_type: Any) -> list[str]:
    """Those that hold a string, at any depth."""

    def is_textual(field: Any) -> bool:
        if isinstance(field, AbstractNestedType):
            return is_textual(field.value_type)
        if isinstance(field, NamespacedType):
            return bool(_textual_fields(_message_type(field)))
        return isinstance(field, AbstractGenericString)

    return [name for name, field in _fields(message_type).items() if is_textual(field)]


def _fields(message_type: Any) -> dict[str, Any]:
    names = message_type.get_fields_and_field_types()
    return dict(zip(names, message_type.SLOT_TYPES, strict=True))


def _sequence(hint: Any, item_field: Any) -> Codec:
    if get_origin(hint) is np.ndarray:
        code = _TYPE_CODES[item_field.typename]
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
    marked = get_type_hints(kind, include_extras=True)
    shareable = {name for name in hints if SHAREABLE in get_args(marked[name])}

    def pack(items: Any) -> Any:
        message = message_type()
        for name, codec in fields:
            column = list(map(attrgetter(name), items))
            shared = name in shareable and len(set(map(id, column))) == 1
            setattr(message, name, codec.pack(column[:1] if shared else column))
        return message

    def unpack(message: Any) -> list[Any]:
        columns = {name: codec.unpack(getattr(message, name)) for name, codec in fields}
        count = len(next(iter(columns.values())))
        for name in shareable:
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
        for each in arrays:  # Filled where it lies, since setting a field copies it.
            _filled(message.values, each)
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
    places = zip(accumulate(sizes), sizes, shapes, strict=True)
    return [flat[end - size : end].reshape(shape) for end, size, shape in places]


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
