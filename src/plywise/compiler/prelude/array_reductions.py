"""What reduces a whole array, or one of its lines, to a number."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from plywise.compiler.directives import outline
from plywise.compiler.prelude.primitives import fail, item

if TYPE_CHECKING:
    from plywise.compiler.prelude.arrays import Grid


def wide(dtype: Any) -> Any:
    if issubclass(dtype, np.floating):
        return dtype
    return np.uint64 if issubclass(dtype, np.unsignedinteger) else np.int64


def any_(grid: Grid) -> Any:
    return np.bool_(any(grid.values()))


def all_(grid: Grid) -> Any:
    return np.bool_(all(grid.values()))


def max_(grid: Grid) -> Any:
    return max(_numbers(grid))


def min_(grid: Grid) -> Any:
    return min(_numbers(grid))


def argmax(grid: Grid) -> Any:
    return np.int64(grid.listed().index(max_(grid)))


def argmin(grid: Grid) -> Any:
    return np.int64(grid.listed().index(min_(grid)))


def _numbers(grid: Grid) -> Iterator[Any]:
    for value in grid.values():
        if value != value:
            fail("an array held NaN")
        yield value


def prod(grid: Grid) -> Any:
    total = wide(grid.dtype)(1)
    for value in grid.values():
        total = total * value
    return total


def sum_(grid: Grid) -> Any:
    if grid.dtype is np.float64 and grid.is_packed():
        return np.float64(0.0 + _pairwise(grid.cells, grid.first, grid.size))
    return exact_sum(grid)


def exact_sum(grid: Grid) -> Any:
    """Where NumPy's order of adding is not known, floats must be such that none rounds."""
    total = wide(grid.dtype)(0)
    for value in grid.values():
        most = 2**30 if grid.dtype is np.float64 else 2**12
        is_exact = not issubclass(grid.dtype, np.floating) or (
            abs(value) + abs(total) < most and value * 1024 % 1 == 0
        )
        if not is_exact:
            fail("a sum of floats would depend on NumPy's order")
        total = total + value
    return total


@outline
def _pairwise(cells: Any, first: int, count: int) -> float:
    """NumPy adds eight running sums, and halves anything long."""
    if count > 128:
        half = count // 16 * 8
        return _pairwise(cells, first, half) + _pairwise(cells, first + half, count - half)
    total, whole_rows = 0.0, count // 8 * 8
    if whole_rows:
        sums = [0.0] * 8
        for index in range(whole_rows):
            sums[index % 8] += float(item(cells, first + index))
        total = ((sums[0] + sums[1]) + (sums[2] + sums[3])) + (
            (sums[4] + sums[5]) + (sums[6] + sums[7])
        )
    for index in range(whole_rows, count):
        total += float(item(cells, first + index))
    return total
