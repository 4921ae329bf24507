"""Giving a position real Python references for the length of one call.

In flat memory a field's list has no identity, so `old = self.row; self.row = [...]` would change
`old`. Where rules rebind a list, they run on an object in the arena whose rebound fields are true
lists, and the result is packed again afterwards. Every other game pays nothing.
"""

from collections.abc import Hashable

from plywise.compiler.errors import with_article
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, flat, heap, sequences, stores
from plywise.compiler.frontend.model.types import Layout, ObjectType, ViewType
from plywise.compiler.frontend.model.values import Known, Pack, Runtime, Value, is_union, type_of
from plywise.compiler.ir import Operand
from plywise.compiler.layout.shapes import RecordShape, SequenceShape, Shape
from plywise.compiler.positions import Position, defaults_of, fields_of, has_plain_constructor


def is_affected(shape: Shape, rebound: frozenset[Shape]) -> bool:
    return any(shape.contains(part) for part in rebound)


def check_assignable(field: Shape, layout: Layout) -> None:
    """A field that was left in flat memory must be unpacked too before it can be rebound."""
    if not is_affected(field, layout.unpacked) and (aliased := flat.by_reference(field)):
        raise stores.Rebound(aliased)


def unpack(code: Flow, record: RecordShape, address: Operand, rebound: frozenset[Shape]) -> Runtime:
    instance = heap.new_object(code, record.kind, rebound)
    assert isinstance(instance.type, ObjectType)
    instance.type.layout.flat, instance.type.layout.unpacked = record, rebound
    for name, shape in zip(record.names, record.fields):
        value = flat.load_field(code, record, address, name, writable=True)
        if is_affected(shape, rebound):
            value = detach(code, value, (name, rebound))
        heap.set_attribute(code, instance, name, value)
    return instance


def pack(code: Flow, instance: Runtime, address: Operand) -> None:
    """Write an unpacked position back to where it came from."""
    assert isinstance(instance.type, ObjectType)
    layout = instance.type.layout
    assert layout.flat is not None
    for name, shape in zip(layout.flat.names, layout.flat.fields):
        if is_affected(shape, layout.unpacked) or not flat.by_reference(shape):
            stores.store_field(
                code, layout.flat, address, name, heap.get_attribute(code, instance, name)
            )


def copy_position(code: Flow, position: Value) -> Value:
    held = type_of(position)
    record = held.layout.flat if isinstance(held, ObjectType) else getattr(held, "shape", None)
    if not isinstance(record, RecordShape):
        code.refuse("copying this position")
    address = heap.allocate(code, record.size)
    stores.zero(code, address, record.size)
    code.effects.note_read(held)
    stores.store(code, record, address, position)
    if isinstance(held, ObjectType):
        return unpack(code, record, address, held.layout.unpacked)
    return Runtime(ViewType(record, True), (address,))


def new_position(
    code: Flow, kind: type[Position], values: list[Value], named: dict[str, Value]
) -> Value:
    """A position's constructor. The result is laid out as the others of its class are."""
    record = code.program.positions.get(kind)
    given = dict(zip(fields_of(kind), values)) | named
    is_misused = len(given) < len(values) + len(named) or given.keys() - fields_of(kind)
    if not record or is_misused or not has_plain_constructor(kind):
        code.refuse(f"making {with_article(kind.__name__)} this way")
    address = heap.allocate(code, record.size)
    stores.zero(code, address, record.size)
    defaults = defaults_of(kind)
    for name in record.names:
        if name not in given and name not in defaults:
            code.trap(f"`{name}` was given no value")
        with code.tagged(name):
            stores.store_field(
                code, record, address, name, given.get(name) or Known(defaults[name])
            )
    return Runtime(ViewType(record, True), (address,))


def detach(code: Flow, value: Value, path: Hashable) -> Value:
    """A deep copy in the arena of a value that was loaded from flat memory."""
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: detach(code, option, path))
    if isinstance(value, Pack):
        items = (detach(code, item, (path, index)) for index, item in enumerate(value.items))
        return Pack(tuple(items), value.kind)
    held = type_of(value)
    if not isinstance(held, ViewType):
        return value
    shape = held.shape
    if isinstance(shape, RecordShape):
        code.effects.note_read(held)
        instance = heap.new_object(code, shape.kind, path)
        for name in shape.names:
            field = flat.load_field(code, shape, conversion.register(code, value), name, True)
            heap.set_attribute(code, instance, name, detach(code, field, (path, name)))
        return instance
    assert isinstance(shape, SequenceShape)
    count = sequences.count_of(code, value)
    kind = list if shape.kind is tuple else shape.kind
    copy = heap.create(code, heap.new_list(code, kind, path, shape), count)
    sequences.each(
        code, value, lambda i, item: heap.put(code, copy, i, detach(code, item, (path, 0)))
    )
    return heap.freeze(code, copy) if shape.kind is tuple else copy
