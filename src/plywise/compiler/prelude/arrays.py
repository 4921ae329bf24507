"""NumPy's arrays, of up to three axes. This module is imported only for a game that uses them."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from plywise.compiler.abi import MISFIT
from plywise.compiler.directives import inline, outline
from plywise.compiler.prelude import lists
from plywise.compiler.prelude.primitives import (
    blank,
    changing,
    fail,
    fixed_length,
    item,
    number_kind,
    plain,
    put,
    refuse,
)
from plywise.compiler.prelude.ranges import Slice, whole

_ALL = (Slice(None, None, None),) * 4


@dataclass(frozen=True)
class Grid:
    """A view of a list. Views of one list see each other's changes, as in NumPy."""

    stands_for = np.ndarray

    cells: Any
    first: int
    shape: Any
    steps: Any
    """How far apart in `cells` the neighbours along each axis are."""
    dtype: Any
    """The class of a cell. It is `str` for single characters."""

    @property
    @inline
    def ndim(self) -> int:
        return len(self.shape)

    @property
    @inline
    def size(self) -> Any:
        return product(self.shape)

    @inline
    def __len__(self) -> Any:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        for index in range(self.shape[0]):
            yield self.view(index * self.steps[0], self.shape[1:], self.steps[1:])

    @inline
    def __bool__(self) -> bool:
        return bool(self.item())

    @inline
    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def places(self) -> Iterator[int]:
        shape, steps = self.shape, self.steps
        if len(shape) > 3:
            refuse("an array with more than three axes")
        for a in range(shape[0]):
            if len(shape) == 1:
                yield self.first + a * steps[0]
                continue
            for b in range(shape[1]):
                if len(shape) == 2:
                    yield self.first + a * steps[0] + b * steps[1]
                    continue
                for c in range(shape[2]):
                    yield self.first + a * steps[0] + b * steps[1] + c * steps[2]

    def values(self) -> Iterator[Any]:
        for place in self.places():
            yield item(self.cells, place)

    def listed(self) -> Any:
        cells = blank(self.size)
        for index, value in enumerate(self.values()):
            put(cells, index, value)
        return cells

    @inline
    def view(self, offset: int, shape: Any, steps: Any) -> Any:
        """With no axis left, the cell itself."""
        if len(shape) == 0:
            return item(self.cells, self.first + offset)
        return Grid(self.cells, self.first + offset, shape, steps, self.dtype)

    # Indexing

    @inline
    def __getitem__(self, key: Any) -> Any:
        keys = _keys(key, self.ndim)
        if _are_basic(keys):
            return self.view(*_select(keys, self.shape, self.steps))
        places = self.picked(keys)
        return packed([item(self.cells, p) for p in places.values()], places.shape, self.dtype)

    @inline
    def __setitem__(self, key: Any, new: Any) -> None:
        changing(self.cells)
        keys = _keys(key, self.ndim)
        if not _are_basic(keys):
            places = self.picked(keys)
            self.store(places.values(), places.shape, new)
            return
        offset, shape, steps = _select(keys, self.shape, self.steps)
        if len(shape) == 0:
            put(self.cells, self.first + offset, converted(plain(new), self.dtype))
        else:
            self.store(self.view(offset, shape, steps).places(), shape, new)

    @inline
    def store(self, places: Any, shape: Any, new: Any) -> None:
        if is_scalar(new):
            value = converted(plain(new), self.dtype)
            for place in places:
                put(self.cells, place, value)
        else:
            values = broadcast(as_array(new, self.dtype), shape).listed()  # The two may overlap.
            for index, place in enumerate(places):
                put(self.cells, place, item(values, index))

    def picked(self, keys: Any) -> Any:
        """The places that a mask picks, or a list of indices for each axis."""
        if len(keys) == 1 and _is_mask(as_array(keys[0]), self):
            if as_array(keys[0]).shape != self.shape:
                fail("a mask did not have its array's shape")
            mask = as_array(keys[0]).listed()
            return vector([p for index, p in enumerate(self.places()) if item(mask, index)], int)
        if self.ndim == 2 and (len(keys) == 1 or slice in (type(keys[0]), type(keys[1]))):
            rows, columns = np.arange(self.shape[0]), np.arange(self.shape[1])
            rows, columns = rows[keys[0]], columns[keys[1]] if len(keys) > 1 else columns
            if rows.ndim + columns.ndim > 2:
                refuse("picking whole rows by a table of indices")
            return rows[:, None] * self.steps[0] + columns * self.steps[1] + self.first
        if len(keys) != self.ndim:
            refuse("picking whole planes of an array by a list")
        return _picked_offsets(keys, self.shape, self.steps) + self.first

    @property
    @inline
    def flat(self) -> Flat:
        return Flat(self)

    @inline
    def item(self, *key: Any) -> Any:
        if len(key) == 0 and self.size != 1:
            raise ValueError
        return plain(self[key] if len(key) > 1 else self.flat[key[0] if len(key) else 0])

    @inline
    def fill(self, value: Any) -> None:
        self[:] = value

    # Reshaping

    @property
    @inline
    def T(self) -> Grid:
        return Grid(self.cells, self.first, self.shape[::-1], self.steps[::-1], self.dtype)

    @inline
    def transpose(self) -> Grid:
        return self.T

    @inline
    def swapaxes(self, axis1: int, axis2: int) -> Any:
        one, other = checked(axis1, self.ndim), checked(axis2, self.ndim)
        return self.view(
            0,
            _swapped(self.shape, one, other, self.shape),
            _swapped(self.steps, one, other, self.steps),
        )

    @inline
    def copy(self) -> Grid:
        return packed(self.listed(), self.shape, self.dtype)

    @inline
    def flatten(self) -> Grid:
        return vector(self.listed(), self.dtype)

    @inline
    def ravel(self) -> Any:
        return self.reshape(-1) if self.is_packed() else self.flatten()

    @inline
    def reshape(self, first: Any, *others: Any) -> Any:
        wanted = as_shape(first) + as_shape(others)
        shape = _resolved(wanted, self.size // max(1, abs(product(wanted))))
        if product(shape) != self.size:
            raise ValueError
        if not self.is_packed():  # NumPy may or may not copy it, so it had better not change.
            return Grid(tuple(self.listed()), 0, shape, steps_for(shape), self.dtype)
        return Grid(self.cells, self.first, shape, steps_for(shape), self.dtype)

    @inline
    def is_packed(self) -> bool:
        return bool(self.steps == steps_for(self.shape))

    @inline
    def diagonal(self, offset: int = 0) -> Any:
        (rows, columns), (down, across) = self.shape, self.steps
        row, column = max(-whole(offset), 0), max(whole(offset), 0)
        length = max(0, min(rows - row, columns - column))
        return self.view(row * down + column * across, (length,), (down + across,))

    @inline
    def astype(self, dtype: Any) -> Grid:
        kind = number_kind(dtype)
        return packed([converted(value, kind) for value in self.values()], self.shape, kind)

    @inline
    def tolist(self) -> Any:
        return [plain(part) if self.ndim == 1 else part.tolist() for part in self]

    @inline
    def tobytes(self) -> bytes:
        if self.dtype is not np.int8 and self.dtype is not np.uint8 and self.dtype is not np.bool_:
            refuse("tobytes() of anything wider than a byte")
        return bytes([int(value) & 255 for value in self.values()])

    # Reducing

    @inline
    def reduced(self, function: Any, axis: Any, dtype: Any) -> Any:
        """`function` takes a whole array, or else each line along an axis."""
        if axis is None or self.ndim == 1:
            return function(self)
        last = self.ndim - 1
        lines = self.swapaxes(axis, last)
        if self.ndim > 2 and checked(axis, 3) == 0:
            lines = lines.swapaxes(0, 1)
        starts = self.view(0, lines.shape[:-1], lines.steps[:-1]).places()
        cells = [
            function(Grid(self.cells, at, lines.shape[-1:], lines.steps[-1:], self.dtype))
            for at in starts
        ]
        return packed(cells, lines.shape[:-1], dtype)

    @inline
    def any(self, axis: Any = None) -> Any:
        return self.reduced(_any, axis, np.bool_)

    @inline
    def all(self, axis: Any = None) -> Any:
        return self.reduced(_all, axis, np.bool_)

    @inline
    def sum(self, axis: Any = None) -> Any:
        return self.reduced(_sum, axis, _wide(self.dtype))

    @inline
    def prod(self, axis: Any = None) -> Any:
        return self.reduced(_prod, axis, _wide(self.dtype))

    @inline
    def mean(self, axis: Any = None) -> Any:
        count = self.size if axis is None else self.shape[axis]
        return (self if self.dtype is np.float32 else self.astype(float)).sum(axis) / count

    @inline
    def max(self, axis: Any = None) -> Any:
        return self.reduced(_max, axis, self.dtype)

    @inline
    def min(self, axis: Any = None) -> Any:
        return self.reduced(_min, axis, self.dtype)

    @inline
    def argmax(self, axis: Any = None) -> Any:
        return self.reduced(_argmax, axis, np.int64)

    @inline
    def argmin(self, axis: Any = None) -> Any:
        return self.reduced(_argmin, axis, np.int64)

    @inline
    def trace(self, offset: int = 0) -> Any:
        return self.diagonal(offset).sum()

    @inline
    def dot(self, other: Any) -> Any:
        right = as_array(other)
        if right.ndim != 1 or self.ndim > 2:
            refuse("a product of matrices")
        if self.shape[-1] != right.size:
            raise ValueError
        terms = self * right
        total = terms.reduced(exact_sum, -1, _wide(terms.dtype))
        return terms.dtype(total) if is_scalar(total) else total.astype(terms.dtype)

    @inline
    def nonzero(self) -> Any:
        return _columns(self.where_true().T, self.shape)

    def where_true(self) -> Grid:
        shape, found = self.shape, []
        for index, value in enumerate(self.values()):
            if value:
                for coordinate in unravelled(index, shape):
                    found.append(np.int64(coordinate))
        return packed(found, (len(found) // len(shape), len(shape)), np.int64)

    # Operators, besides those that are added below

    __matmul__ = dot

    @inline
    def __neg__(self) -> Any:
        return mapped(operator.neg, self)

    __pos__ = copy

    @inline
    def __abs__(self) -> Any:
        return mapped(abs, self)

    @inline
    def __invert__(self) -> Any:
        return mapped(operator.invert, self)

    @inline
    def __eq__(self, other: Any) -> Any:
        return paired(_equal, self, other)

    @inline
    def __ne__(self, other: Any) -> Any:
        return ~(self == other)


@dataclass(frozen=True)
class Flat:
    stands_for = np.flatiter

    base: Grid

    @inline
    def __iter__(self) -> Any:
        return self.base.values()

    @inline
    def __len__(self) -> Any:
        return self.base.size

    @inline
    def __getitem__(self, index: Any) -> Any:
        return self.base[unravelled(checked(index, len(self)), self.base.shape)]

    @inline
    def __setitem__(self, index: Any, new: Any) -> None:
        self.base[unravelled(checked(index, len(self)), self.base.shape)] = new


def _add_operator(name: str, is_arithmetic: bool) -> None:
    function = getattr(operator, f"__{name}__")

    @inline
    def forwards(self: Grid, other: Any) -> Any:
        return paired(function, self, other)

    @inline
    def backwards(self: Grid, other: Any) -> Any:
        return paired(function, other, self)

    @inline
    def in_place(self: Grid, other: Any) -> Grid:
        result = paired(function, self, other)
        if result.dtype is not self.dtype and (
            issubclass(result.dtype, np.floating) != issubclass(self.dtype, np.floating)
            or self.dtype is np.bool_
        ):
            raise TypeError
        self[:] = result
        return self

    for prefix, method in {"": forwards, "r": backwards, "i": in_place}.items():
        if is_arithmetic or not prefix:
            setattr(Grid, f"__{prefix}{name}__", method)


for _name in ("lt", "le", "gt", "ge"):
    _add_operator(_name, is_arithmetic=False)
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    _add_operator(_name, is_arithmetic=True)
for _name in ("and", "or", "xor", "lshift", "rshift"):
    _add_operator(_name, is_arithmetic=True)


# Making arrays


def packed(cells: Any, shape: Any, dtype: Any) -> Grid:
    return Grid(cells, 0, shape, steps_for(shape), dtype)


def vector(cells: Any, dtype: Any) -> Grid:
    return packed(cells, (len(cells),), dtype)


def is_scalar(value: Any) -> bool:
    return not isinstance(value, np.ndarray | list | tuple | range)


def converted(value: Any, dtype: Any) -> Any:
    if dtype is not str:
        return dtype(value)
    if not isinstance(value, str) or len(value) != 1:
        fail("an array of characters was given something else")
    return value[0]


def as_array(value: Any, dtype: Any = None) -> Any:
    """An array that has the right type already is not copied."""
    if isinstance(value, np.ndarray):
        given: Any = value
        grid = given.view(0, value.shape, given.steps)
        return grid if dtype is None or number_kind(dtype) is grid.dtype else grid.astype(dtype)
    if is_scalar(value):
        refuse("an array with no axis")
    if len(value) == 0:
        fail("an array was made of an empty list")
    if is_scalar(value[0]):
        kind = number_kind(type(value[0]) if dtype is None else dtype)
        if dtype is None and any(number_kind(type(cell)) is not kind for cell in value):
            fail("an array was made of several types, with no dtype")
        return vector([converted(plain(cell), kind) for cell in value], kind)
    rows = [as_array(row, dtype) for row in value]
    if any(row.shape != rows[0].shape or row.dtype is not rows[0].dtype for row in rows):
        fail("an array was made of unlike rows")
    cells = [cell for row in rows for cell in row.values()]
    return packed(cells, (len(rows), *rows[0].shape), rows[0].dtype)


def cells_for(value: Any, shape: Any, dtype: Any) -> Any:
    """What to store of an array, where one like this is laid out."""
    grid = as_array(value)
    if grid.shape != shape or grid.dtype is not dtype:
        fail(MISFIT)
    return grid.listed()


def mapped(function: Any, value: Any) -> Any:
    if is_scalar(value):
        return function(as_scalar(value))
    grid = as_array(value)
    kind = type(function(_sample(grid)))
    cells = blank(grid.size)
    for index, cell in enumerate(grid.values()):
        put(cells, index, function(cell))
    return packed(cells, grid.shape, kind)


def paired(function: Any, left: Any, right: Any) -> Any:
    """Cell by cell. A Python number takes the type of the array that it meets."""
    if is_scalar(left) and is_scalar(right):
        is_weak = type(left) is type(plain(left)) and type(right) is type(plain(right))
        return function(as_scalar(left) if is_weak else left, right)
    if is_scalar(right):
        return mapped(lambda cell: function(cell, right), left)
    if is_scalar(left):
        return mapped(lambda cell: function(left, cell), right)
    one, other = as_array(left), as_array(right)
    shape, kind = common_shape(one.shape, other.shape), type(function(_sample(one), _sample(other)))
    if len(shape) == 1:  # Squares and directions are added very often.
        (first,), (second,) = (
            _stretched(one.shape, one.steps, shape),
            _stretched(other.shape, other.steps, shape),
        )
        cells = blank(shape[0])
        for at in range(shape[0]):
            pair = (
                item(one.cells, one.first + at * first),
                item(other.cells, other.first + at * second),
            )
            put(cells, at, function(*pair))
        return vector(cells, kind)
    seconds = broadcast(other, shape).listed()
    firsts = enumerate(broadcast(one, shape).values())
    return packed([function(cell, item(seconds, index)) for index, cell in firsts], shape, kind)


def as_scalar(value: Any) -> Any:
    return converted(value, number_kind(type(value)))


def _sample(grid: Grid) -> Any:
    return "1" if grid.dtype is str else grid.dtype(1)


def _equal(one: Any, other: Any) -> Any:
    return np.bool_(one == other)


# Shapes. The number of axes is known when compiling, so these recursions are written out.


def as_shape(lengths: Any) -> Any:
    if is_scalar(lengths):
        return (whole(lengths),)
    if fixed_length(lengths) is None:
        refuse("a shape with an unknown number of axes")
    return () if len(lengths) == 0 else (whole(lengths[0]), *as_shape(tuple(lengths)[1:]))


def product(lengths: Any) -> Any:
    return 1 if len(lengths) == 0 else lengths[0] * product(lengths[1:])


def steps_for(shape: Any) -> Any:
    return () if len(shape) == 0 else (product(shape[1:]), *steps_for(shape[1:]))


def unravelled(index: Any, shape: Any) -> Any:
    if len(shape) == 1:
        return (index,)
    return (*unravelled(index // shape[-1], shape[:-1]), index % shape[-1])


def common_shape(one: Any, other: Any) -> Any:
    if len(one) == 0 or len(other) == 0:
        return one + other
    return (*common_shape(one[:-1], other[:-1]), other[-1] if one[-1] == 1 else one[-1])


def broadcast(grid: Grid, shape: Any) -> Any:
    if len(shape) < grid.ndim:
        fail("an array had too many axes to be broadcast")
    return grid.view(0, shape, _stretched(grid.shape, grid.steps, shape))


def _stretched(own: Any, steps: Any, shape: Any) -> Any:
    if len(shape) == 0:
        return ()
    if len(own) == 0:
        return (*_stretched(own, steps, shape[:-1]), 0)
    if own[-1] != shape[-1] and own[-1] != 1:
        raise ValueError
    return (*_stretched(own[:-1], steps[:-1], shape[:-1]), steps[-1] * (own[-1] == shape[-1]))


def _resolved(shape: Any, rest: int) -> Any:
    return (
        ()
        if len(shape) == 0
        else (rest if shape[0] == -1 else shape[0], *_resolved(shape[1:], rest))
    )


def _swapped(whole: Any, one: int, other: int, rest: Any) -> Any:
    if len(rest) == 0:
        return ()
    at = len(rest) - 1
    return (
        *_swapped(whole, one, other, rest[:-1]),
        whole[other if at == one else one if at == other else at],
    )


def _columns(rows: Grid, shape: Any) -> Any:
    return () if len(shape) == 0 else (*_columns(rows, shape[:-1]), rows[len(shape) - 1])


# Indices


def _keys(key: Any, count: int) -> Any:
    if not isinstance(key, tuple):
        return (key,)
    if fixed_length(key) is not None:
        return _spelt_out(key, _ALL[: count + 1 - len(key)])
    if len(key) != count:
        fail("an array was indexed by a tuple of another length")
    return (key[0],) if count == 1 else (key[0], key[1]) if count == 2 else (key[0], key[1], key[2])


def _spelt_out(keys: Any, others: Any) -> Any:
    """With slices in place of `...`."""
    if len(keys) == 0:
        return ()
    return (*others, *keys[1:]) if keys[0] is ... else (keys[0], *_spelt_out(keys[1:], others))


def _are_basic(keys: Any) -> bool:
    return len(keys) == 0 or (is_scalar(keys[0]) and _are_basic(keys[1:]))


def checked(index: Any, length: int) -> int:
    if isinstance(plain(index), bool):
        fail("an array was indexed by a bool")
    place = whole(index) + length if index < 0 else whole(index)
    if not 0 <= place < length:
        raise IndexError
    return place


def _select(keys: Any, shape: Any, steps: Any) -> Any:
    """The offset, the shape and the steps of a view."""
    if len(keys) == 0:
        return 0, shape, steps
    if keys[0] is None:
        offset, lengths, strides = _select(keys[1:], shape, steps)
        return offset, (1, *lengths), (0, *strides)
    if len(shape) == 0:
        raise IndexError
    offset, lengths, strides = _select(keys[1:], shape[1:], steps[1:])
    if not isinstance(keys[0], slice):
        return offset + checked(keys[0], shape[0]) * steps[0], lengths, strides
    taken = lists.slice_range(range(shape[0]), keys[0].start, keys[0].stop, keys[0].step)
    return (
        offset + taken.start * steps[0],
        (len(taken), *lengths),
        (taken.step * steps[0], *strides),
    )


def _is_mask(key: Grid, grid: Grid) -> bool:
    return key.dtype is np.bool_ and key.ndim == grid.ndim


def _picked_offsets(keys: Any, shape: Any, steps: Any) -> Any:
    if isinstance(keys[0], slice):
        refuse("a slice beside a list of indices")
    offsets = _scaled(keys[0], shape[0], steps[0])
    return offsets if len(keys) == 1 else offsets + _picked_offsets(keys[1:], shape[1:], steps[1:])


def _scaled(indices: Any, length: int, step: int) -> Any:
    if is_scalar(indices):
        return checked(indices, length) * step
    grid = as_array(indices)
    return packed(
        [np.int64(checked(i, length) * step) for i in grid.values()], grid.shape, np.int64
    )


# Reductions


def _wide(dtype: Any) -> Any:
    if issubclass(dtype, np.floating):
        return dtype
    return np.uint64 if issubclass(dtype, np.unsignedinteger) else np.int64


def _any(grid: Grid) -> Any:
    return np.bool_(any(grid.values()))


def _all(grid: Grid) -> Any:
    return np.bool_(all(grid.values()))


def _max(grid: Grid) -> Any:
    return max(_numbers(grid))


def _min(grid: Grid) -> Any:
    return min(_numbers(grid))


def _argmax(grid: Grid) -> Any:
    return np.int64(grid.listed().index(_max(grid)))


def _argmin(grid: Grid) -> Any:
    return np.int64(grid.listed().index(_min(grid)))


def _numbers(grid: Grid) -> Iterator[Any]:
    for value in grid.values():
        if value != value:
            fail("an array held NaN")
        yield value


def _prod(grid: Grid) -> Any:
    total = _wide(grid.dtype)(1)
    for value in grid.values():
        total = total * value
    return total


def _sum(grid: Grid) -> Any:
    if grid.dtype is np.float64 and grid.is_packed():
        return np.float64(0.0 + _pairwise(grid.cells, grid.first, grid.size))
    return exact_sum(grid)


def exact_sum(grid: Grid) -> Any:
    """Where NumPy's order of adding is not known, floats must be such that none rounds."""
    total = _wide(grid.dtype)(0)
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
