"""The depth-first traversal that formatters share. It has no limit on depth."""

from collections.abc import Iterator
from types import GeneratorType
from typing import TypeAlias, TypeVar, cast

T = TypeVar("T")
Recursive: TypeAlias = Iterator[T | "Recursive[T]"]
"""A recursive generator that yields each call to itself, where it would `yield from` it."""


def depth_first(top: Recursive[T]) -> Iterator[T]:
    """The items of a recursive generator, in order, without using Python's call stack."""
    stack = [top]
    while stack:
        for item in stack[-1]:
            if type(item) is GeneratorType:
                stack.append(item)
                break
            yield cast("T", item)
        else:
            stack.pop()
