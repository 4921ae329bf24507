"""The `copy` module."""

from collections import deque
from itertools import pairwise
from typing import Any

from plywise.compiler.positions import Position
from plywise.compiler.prelude.builtins import identity
from plywise.compiler.prelude.primitives import (
    detached,
    extent_of,
    fail,
    is_immutable,
    refuse,
    twin_of,
)
from plywise.compiler.prelude.sets import in_any_order


def copy_(value: Any, /) -> Any:
    if hasattr(value, "__array_function__"):
        return value.copy()
    if is_immutable(value) or isinstance(value, tuple | frozenset):
        return value
    if isinstance(value, list | set | dict | bytearray | deque):
        return value.copy()
    return value.__copy__() if hasattr(value, "__copy__") else twin_of(value, identity)


def deepcopy_(value: Any, /) -> Any:
    """Python's copy would share whatever the original does, so sharing is left to Python."""
    if isinstance(value, Position) or hasattr(value, "__array_function__"):
        return value.copy()
    if (twin := detached(value)) is not None:
        return twin
    extents: list[tuple[int, int]] = []
    twin = _deep_copy(value, extents, is_whole=True)
    extents.sort()
    if any(start < end for (_, end), (start, _) in pairwise(extents)):
        fail("deepcopy() met one list or object twice")
    return twin


def _deep_copy(value: Any, extents: Any, is_whole: bool = False) -> Any:
    if is_immutable(value):
        return value
    if isinstance(value, tuple) or hasattr(value, "__array_function__"):
        refuse("deepcopy() of an array or a tuple of lists, inside something else,")
    if (extent := extent_of(value)) is not None:
        extents.append(extent)
    elif not is_whole:  # A table's rows have lost their identity.
        fail("deepcopy() met a constant's inner lists")
    if isinstance(value, Position):
        return value.copy()
    if (twin := detached(value)) is not None:
        return twin
    if type(value) is list:
        return [_deep_copy(part, extents) for part in value]
    if type(value) is dict:
        return {_as_key(key): _deep_copy(part, extents) for key, part in value.items()}
    if type(value) is set:  # Python builds it anew, and does not copy its table.
        return {_as_key(member) for member in in_any_order(value)}
    if isinstance(value, dict) and all(is_immutable(part) for part in value.values()):
        return value.copy()
    return twin_of(value, lambda part: _deep_copy(part, extents))


def _as_key(key: Any) -> Any:
    if not is_immutable(key):
        refuse("deepcopy() of a set or a dict whose keys could change")
    return key
