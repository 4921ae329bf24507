"""Addresses and compiled loads in flat memory, as `shapes` lays it out."""

from collections.abc import Sequence
from typing import Any

from plywise.compiler import ir
from plywise.compiler.abi import MISFIT
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, folding
from plywise.compiler.frontend.model.types import NATURAL, Scalar, UnionType, ViewType
from plywise.compiler.frontend.model.values import Known, Pack, Runtime, Value, type_of
from plywise.compiler.ir import Access, Operand
from plywise.compiler.layout.inference import table_shape
from plywise.compiler.layout.shapes import (
    ChoiceShape,
    ConstantShape,
    EmptyShape,
    NumberShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
    UnionShape,
)

CELLS = "cell"
NATURALS = NumberShape(int, "Q")


def access(shape: NumberShape | ChoiceShape, group: str, writable: bool = True) -> Access:
    return Access(shape.code, f"{group} {shape.size}", constant=not writable)


def field_group(record: RecordShape, name: str) -> str:
    return f"{record.kind.__name__}.{name}"


def load(code: Flow, shape: Shape, address: Operand, writable: bool, group: str = CELLS) -> Value:
    if isinstance(shape, NumberShape | ChoiceShape):
        operand = code.load(address, access(shape, group, writable))
        if isinstance(shape, ChoiceShape) and shape.words:
            codes = [code.program.words.code(choice) for choice in shape.choices]
            operand = look_up(code, codes, operand)
        return Runtime(NATURAL if shape == NATURALS else Scalar(shape.kind), (operand,))
    if isinstance(shape, ConstantShape):
        return Known(shape.value)
    if isinstance(shape, EmptyShape):
        code.trap(MISFIT)
    if not isinstance(shape, TupleShape | UnionShape):
        return Runtime(ViewType(shape, writable), (address,))
    parts = [
        load(code, part, code.offset(address, start), writable, group)
        for part, start in zip(shape.parts, shape.offsets)
    ]
    if isinstance(shape, TupleShape):
        return Pack(tuple(parts), shape.kind)
    *options, tag = parts
    registers = (
        r for value in (tag, *options) for r in conversion.convert(code, value, type_of(value))
    )
    return Runtime(UnionType(tuple(map(type_of, options))), tuple(registers))


def by_reference(shape: Shape) -> Shape | None:
    """The first thing in a shape that is loaded as a view, and so may have an alias."""
    if isinstance(shape, SequenceShape | RecordShape):
        return shape
    return next(filter(None, map(by_reference, shape.parts)), None)


def field_of(code: Flow, record: RecordShape, address: Operand, name: str) -> tuple[Shape, Operand]:
    index = record.names.index(name)
    return record.fields[index], code.offset(address, record.offsets[index])


def load_field(
    code: Flow, record: RecordShape, address: Operand, name: str, writable: bool
) -> Value:
    shape, place = field_of(code, record, address, name)
    return load(code, shape, place, writable, field_group(record, name))


def item_address(code: Flow, shape: SequenceShape, address: Operand, index: Operand) -> Operand:
    return code.offset(address, index, shape.item.size)


def length(code: Flow, shape: SequenceShape, address: Operand, writable: bool) -> Value:
    if shape.always_full:
        return Known(shape.capacity)
    return load(code, shape.length, code.offset(address, shape.length_offset), writable, "length")


def look_up(code: Flow, table: list[int], index: Operand) -> Operand:
    """An item of a table of integers, at an index that is known to be valid."""
    return conversion.register(code, table_item(code, table, index))


def table_item(code: Flow, table: Sequence[Any], index: Operand) -> Value:
    """An item of a constant sequence, at an index that is known to be valid."""

    def lay_out() -> tuple[SequenceShape, ir.Data]:
        items = folding.flattenable(list(table))
        shape = table_shape(items, list)
        return shape, ir.Data(bytes(shape.encode(items)))

    shape, address = code.program.remember("table", table, lay_out)
    return load(code, shape.item, item_address(code, shape, address, index), writable=False)
