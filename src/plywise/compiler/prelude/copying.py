"""The `copy` module."""

from collections import deque
from typing import Any

from plywise.compiler.positions import Position
from plywise.compiler.prelude.primitives import detached, fail, is_immutable, refuse, twin_of
from plywise.compiler.prelude.sets import in_any_order


def copy_(value: Any, /) -> Any:
    if hasattr(value, "__array_function__"):
        return value.copy()
    if is_immutable(value) or isinstance(value, tuple | frozenset):
        return value
    if isinstance(value, list | set | dict | bytearray | deque):
        return value.copy()
    return value.__copy__() if hasattr(value, "__copy__") else twin_of(value)


def deepcopy_(value: Any, /) -> Any:
    if isinstance(value, Position) or hasattr(value, "__array_function__"):
        return value.copy()
    twin = detached(value)
    if twin is not None:
        return twin
    if isinstance(value, list):
        _check_distinct(value)
        return [_copy_row(row) for row in value]
    if type(value) is dict:
        _check_distinct(list(value.values()))
        return {key: _copy_row(row) for key, row in value.items()}
    return _copy_row(value)


def _check_distinct(rows: Any) -> None:
    for index, row in enumerate(rows):
        if not is_immutable(row) and any(row is earlier for earlier in rows[:index]):
            fail("deepcopy() met a container that holds one row twice")


def _copy_row(row: Any) -> Any:
    if is_immutable(row):
        return row
    if not isinstance(row, list | set | dict):
        refuse("deepcopy() of this value")
    for cell in row.values() if isinstance(row, dict) else in_any_order(row):
        if not is_immutable(cell):
            refuse("deepcopy() of anything deeper than a grid")
    if isinstance(row, set):  # Python builds it anew, and does not copy its table.
        return {cell for cell in row}  # noqa: C416
    return row.copy()
