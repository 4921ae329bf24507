"""The instructions behind the prelude's primitives, which `prelude.primitives` describes."""

import dataclasses
import itertools
from functools import partial
from typing import Any

from plywise.compiler import abi, ir
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.calling.registry import implements
from plywise.compiler.frontend.control import iteration
from plywise.compiler.frontend.data import (
    conversion,
    folding,
    heap,
    sequences,
    stores,
    tables,
    unpacking,
)
from plywise.compiler.frontend.model.classes import is_generated, record_of, sequence_kind, special
from plywise.compiler.frontend.model.types import (
    NONE,
    FrozenType,
    ObjectType,
    Scalar,
    TupleType,
    Type,
    UnionType,
    ViewType,
)
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Known,
    Pack,
    Runtime,
    Value,
    a_or_an,
    boolean,
    class_of,
    implementation_class,
    integer,
    is_lazy,
    type_of,
    unfold,
)
from plywise.compiler.frontend.operations import attributes, comparisons, mutation, numbers
from plywise.compiler.layout.shapes import (
    RecordShape,
    SequenceShape,
    Shape,
    field_names,
    is_value_class,
)
from plywise.compiler.prelude import builtins, lists, primitives
from plywise.core.values import attribute_values

_PICKLING = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__new__")


implements(primitives.changing, by_type=True)(mutation.changing)
implements(primitives.plain, by_type=True)(numbers.plain)


@implements(primitives.item)
def _item(code: Flow, items: Value, index: Value) -> Value:
    return sequences.item(code, items, numbers.to_int(code, index))


@implements(primitives.put, by_type=True)
def _put(code: Flow, items: Value, index: Value, new: Value) -> None:
    mutation.put(code, items, numbers.to_int(code, index), new)


@implements(primitives.overwrite)
def _overwrite(code: Flow, items: Any, index: Value, new: Value) -> None:
    stores.store_item(code, items.type.shape, items.parts[0], numbers.to_int(code, index), new)


@implements(primitives.push, by_type=True)
def _push(code: Flow, items: Value, new: Value) -> None:
    mutation.push(code, items, heap.share(code, new))


@implements(primitives.truncate, by_type=True)
def _truncate(code: Flow, items: Value, count: Value) -> None:
    mutation.truncate(code, items, numbers.to_int(code, count))


@implements(primitives.drop_first, by_type=True)
def _drop_first(code: Flow, queue: Runtime) -> Value:
    if isinstance(queue.type, ViewType):
        return code.call_prelude(lists.pop, queue, Known(0))
    first = heap.item(code, queue, ir.integer(0))
    heap.drop_first(code, queue)
    return first


@implements(primitives.blank)
def _blank(code: Flow, count: Value) -> Value:
    length = count.value if isinstance(count, Known) else numbers.to_int(code, count)
    return heap.create(code, heap.new_list(code), length, 0)


@implements(primitives.collected)
def _collected(code: Flow, items: Value) -> Value:
    return iteration.collect(code, items)


@implements(primitives.like, by_type=True)
def _like(code: Flow, model: Value, built: Runtime) -> Value:
    return heap.freeze(code, built) if sequence_kind(model) is tuple else built


@implements(primitives.detached, by_type=True)
def _detached(code: Flow, value: Value) -> Value:
    held = type_of(value)
    is_flat = isinstance(held, ViewType) and held.writable
    return unpacking.detach(code, value, "copy") if is_flat else NOTHING


@implements(primitives.twin_of, by_type=True)
def _twin_of(code: Flow, value: Value, copier: Value) -> Value:
    held, kind = type_of(value), implementation_class(value)
    record = record_of(value)
    is_custom = any(
        getattr(kind, hook, None) is not getattr(object, hook, None) for hook in _PICKLING
    )
    if is_custom or hasattr(kind, "stands_for") or not (record or isinstance(held, ObjectType)):
        code.refuse(f"copy() of {a_or_an(value)}")
    twin = heap.new_object(code, kind)
    layout = held.layout.note(code.unit) if isinstance(held, ObjectType) else None
    for name in list(layout.attributes) if layout else record.names:  # type: ignore[union-attr]
        with code.tagged(name):
            part = code.call(copier, [attributes.get(code, value, name)])
        heap.set_attribute(code, twin, name, part)
    return twin


@implements(primitives.extent_of, by_type=True)
def _extent_of(code: Flow, value: Value) -> Value:
    if not isinstance(value, Runtime) or not getattr(value.type, "writable", True):
        return NOTHING
    start = code.emit("ptrtoint", value.parts[0])
    size = value.type.shape.size if isinstance(value.type, ViewType) else 1
    return Pack((integer(start), integer(code.emit("add", start, size))))


