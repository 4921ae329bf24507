"""Lists and objects in the arena: a bump allocator that is reset on leaving a boundary.

A list is a header (address of the items, length, capacity). Each register of an item or an
attribute takes one word. An object starts with a word that says which attributes have been set.
"""

from collections.abc import Hashable

from plywise.compiler import abi, ir
from plywise.compiler.errors import Location
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.building.unit import Program, Unit
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model.types import (
    NEVER,
    Fact,
    FrozenType,
    Layout,
    ListType,
    ObjectType,
    TupleType,
    Type,
)
from plywise.compiler.frontend.model.values import (
    Lazy,
    Pack,
    Runtime,
    Value,
    assemble,
    closures_in,
    is_lazy,
    is_none,
    is_union,
    type_of,
)
from plywise.compiler.ir import Access, Machine, Operand

WORD = 8
FIRST_CAPACITY = 16
MAX_LENGTH = 1 << 32
MAX_ATTRIBUTES = 64

CELL = Type()
"""The type of an address that only the compiler's own code uses."""

USE = Access("q", "use")
FRESH, STARTED, EXHAUSTED = range(3)
"""What the cell of an iterator holds."""

_ITEMS, _LENGTH, _CAPACITY = Access("P", "items"), Access("q", "length"), Access("q", "capacity")
_HEADER = {_ITEMS: 0, _LENGTH: 1, _CAPACITY: 2}
_PRESENT = Access("q", "present")
_CODES = {Machine.BOOL: "?", Machine.INT: "q", Machine.FLOAT: "d", Machine.POINTER: "P"}
_TOO_MUCH = "one call made more lists than compiled code has room for"


def allocate(code: Flow, size: Operand | int) -> Operand:
    code.unit.allocates = True
    top = code.load_context(abi.ARENA_TOP, "P")
    end = code.offset(top, size)
    code.guard(code.emit("ule", end, code.load_context(abi.ARENA_END, "P")), _TOO_MUCH)
    code.store_context(abi.ARENA_TOP, end, "P")
    return top


def _get(code: Flow, header: Operand, field: Access) -> Operand:
    return code.load(code.offset(header, _HEADER[field], WORD), field)


def _set(code: Flow, header: Operand, field: Access, value: Operand | int) -> None:
    code.store(code.offset(header, _HEADER[field], WORD), value, field)


def _load(code: Flow, address: Operand, held: Type, group: str) -> Value:
    if held == NEVER:
        code.trap("a value was read before any was stored")
    parts = (
        code.load(code.offset(address, index, WORD), Access(_CODES[m], group + _CODES[m]))
        for index, m in enumerate(held.machines)
    )
    return assemble(held, parts)


def _store(code: Flow, address: Operand, value: Value, held: Type, group: str) -> None:
    for index, part in enumerate(conversion.convert(code, value, held)):
        kind = _CODES[part.machine]
        code.store(code.offset(address, index, WORD), part, Access(kind, group + kind))


def _admit(code: Flow, fact: Fact, value: Value) -> None:
    if closures_in(type_of(value)):
        code.refuse("keeping a nested function or a generator expression in a list or an object")
    fact.widen(type_of(value))


def item_type(code: Flow, sequence: Type) -> Type:
    if isinstance(sequence, ListType):
        return code.read(sequence.items)
    assert isinstance(sequence, FrozenType)
    return sequence.item


def _stride(code: Flow, sequence: Type) -> int:
    return WORD * len(item_type(code, sequence).machines)


def new_list(code: Flow, kind: type = list, *tags: Hashable) -> ListType:
    """The type of the lists that are made here."""
    return ListType(code.fact("list", *tags), kind)


def create(
    code: Flow, sequence: Type, length: Operand | int = 0, capacity: int = FIRST_CAPACITY
) -> Runtime:
    """A list whose first `length` items the caller must `put`."""
    room: Operand | int
    header_size, stride = WORD * len(_HEADER), _stride(code, sequence)
    if isinstance(length, int):
        room = max(length, capacity)
        header = allocate(code, header_size + room * stride)
    else:
        code.guard(code.emit("ult", length, MAX_LENGTH), _TOO_MUCH)
        room = length
        header = allocate(code, code.emit("add", code.emit("mul", length, stride), header_size))
    _set(code, header, _ITEMS, code.offset(header, header_size))
    _set(code, header, _LENGTH, length)
    _set(code, header, _CAPACITY, room)
    return Runtime(sequence, (header,))


def from_items(code: Flow, sequence: Type, items: list[Value] | tuple[Value, ...]) -> Runtime:
    if isinstance(sequence, ListType):
        for item in items:
            _admit(code, sequence.items, item)
    created = create(
        code, sequence, len(items), FIRST_CAPACITY if isinstance(sequence, ListType) else 0
    )
    for index, item in enumerate(items):
        put(code, created, ir.integer(index), item)
    return created


def length(code: Flow, sequence: Runtime) -> Operand:
    return _get(code, sequence.parts[0], _LENGTH)


def start(code: Flow, header: Operand) -> Operand:
    return _get(code, header, _ITEMS)


def _address(code: Flow, sequence: Runtime, index: Operand) -> Operand:
    return code.offset(start(code, sequence.parts[0]), index, _stride(code, sequence.type))


def item(code: Flow, sequence: Runtime, index: Operand) -> Value:
    return _load(code, _address(code, sequence, index), item_type(code, sequence.type), "item")


def put(code: Flow, sequence: Runtime, index: Operand, value: Value) -> None:
    if isinstance(sequence.type, ListType):
        _admit(code, sequence.type.items, value)
    _store(code, _address(code, sequence, index), value, item_type(code, sequence.type), "item")


