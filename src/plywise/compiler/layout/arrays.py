"""The flat layout of a NumPy array. This module is imported only for a game that has one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plywise.compiler.layout.shapes import (
    Buffer,
    ChoiceShape,
    ConstantShape,
    Misfit,
    NumberShape,
    SequenceShape,
    TupleShape,
    numpy_code,
)
from plywise.compiler.prelude.array_shapes import steps_for
from plywise.compiler.prelude.arrays import Grid


def cell_class(dtype: Any) -> type | None:
    """What stands for a cell of this `dtype` in compiled code, if anything does."""
    if dtype is str or np.dtype(dtype) == "U1":
        return str
    kind: type = np.dtype(dtype).type
    return kind if numpy_code(kind) else None


def stand_in(array: Any) -> Grid | None:
    if (kind := cell_class(array.dtype)) is None or not 1 <= array.ndim <= 3:
        return None
    return Grid([*map(kind, array.flat)], 0, array.shape, steps_for(array.shape), kind)


@dataclass(frozen=True)
class GridShape(TupleShape):
    """Only its cells take room."""

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        if type(value) is not np.ndarray or (grid := stand_in(value)) is None:
            raise Misfit
        self._write_parts(buffer, offset, vars(grid).values())

    def decode(self, buffer: Buffer, offset: int) -> Any:
        cells, _, shape, _, kind = self._decode_parts(buffer, offset)
        return np.array(cells, "U1" if kind is str else kind).reshape(shape)


def grid_shape(arrays: list[Any]) -> GridShape | None:
    """None unless they all have one shape, and one `dtype` that compiles."""
    grid = stand_in(arrays[0])
    if grid is None or len({(array.shape, array.dtype) for array in arrays}) > 1:
        return None
    item: Any = NumberShape(grid.dtype, str(numpy_code(grid.dtype)))
    if grid.dtype is str:
        seen = {str(cell) for array in arrays for cell in array.flat}
        item = ChoiceShape(str, tuple(sorted(c for c in seen if not c or not c.isascii())))
    _, *constants = vars(grid).values()
    cells = SequenceShape(list, item, len(grid.cells), True)
    return GridShape(Grid, (cells, *map(ConstantShape, constants)))
