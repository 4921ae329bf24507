"""NumPy's arrays, of up to four axes. This module is imported only for a game that uses them."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from plywise.compiler.abi import MISFIT
from plywise.compiler.directives import inline
from plywise.compiler.prelude import array_reductions as reductions
from plywise.compiler.prelude.array_shapes import (
    are_basic,
    as_shape,
    checked,
    common_shape,
    gathered,
    is_scalar,
    keys_of,
    product,
    resolved,
    selected,
    steps_for,
    stretched,
    unravelled,
)
from plywise.compiler.prelude.primitives import (
    blank,
    changing,
    fail,
    item,
    number_kind,
    plain,
    put,
    refuse,
)
from plywise.compiler.prelude.ranges import whole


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
        if len(shape) > 4:
            refuse("an array with more than four axes")
        for a in range(shape[0]):
            if len(shape) == 1:
                yield self.first + a * steps[0]
                continue
            for b in range(shape[1]):
                if len(shape) == 2:
                    yield self.first + a * steps[0] + b * steps[1]
                    continue
                for c in range(shape[2]):
                    place = self.first + a * steps[0] + b * steps[1] + c * steps[2]
                    if len(shape) == 3:
                        yield place
                        continue
                    for d in range(shape[3]):
                        yield place + d * steps[3]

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
        keys = keys_of(key, self.ndim)
        if are_basic(keys):
            return self.view(*selected(keys, self.shape, self.steps))
        places = self.picked(keys)
        return packed([item(self.cells, p) for p in places.values()], places.shape, self.dtype)

    @inline
    def __setitem__(self, key: Any, new: Any) -> None:
        changing(self.cells)
        keys = keys_of(key, self.ndim)
        if not are_basic(keys):
            places = self.picked(keys)
            self.store(places.values(), places.shape, new)
            return
        offset, shape, steps = selected(keys, self.shape, self.steps)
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
        return self.permuted(lambda at: other if at == one else one if at == other else at)

    @inline
    def moved(self, source: int, destination: int) -> Any:
        old, new = checked(source, self.ndim), checked(destination, self.ndim)
        return self.permuted(
            lambda at: old if at == new else at - (at > new) + (at - (at > new) >= old)
        )

    @inline
    def permuted(self, source_of: Any) -> Any:
        shape, steps = self.shape, self.steps
        return self.view(0, gathered(shape, source_of, shape), gathered(steps, source_of, steps))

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
        shape = resolved(wanted, self.size // max(1, abs(product(wanted))))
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
        if isinstance(axis, tuple):
            inner, outer = sorted((checked(axis[0], self.ndim), checked(axis[1], self.ndim)))
            is_index = function is reductions.argmax or function is reductions.argmin
            if len(axis) != 2 or inner == outer or is_index:
                fail("an array was reduced along other than two distinct axes")
            exact = reductions.exact_sum if function is reductions.sum_ else function
            return self.reduced(exact, outer, dtype).reduced(exact, inner, dtype)
        if axis is None or self.ndim == 1:
            return function(self)
        lines = self.moved(axis, -1)
        starts = self.view(0, lines.shape[:-1], lines.steps[:-1]).places()
        cells = [
            function(Grid(self.cells, at, lines.shape[-1:], lines.steps[-1:], self.dtype))
            for at in starts
        ]
        return packed(cells, lines.shape[:-1], dtype)

    @inline
    def any(self, axis: Any = None) -> Any:
        return self.reduced(reductions.any_, axis, np.bool_)

    @inline
    def all(self, axis: Any = None) -> Any:
        return self.reduced(reductions.all_, axis, np.bool_)

    @inline
    def sum(self, axis: Any = None) -> Any:
        return self.reduced(reductions.sum_, axis, reductions.wide(self.dtype))

    @inline
    def prod(self, axis: Any = None) -> Any:
        return self.reduced(reductions.prod, axis, reductions.wide(self.dtype))

    @inline
    def mean(self, axis: Any = None) -> Any:
        count = self.size if axis is None else self.shape[axis]
        return (self if self.dtype is np.float32 else self.astype(float)).sum(axis) / count

    @inline
    def max(self, axis: Any = None) -> Any:
        return self.reduced(reductions.max_, axis, self.dtype)

    @inline
    def min(self, axis: Any = None) -> Any:
        return self.reduced(reductions.min_, axis, self.dtype)

    @inline
    def argmax(self, axis: Any = None) -> Any:
        return self.reduced(reductions.argmax, axis, np.int64)

    @inline
    def argmin(self, axis: Any = None) -> Any:
        return self.reduced(reductions.argmin, axis, np.int64)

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
        total = terms.reduced(reductions.exact_sum, -1, reductions.wide(terms.dtype))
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
        for cell in value if dtype is None else ():
            kind = _promoted(kind, number_kind(type(cell)))
        return vector([converted(plain(cell), kind) for cell in value], kind)
    rows = [as_array(row, dtype) for row in value]
    if any(row.shape != rows[0].shape or row.dtype is not rows[0].dtype for row in rows):
        fail("an array was made of unlike rows")
    cells = [cell for row in rows for cell in row.values()]
    return packed(cells, (len(rows), *rows[0].shape), rows[0].dtype)


def _promoted(one: Any, other: Any) -> Any:
    if one is other:
        return one
    if one is str or other is str:
        fail("an array was made of strings and numbers")
    return type(one(0) + other(0))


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
            stretched(one.shape, one.steps, shape),
            stretched(other.shape, other.steps, shape),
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


def broadcast(grid: Grid, shape: Any) -> Any:
    if len(shape) < grid.ndim:
        fail("an array had too many axes to be broadcast")
    return grid.view(0, shape, stretched(grid.shape, grid.steps, shape))


def _columns(rows: Grid, shape: Any) -> Any:
    return () if len(shape) == 0 else (*_columns(rows, shape[:-1]), rows[len(shape) - 1])


# Picking cells by lists and masks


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
