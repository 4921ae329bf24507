"""NumPy's functions, each under its name and an underscore."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from plywise.compiler.prelude.array_shapes import (
    as_shape,
    checked,
    common_shape,
    gathered,
    is_scalar,
    product,
    unravelled,
)
from plywise.compiler.prelude.arrays import (
    Grid,
    as_array,
    as_scalar,
    broadcast,
    converted,
    mapped,
    packed,
    paired,
    vector,
)
from plywise.compiler.prelude.primitives import Missing, fail, number_kind, plain, refuse
from plywise.compiler.prelude.ranges import whole

METHODS = ["all", "any", "argmax", "argmin", "max", "mean", "min", "prod", "sum", "trace"]
METHODS += ["copy", "diagonal", "dot", "nonzero", "ravel", "reshape", "swapaxes", "transpose"]
"""The functions that just call the method of the same name."""


def _by_method(name: str) -> Any:
    def call(a: Any, *arguments: Any, **named: Any) -> Any:
        return getattr(as_array(a), name)(*arguments, **named)

    return call


globals().update({f"{name}_": _by_method(name) for name in METHODS})
amax_, amin_ = _by_method("max"), _by_method("min")


# Making


def array_(source: Any, dtype: Any = None) -> Any:
    made = as_array(source, dtype)
    return made.copy() if isinstance(source, np.ndarray) else made


def asarray_(a: Any, dtype: Any = None) -> Any:
    return as_array(a, dtype)


def full_(shape: Any, fill_value: Any, dtype: Any = None) -> Grid:
    lengths, kind = as_shape(shape), number_kind(type(fill_value) if dtype is None else dtype)
    if min(lengths) < 0:
        raise ValueError
    return packed([converted(fill_value, kind)] * product(lengths), lengths, kind)


def zeros_(shape: Any, dtype: Any = float) -> Grid:
    return full_(shape, 0, dtype)


def ones_(shape: Any, dtype: Any = float) -> Grid:
    return full_(shape, 1, dtype)


def full_like_(a: Any, fill_value: Any, dtype: Any = None) -> Grid:
    return full_(as_array(a).shape, fill_value, as_array(a).dtype if dtype is None else dtype)


def zeros_like_(a: Any, dtype: Any = None) -> Grid:
    return full_like_(a, 0, dtype)


def ones_like_(a: Any, dtype: Any = None) -> Grid:
    return full_like_(a, 1, dtype)


def arange_(*bounds: Any, dtype: Any = int) -> Grid:
    return vector([number_kind(dtype)(number) for number in range(*bounds)], number_kind(dtype))


def eye_(size: int, dtype: Any = float) -> Grid:
    made = zeros_((size, size), dtype)
    for index in range(size):
        made[index, index] = 1
    return made


def indices_(dimensions: Any) -> Grid:
    shape = as_shape(dimensions)
    cells = [np.int64(cell[axis]) for axis in range(len(shape)) for cell in ndindex_(shape)]
    return packed(cells, (len(shape), *shape), np.int64)


def concatenate_(arrays: Any, axis: int = 0) -> Any:
    parts = [as_array(part) for part in arrays]
    is_turned = checked(axis, parts[0].ndim) > 0
    if parts[0].ndim > 2 or any(part.dtype is not parts[0].dtype for part in parts):
        fail("arrays of several types, or of three axes, were joined")
    parts = [part.T if is_turned else part for part in parts]
    if any(part.shape[1:] != parts[0].shape[1:] for part in parts):
        raise ValueError
    shape = (sum(len(part) for part in parts), *parts[0].shape[1:])
    joined = packed([cell for part in parts for cell in part.values()], shape, parts[0].dtype)
    return joined.T.copy() if is_turned else joined


def stack_(arrays: Any) -> Any:
    return as_array([as_array(part) for part in arrays])


def vstack_(tup: Any) -> Any:
    return concatenate_([_as_rows(as_array(part)) for part in tup])


def _as_rows(grid: Grid) -> Any:
    return grid[None] if grid.ndim == 1 else grid


def hstack_(tup: Any) -> Any:
    return concatenate_(tup, -1)


def column_stack_(tup: Any) -> Any:
    return vstack_([as_array(part).T for part in tup]).T.copy()


def append_(arr: Any, values: Any) -> Any:
    more = as_array([values] if is_scalar(values) else values)
    return concatenate_((as_array(arr).flatten(), more.flatten()))


def pad_(array: Any, pad_width: int, mode: str = "constant", constant_values: Any = 0) -> Any:
    inner, width = as_array(array), whole(pad_width)
    if mode != "constant" or inner.ndim != 2 or width < 0:
        fail("pad() was not of a board, with a constant")
    rows, columns = inner.shape
    made = full_((rows + 2 * width, columns + 2 * width), constant_values, inner.dtype)
    made[width : width + rows, width : width + columns] = inner
    return made


# Turning


def flipud_(m: Any) -> Any:
    return as_array(m)[::-1]


def fliplr_(m: Any) -> Any:
    return as_array(m)[:, ::-1]


def flip_(m: Any, axis: Any = None) -> Any:
    grid = as_array(m)
    if grid.ndim > 2:
        refuse("flipping three axes")
    if axis is None or grid.ndim == 1:
        return grid[::-1] if grid.ndim == 1 else grid[::-1, ::-1]
    return grid[:, ::-1] if checked(axis, 2) else grid[::-1]


def rot90_(m: Any, k: int = 1) -> Any:
    grid = as_array(m)
    if grid.ndim != 2:
        refuse("rot90() of anything but a board")
    for _ in range(whole(k) % 4):
        grid = grid.T[::-1]
    return grid


def moveaxis_(a: Any, source: int, destination: int) -> Any:
    return as_array(a).moved(source, destination)


def sliding_window_view_(x: Any, window_shape: Any, axis: Any = None) -> Any:
    grid, window = as_array(x), as_shape(window_shape)
    axes = _AXES[: grid.ndim] if axis is None else as_shape(axis)
    if len(window) != len(axes):
        raise ValueError
    return _windows(grid, window, axes, grid.ndim)


_AXES = (0, 1, 2)


def _windows(grid: Grid, window: Any, axes: Any, ndim: int) -> Any:
    if len(window) == 0:
        return grid
    along = checked(axes[0], ndim)
    if not 0 <= window[0] <= grid.shape[along]:
        raise ValueError
    lengths = [n - (window[0] - 1) * (at == along) for at, n in enumerate(grid.shape)]
    shape = (*gathered(lengths, lambda at: at, grid.shape), window[0])
    wider = grid.view(0, shape, (*grid.steps, grid.steps[along]))
    return _windows(wider, window[1:], axes[1:], ndim)


def apply_along_axis_(func1d: Any, axis: int, arr: Any, *arguments: Any) -> Any:
    if as_array(arr).ndim != 2:
        refuse("apply_along_axis() to anything but a board")
    lines = as_array(arr).moved(axis, -1)
    results = [func1d(line, *arguments) for line in lines]
    if is_scalar(results[0]):
        return as_array(results, type(results[0]))
    return as_array(results, as_array(results[0]).dtype).moved(-1, axis)


def roll_(a: Any, shift: int, axis: Any = None) -> Any:
    grid = as_array(a)
    if axis is None and grid.ndim > 1:
        return roll_(grid.flatten(), shift).reshape(grid.shape)
    if grid.ndim > 2:
        refuse("rolling three axes")
    is_turned = axis is not None and checked(axis, grid.ndim) > 0
    rows = grid.T if is_turned else grid
    cut = -whole(shift) % max(len(rows), 1)
    rolled = concatenate_((rows[cut:], rows[:cut]))
    return rolled.T.copy() if is_turned else rolled


def diag_(v: Any, k: int = 0) -> Any:
    if as_array(v).ndim != 2:
        refuse("diag() of anything but a board")
    return as_array(v).diagonal(k)


# Cell by cell


def _by_operator(function: Any) -> Any:
    def call(x1: Any, x2: Any) -> Any:
        return paired(function, x1, x2)

    return call


add_, subtract_, multiply_ = map(_by_operator, (operator.add, operator.sub, operator.mul))
remainder_, equal_, not_equal_ = map(_by_operator, (operator.mod, operator.eq, operator.ne))


def absolute_(x: Any) -> Any:
    return mapped(abs, x)


def square_(x: Any) -> Any:
    return mapped(lambda cell: cell * cell, x)


def sign_(x: Any) -> Any:
    return mapped(_sign, x)


def _sign(number: Any) -> Any:
    if number != number or isinstance(plain(number), bool):
        fail("sign() met NaN or a bool")
    return type(number)(1 if number > 0 else -1 if number < 0 else 0)


def maximum_(x1: Any, x2: Any) -> Any:
    return paired(lambda one, other: _either(one >= other, other > one, one, other), x1, x2)


def minimum_(x1: Any, x2: Any) -> Any:
    return paired(lambda one, other: _either(one <= other, other < one, one, other), x1, x2)


def _either(is_first: Any, is_second: Any, one: Any, other: Any) -> Any:
    if not is_first and not is_second:
        fail("NaN was compared")
    kind = type(one * 0 + other * 0) if type(one) is not type(other) else type(one)
    return kind(one) if is_first else kind(other)


def outer_(a: Any, b: Any) -> Any:
    return as_array(a).flatten()[:, None] * as_array(b).flatten()


def clip_(a: Any, a_min: Any, a_max: Any) -> Any:
    raised = a if a_min is None else maximum_(a, a_min)
    return raised if a_max is None else minimum_(raised, a_max)


def logical_not_(x: Any) -> Any:
    return ~mapped(np.bool_, x)


def logical_and_(x1: Any, x2: Any) -> Any:
    return mapped(np.bool_, x1) & mapped(np.bool_, x2)


def logical_or_(x1: Any, x2: Any) -> Any:
    return mapped(np.bool_, x1) | mapped(np.bool_, x2)


def isin_(element: Any, test_elements: Any) -> Any:
    wanted = as_array(test_elements)
    return mapped(lambda cell: (wanted == cell).any(), element)


def where_(condition: Any, x: Any = Missing, y: Any = Missing) -> Any:
    mask = as_array(condition)
    if x is Missing:
        return mask.nonzero()
    shape = common_shape(common_shape(mask.shape, _shape_of(x)), _shape_of(y))
    one, other = _one_of(x), _one_of(y)
    kind = type(as_scalar(one) if type(one) is type(other) else paired(operator.mul, one, other))
    made, others = (
        zeros_(shape, kind) if kind is not str else full_(shape, " "),
        broadcast(mask, shape),
    )
    made[:] = y
    chosen = made.copy()
    chosen[:] = x
    made[others.astype(bool)] = chosen[others.astype(bool)]
    return made


def _shape_of(value: Any) -> Any:
    return () if is_scalar(value) else as_array(value).shape


def _one_of(value: Any) -> Any:
    """Something small of a value's type, or of its cells'."""
    kind = type(value) if is_scalar(value) else as_array(value).dtype
    return "1" if kind is str else kind(1)


# Searching and counting


def argwhere_(a: Any) -> Any:
    return as_array(a).where_true()


def flatnonzero_(a: Any) -> Any:
    cells = enumerate(as_array(a).values())
    return vector([np.int64(index) for index, cell in cells if cell], np.int64)


def count_nonzero_(a: Any, axis: Any = None) -> Any:
    total = as_array(a).astype(bool).sum(axis)
    return _COUNT(total) if axis is None else total


_COUNT = type(np.count_nonzero([1]))  # It has changed between versions.


def array_equal_(a1: Any, a2: Any) -> bool:
    one, other = as_array(a1), as_array(a2)
    return one.shape == other.shape and bool((one == other).all())


def diff_(a: Any, *, axis: int = -1) -> Any:
    lines = as_array(a).swapaxes(axis, 0)
    if lines.dtype is np.bool_:
        refuse("diff() of bools")
    return (lines[1:] - lines[:-1]).swapaxes(axis, 0).copy()


def correlate_(a: Any, v: Any, mode: str = "valid") -> Any:
    line, window = as_array(a), as_array(v)
    if mode != "valid":
        fail("a convolution's mode was not `valid`")
    if len(window) > len(line):
        return _slid(window, line)[::-1]
    return _slid(line, window)


def _slid(line: Grid, window: Grid) -> Any:
    starts = range(len(line) - len(window) + 1)
    return as_array([line[start : start + len(window)] @ window for start in starts])


def convolve_(a: Any, v: Any, mode: str = "full") -> Any:
    return correlate_(a, as_array(v)[::-1], mode)


def bincount_(x: Any, *, minlength: int = 0) -> Any:
    values = as_array(x)
    if values.size and values.min() < 0:
        raise ValueError
    counts = zeros_(max(minlength, int(values.max()) + 1 if values.size else 0), int)
    for value in values:
        counts[value] += 1
    return counts


def cumsum_(a: Any) -> Any:
    grid = as_array(a)
    kind = type(grid[:0].sum())
    return vector(list(itertools.accumulate(kind(cell) for cell in grid.values())), kind)


def sort_(a: Any) -> Any:
    grid = as_array(a)
    if grid.ndim != 1:
        refuse("sort() along an axis")
    return vector(sorted(grid.values()), grid.dtype)


def unique_(ar: Any, *, return_counts: bool = False) -> Any:
    grid = as_array(ar)
    values = vector(sorted(set(grid.values())), grid.dtype)
    if not return_counts:
        return values
    return values, vector([(grid == value).sum() for value in values], np.int64)


def unravel_index_(indices: Any, shape: Any) -> Any:
    if not 0 <= indices < product(as_shape(shape)):
        raise ValueError
    return unravelled(np.int64(whole(indices)), as_shape(shape))


def ndindex_(first: Any, *others: Any) -> Iterator[Any]:
    shape = as_shape(first) + as_shape(others)
    for index in range(product(shape)):
        yield unravelled(index, shape)


def ndenumerate_(arr: Any) -> Iterator[Any]:
    for index in ndindex_(as_array(arr).shape):
        yield index, arr[index]