def push(code: Flow, sequence: Runtime, value: Value) -> None:
    assert isinstance(sequence.type, ListType)
    _admit(code, sequence.type.items, value)
    header, count = sequence.parts[0], length(code, sequence)

    def grow() -> None:
        stride = ir.integer(_stride(code, sequence.type))
        grower = code.program.remember("grower", None, lambda: _Grower(code.program).settle())
        code.append("call", (), header, stride, detail=grower.function)

    code.unit.allocates = True
    code.choose(code.emit("eq", count, _get(code, header, _CAPACITY)), grow)
    put(code, sequence, count, value)
    _set(code, header, _LENGTH, code.emit("step", count, 1))


class _Grower(Unit):
    """The function that moves a full list's items to a larger place."""

    def __init__(self, program: Program) -> None:
        super().__init__(program, "grow", Location(__file__, 1))
        self.function.rarely_called = True

    def build(self, code: Flow) -> None:
        header, stride = ir.Register(Machine.POINTER), ir.Register(Machine.INT)
        self.function.parameters = [header, stride]
        count = _get(code, header, _LENGTH)
        capacity = code.emit("add", code.emit("mul", count, 2), FIRST_CAPACITY)
        items = allocate(code, code.emit("mul", capacity, stride))
        code.append("copy", (), items, _get(code, header, _ITEMS), code.emit("mul", count, stride))
        _set(code, header, _ITEMS, items)
        _set(code, header, _CAPACITY, capacity)
        code.end("return")


def truncate(code: Flow, sequence: Runtime, count: Operand) -> None:
    _set(code, sequence.parts[0], _LENGTH, count)


def drop_first(code: Flow, sequence: Runtime) -> None:
    header = sequence.parts[0]
    _set(code, header, _ITEMS, _address(code, sequence, ir.integer(1)))
    for field in (_LENGTH, _CAPACITY):
        _set(code, header, field, code.emit("sub", _get(code, header, field), 1))


def freeze(code: Flow, sequence: Runtime, kind: type = tuple) -> Runtime:
    """The same list as a tuple. Nothing else may refer to it."""
    return Runtime(FrozenType(item_type(code, sequence.type), kind), sequence.parts)


def refreeze(code: Flow, value: Value, target: FrozenType) -> Runtime:
    """A copy of a tuple with wider items."""
    if isinstance(value, Pack):
        return from_items(code, target, value.items)
    assert isinstance(value, Runtime)
    count = length(code, value)
    copy = create(code, target, count)
    code.count(
        ir.integer(0),
        lambda index: code.emit("slt", index, count),
        lambda index: put(code, copy, index, item(code, value, index)),
    )
    return copy


def new_object(code: Flow, kind: type, *tags: Hashable) -> Runtime:
    layout = code.unit.layouts.setdefault(code.site("object", kind, *tags), Layout(kind))
    address = allocate(code, WORD * _words_before(code, layout, None))
    code.store(address, 0, _PRESENT)
    return Runtime(ObjectType(layout), (address,))


def _words_before(code: Flow, layout: Layout, name: str | None) -> int:
    words = 1
    for other, fact in sorted(layout.note(code.unit).attributes.items()):
        if other == name:
            break
        words += len(code.read(fact).machines)
    return words


def _presence_bit(code: Flow, layout: Layout, name: str) -> int | None:
    """None where every attribute is set before any is read: in the prelude, and in positions."""
    if layout.flat or hasattr(layout.kind, "stands_for"):
        return None
    if len(layout.root.attributes) > MAX_ATTRIBUTES:
        code.refuse(f"an object with more than {MAX_ATTRIBUTES} attributes")
    return 1 << sorted(layout.root.attributes).index(name)


def is_set(code: Flow, instance: Runtime, name: str) -> Operand:
    assert isinstance(instance.type, ObjectType)
    layout = instance.type.layout.note(code.unit)
    if name not in layout.attributes:
        return ir.boolean(False)
    bit = _presence_bit(code, layout, name)
    if bit is None:
        return ir.boolean(True)
    return code.emit("ne", code.emit("and", code.load(instance.parts[0], _PRESENT), bit), 0)


def get_attribute(code: Flow, instance: Runtime, name: str) -> Value:
    assert isinstance(instance.type, ObjectType)
    layout = instance.type.layout
    held = code.read(layout.attribute(name))
    address = code.offset(instance.parts[0], _words_before(code, layout, name), WORD)
    return _load(code, address, held, f"{name} ")


def set_attribute(code: Flow, instance: Runtime, name: str, value: Value) -> None:
    assert isinstance(instance.type, ObjectType)
    layout, base = instance.type.layout, instance.parts[0]
    _admit(code, layout.attribute(name), value)
    address = code.offset(base, _words_before(code, layout, name), WORD)
    _store(code, address, value, code.read(layout.attribute(name)), f"{name} ")
    if (bit := _presence_bit(code, layout, name)) is not None:
        code.store(base, code.emit("or", code.load(base, _PRESENT), bit), _PRESENT)


def share(code: Flow, value: Value) -> Value:
    """Once an iterator has a name it can be used twice, so it needs a cell that says so."""
    held = type_of(value)
    if not any(isinstance(t, TupleType) and isinstance(t.kind, Lazy) for t in held.walk()):
        return value
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: share(code, option))
    if not isinstance(value, Pack):
        return value
    if not is_lazy(value):
        return Pack(tuple(share(code, item) for item in value.items), value.kind)
    if not is_none(value.items[0]):
        return value
    cell = allocate(code, WORD)
    code.store(cell, FRESH, USE)
    return Pack((Runtime(CELL, (cell,)), *value.items[1:]), value.kind)