@implements(primitives.is_immutable, by_type=True)
def _is_immutable(code: Flow, value: Value) -> Value:
    def holds(part: Type) -> bool:
        if isinstance(part, ViewType):
            return _is_all_tuples(part.shape)
        if isinstance(part, TupleType | FrozenType):
            is_bundle = isinstance(part.kind, type) and is_value_class(part.kind)
            return part.kind in (tuple, bytes) or is_bundle
        return isinstance(part, Scalar | UnionType) or part == NONE

    return Known(all(map(holds, type_of(value).walk())))


def _is_all_tuples(shape: Shape) -> bool:
    is_mutable = isinstance(shape, RecordShape | SequenceShape) and shape.kind is not tuple
    return not is_mutable and all(map(_is_all_tuples, shape.parts))


@implements(primitives.is_sequence)
def _is_sequence(code: Flow, value: Value) -> Value:
    return Known(sequences.is_sequence(value))


@implements(primitives.is_iterator, by_type=True)
def _is_iterator(code: Flow, value: Value) -> Value:
    return Known(is_lazy(value))


@implements(primitives.by_types)
def _by_types(code: Flow, function: Value, one: Value, other: Value) -> Value:
    return conversion.dispatch_pair(code, one, other, lambda *two: code.call(function, two))


@implements(primitives.fixed_length)
def _fixed_length(code: Flow, value: Value) -> Value:
    return Known(sequences.fixed_length(value))


@implements(primitives.matches)
def _matches(code: Flow, one: Value, other: Value) -> Value:
    return boolean(comparisons.equal(code, one, other))


@implements(primitives.find_key)
def _find_key(code: Flow, keys: Value, key: Value) -> Value:
    return conversion.dispatch(code, key, partial(tables.find_key, code, keys))


@implements(primitives.ordinal, by_type=True)
def _ordinal(code: Flow, value: Value) -> Value:
    if class_of(value) is str:
        return tables.spelling_hash(code, value)
    return integer(conversion.register(code, value))


@implements(primitives.fields_of, by_type=True)
def _fields_of(code: Flow, value: Value) -> Value:
    pack, kind = unfold(value), implementation_class(value)
    if isinstance(pack, Pack) and issubclass(kind, builtins.Keywords):
        return Pack(pack.items)
    if not isinstance(pack, Pack) or is_lazy(pack) or not is_generated(kind.__hash__):
        code.refuse(f"{a_or_an(value)} in a set, or as a dict's key,")
    is_hashed = (f.compare if f.hash is None else f.hash for f in dataclasses.fields(kind))
    return Pack(tuple(itertools.compress(pack.items, is_hashed)))


@implements(attribute_values, by_type=True)
def _attribute_values(code: Flow, value: Value) -> Value:
    held, kind, record = type_of(value), implementation_class(value), record_of(value)
    if isinstance(held, ObjectType):
        names = tuple(held.layout.note(code.unit).attributes)
    elif record or is_value_class(kind):
        names = record.names if record else field_names(kind)
    else:
        code.refuse(f"{a_or_an(value)} in an observation or a move")
    return Pack(tuple(attributes.get(code, value, name) for name in sorted(names)))


@implements(primitives.has_own_hash, by_type=True)
def _has_own_hash(code: Flow, value: Value) -> Value:
    return Known(bool(special(value, "__hash__")))


@implements(primitives.number_kind, by_type=True)
def _number_kind(code: Flow, dtype: Value) -> Value:
    from plywise.compiler.layout.arrays import cell_class

    kind = folding.fold(code, cell_class, dtype) if isinstance(dtype, Known) else NOTHING
    if kind.value is None:
        code.refuse("this dtype")
    return kind


@implements(primitives.tabulated)
def _tabulated(code: Flow, pattern: Known, character: Value) -> Value:
    return tables.tabulate(code, character, lambda one: bool(pattern.value.match(one)), "")


@implements(primitives.in_some_order)
def _in_some_order(code: Flow) -> Value:
    code.guard_number(abi.SET_ORDER)
    return Known(code.program.reverses_sets)


@implements(primitives.fail)
def _fail(code: Flow, reason: Known) -> Value:
    code.trap(reason.value)


@implements(primitives.refuse)
def _refuse(code: Flow, what: Known) -> Value:
    code.refuse(what.value)
