"""Compiled stores in flat memory, as `shapes` lays it out."""

import operator
from collections import deque
from functools import partial
from typing import Any, TypeGuard

from plywise.compiler import ir
from plywise.compiler.abi import MISFIT
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, flat, sequences, tables
from plywise.compiler.frontend.model.types import INT, NATURAL, Scalar, ViewType
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Known,
    Pack,
    Runtime,
    Value,
    class_of,
    implementation_class,
    is_array,
    is_built,
    is_long,
    is_union,
    type_of,
    unfold,
)
from plywise.compiler.ir import Operand
from plywise.compiler.layout.shapes import (
    ASCII,
    ChoiceShape,
    ConstantShape,
    NumberShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
    UnionShape,
    same_constant,
)
from plywise.compiler.layout.sparse import SparseShape
from plywise.compiler.layout.stand_ins import KeyedShape, LongShape, TextShape
from plywise.compiler.prelude import text

_FIELD_BY_FIELD = 8


class Rebound(Exception):
    """Code replaces a list that lies in flat memory, which an older reference to it would see.

    The boundary catches this, and compiles again with that part of the position in the arena.
    """

    def __init__(self, shape: Shape) -> None:
        self.shape = shape


def assign(
    code: Flow, shape: Shape, address: Operand, value: Value, group: str = flat.CELLS
) -> None:
    """Store as an assignment in Python does."""
    if aliased := flat.by_reference(shape):
        raise Rebound(aliased)
    store(code, shape, address, value, group)


def store(
    code: Flow, shape: Shape, address: Operand, value: Value, group: str = flat.CELLS
) -> Value:
    """Overwrite flat memory with a copy of a value. If it does not fit, a guard trips."""
    if is_union(value):
        return conversion.dispatch(code, value, lambda v: store(code, shape, address, v, group))
    if isinstance(shape, UnionShape):
        _store_option(code, shape, address, value, group)
    elif _may_be_constant(shape, value):
        is_same = code.call_prelude(operator.eq, value, Known(shape.value))
        code.guard(conversion.register(code, is_same), MISFIT)
    elif not _is_of_kind(shape, value):
        code.trap(MISFIT)
    elif isinstance(shape, NumberShape):
        if is_long(value):
            high, number = conversion.halves(code, value)
            sign = 0 if shape == flat.NATURALS else code.emit("ashr", number, 63)
            code.guard(code.emit("eq", high, sign), MISFIT)
            value = Runtime(NATURAL if shape == flat.NATURALS else INT, (number,))
        number = conversion.register(code, value)
        if shape.kind is int and (type_of(value) == NATURAL) != (shape == flat.NATURALS):
            code.guard(code.emit("sge", number, 0), MISFIT)
        code.guard(fits(code, shape, number), MISFIT)
        code.store(address, number, flat.access(shape, group))
    elif isinstance(shape, ChoiceShape):
        code.store(address, _choice_index(code, shape, value), flat.access(shape, group))
    elif isinstance(shape, TextShape):
        characters = code.call_prelude(text.characters_of, value)
        conversion.dispatch(
            code, characters, lambda one: _store_aggregate(code, shape.items[0], address, one)
        )
    elif is_array(value):
        from plywise.compiler.prelude.arrays import cells_for

        cells, _, lengths, _, dtype = (getattr(part, "value", part) for part in shape.parts)
        listed = code.call_prelude(cells_for, value, Known(lengths), Known(dtype))
        _store_aggregate(code, cells, address, listed)
    elif isinstance(shape, TupleShape):
        pack = conversion.lengthen(code, value) if isinstance(shape, LongShape) else unfold(value)
        items = (
            pack.items if isinstance(pack, Pack) else sequences.unpack(code, pack, len(shape.items))
        )
        if len(items) != len(shape.items):
            code.trap(MISFIT)
        for part, start, item in zip(shape.items, shape.offsets, items):
            store(code, part, code.offset(address, start), item, group)
    elif isinstance(shape, SequenceShape | RecordShape):
        _store_aggregate(code, shape, address, value)
    return NOTHING


def _may_be_constant(shape: Shape, value: Value) -> TypeGuard[ConstantShape]:
    """A setting is no longer known to be one, once it has been copied into the arena."""
    is_scalar = isinstance(value, Runtime) and isinstance(value.type, Scalar)
    return is_scalar and isinstance(shape, ConstantShape) and class_of(value) is type(shape.value)


