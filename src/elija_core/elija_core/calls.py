"""Calling a peer's method on many items, whether the peer is in this process or another."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")


class RemoteMethod(ABC):
    """A method of a peer in another process, which can work while its caller does."""

    @abstractmethod
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """Call it once, and wait for the result."""

    @abstractmethod
    def pipelined(self, items: Iterable[Any], **options: Any) -> Iterator[Any]:
        """Each item's result, in order, with the next calls under way while one is in use."""


def call_each(method: Callable[..., T], items: Iterable[Any], **options: Any) -> Iterator[T]:
    """``method(item, **options)`` for each item, in order. A `RemoteMethod` is pipelined."""
    if isinstance(method, RemoteMethod):
        return method.pipelined(items, **options)
    return map(partial(method, **options), items)