def _is_of_kind(shape: Shape, value: Value) -> bool:
    if isinstance(shape, ConstantShape):
        return isinstance(value, Known) and same_constant(value.value, shape.value)
    if isinstance(shape, NumberShape | ChoiceShape):
        is_scalar = isinstance(type_of(value), Scalar) or is_built(value) or is_long(value)
        return is_scalar and class_of(value) is shape.kind
    kind = getattr(shape, "kind", ...)
    if class_of(value) is deque:  # Its `maxlen` is part of its kind.
        own = getattr(implementation_class(value), "limit", None)
        limit = value.value.maxlen if isinstance(value, Known) else own
        return getattr(kind, "stands_for", kind) is deque and limit == getattr(kind, "limit", None)
    return class_of(value) is getattr(kind, "stands_for", kind)


def fits(code: Flow, shape: NumberShape, number: Operand) -> Operand:
    if shape.kind is not int or shape.size == 8:
        return ir.boolean(True)
    span = 1 << 8 * shape.size
    lowest = -span // 2 if shape.code.islower() else 0
    if isinstance(number, ir.Literal):
        return ir.boolean(lowest <= number.value < lowest + span)
    return code.emit("ult", code.emit("sub", number, lowest), span)


def _choice_index(code: Flow, shape: ChoiceShape, value: Value) -> Operand:
    if is_built(value):
        choices = code.program.remember("choices", shape, lambda: list(shape.choices))
        found = conversion.register(code, tables.find_key(code, Known(choices), value))
        code.guard(code.emit("sge", found, 0), MISFIT)
        return found
    index = conversion.register(code, value)
    if shape.kind is not str:
        return index
    if not shape.words:
        code.guard(code.emit("ult", index, ASCII), MISFIT)
        return index
    places = {choice: place for place, choice in enumerate(shape.choices)}
    return conversion.register(code, tables.tabulate(code, value, places.__getitem__, MISFIT))


def _store_option(
    code: Flow, shape: UnionShape, address: Operand, value: Value, group: str
) -> None:
    index = next((i for i, option in enumerate(shape.options) if _is_of_kind(option, value)), None)
    if index is None:
        code.trap(MISFIT)
    for other, (option, start) in enumerate(zip(shape.options, shape.offsets)):
        if other == index:
            store(code, option, code.offset(address, start), value, group)
        elif option.size:
            zero(code, code.offset(address, start), option.size)
    store(code, shape.parts[-1], code.offset(address, shape.offsets[-1]), Known(index), group)


def zero(code: Flow, address: Operand, size: Operand | int) -> None:
    code.append("zero", (), address, ir.integer(size) if isinstance(size, int) else size)


def _store_aggregate(code: Flow, shape: Any, address: Operand, value: Value) -> None:
    source: Any = type_of(value)
    if isinstance(source, ViewType) and source.shape == shape and not _is_few_numbers(shape):
        code.append("copy", (), address, conversion.register(code, value), ir.integer(shape.size))
    elif isinstance(shape, SparseShape):
        constants = (Known(part.value) for part in shape.fields if isinstance(part, ConstantShape))
        parts = unfold(code.call_prelude(shape.kind.parts, value, *constants))
        for name, part in zip(shape.names, sequences.unpack(code, parts, len(shape.names))):
            store_field(code, shape, address, name, part)
    elif isinstance(shape, KeyedShape):
        zero(code, address, shape.size)
        code.call_prelude(shape.kind.load, Runtime(ViewType(shape, True), (address,)), value)
    elif isinstance(shape, RecordShape):
        for name in shape.names:
            store_field(code, shape, address, name, code.get_attribute(value, name))
    else:
        count = sequences.count_of(code, value)
        code.guard(code.emit("eq" if shape.always_full else "ule", count, shape.capacity), MISFIT)
        sequences.each(code, value, partial(store_item, code, shape, address))
        if not shape.always_full:
            spare = code.emit("mul", code.emit("sub", shape.capacity, count), shape.item.size)
            zero(code, flat.item_address(code, shape, address, count), spare)
            set_length(code, shape, address, count)


def _is_few_numbers(shape: Shape) -> bool:
    """Copied one by one, these stay in registers, and no wide load waits on narrow stores."""
    return (
        isinstance(shape, RecordShape)
        and len(shape.fields) <= _FIELD_BY_FIELD
        and all(isinstance(field, NumberShape) for field in shape.fields)
    )


def store_item(code: Flow, shape: Any, address: Operand, index: Operand, item: Value) -> None:
    store(code, shape.item, flat.item_address(code, shape, address, index), item)


def store_field(code: Flow, record: RecordShape, address: Operand, name: str, value: Value) -> None:
    shape, place = flat.field_of(code, record, address, name)
    store(code, shape, place, value, flat.field_group(record, name))


def set_length(code: Flow, shape: SequenceShape, address: Operand, count: Operand) -> None:
    code.store(
        code.offset(address, shape.length_offset), count, flat.access(shape.length, "length")
    )
