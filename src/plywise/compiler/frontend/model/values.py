"""What an expression stands for while it is being compiled."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeGuard

from plywise.compiler.errors import NotCompilable, with_article
from plywise.compiler.frontend.model.types import (
    BOOL,
    INT,
    LONG,
    NATURAL,
    FrozenType,
    Knowledge,
    ListType,
    ObjectType,
    Scalar,
    Static,
    TupleType,
    Type,
    UnionType,
    ViewType,
)
from plywise.compiler.ir import Literal, Operand
from plywise.compiler.layout.memory import Array, Slots
from plywise.compiler.layout.shapes import (
    ASCII,
    ArrayShape,
    SlotsShape,
    is_array_class,
    is_value_class,
    items_of,
    members_of,
    numpy_code,
    same_constant,
)
from plywise.compiler.prelude import text
from plywise.compiler.prelude.longs import split
from plywise.compiler.prelude.ranges import Range
from plywise.core.bits import Bits

if TYPE_CHECKING:
    from plywise.compiler.frontend.model.frames import Frame
    from plywise.compiler.frontend.model.source import Definition


MAX_WORDS = 2000


_UNFOLDED_LENGTH = 8


_IMMUTABLE = (int, float, str, bytes, tuple, range, frozenset, Enum, type(None))


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """A real Python object, known at compile time."""

    value: Any


@dataclass(frozen=True, slots=True)
class Runtime:
    """Registers. The type is never `Static` or a `TupleType`: those are `Known` and `Pack`."""

    type: Type
    parts: tuple[Operand, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Pack:
    """Values that travel together. `kind` is `tuple`, a value class, `Bound`, or a `Lazy`."""

    items: tuple[Value, ...]
    kind: Any = tuple


Value = Known | Runtime | Pack


Keywords = dict[str, Value]


class Spread(NamedTuple):
    """A starred argument whose length is not known until run time."""

    sequence: Value


Argument = Value | Spread


class Bound:
    """The kind of a `Pack` that holds a function and its first argument."""


@dataclass(frozen=True)
class Lazy:
    """The kind of a `Pack` that is an iterator, not yet started.

    Its items are a cell that records whether it has been used (None until it is given a name), a
    callable, and the arguments. `producer` tells apart iterators that cannot share registers.
    """

    producer: Definition | Callable[..., None]
    arguments: int


@dataclass(frozen=True)
class Closure:
    """A nested function. It reads its enclosing frame's variables when it is called.

    One that uses none of them has no frame, and can go wherever a module's function can.
    """

    compares_by_value = True

    definition: Definition
    identity: tuple[int, int] | None
    frame: Frame | None = field(compare=False)


@dataclass(frozen=True)
class BuiltinMethod:
    """A method of a number, a string or an `Array`, which the compiler supplies."""

    compares_by_value = True

    name: str


class Words(Knowledge):
    """The program's own strings, each held as an index. Those that it builds are `Text`."""

    def __init__(self) -> None:
        super().__init__()
        self.codes = {chr(code): code for code in range(ASCII)}

    def code(self, text: str) -> int:
        if text not in self.codes:
            if len(self.codes) > MAX_WORDS:
                raise NotCompilable("code with so many different strings cannot be compiled")
            self.codes[text] = len(self.codes)
            self.changed()
        return self.codes[text]


class _Unbound:
    """The value of a variable before it is assigned."""


UNBOUND = Known(_Unbound())
NOTHING = Known(None)


def integer(operand: Operand) -> Runtime:
    return Runtime(INT, (operand,))


def boolean(operand: Operand) -> Value:
    return Known(bool(operand.value)) if isinstance(operand, Literal) else Runtime(BOOL, (operand,))


def is_none(value: Value) -> bool:
    return isinstance(value, Known) and value.value is None


def is_union(value: Value) -> TypeGuard[Runtime]:
    return isinstance(value, Runtime) and isinstance(value.type, UnionType)


def is_lazy(value: Value) -> TypeGuard[Pack]:
    return isinstance(value, Pack) and isinstance(value.kind, Lazy)


def is_built(value: Value) -> bool:
    return implementation_class(value) is text.Text


def is_long(value: Value) -> bool:
    return type_of(value) == LONG


def is_array(value: Value) -> bool:
    return is_array_class(class_of(value))


def is_class(value: Value, base: type = object) -> TypeGuard[Known]:
    constant = value.value if isinstance(value, Known) else None
    return isinstance(constant, type) and issubclass(constant, base)


def is_small(number: int) -> bool:
    return -(1 << 63) <= number < 1 << 63


def is_scalar_constant(constant: object) -> bool:
    if type(constant) is int:
        return -(1 << 63) <= constant < 1 << 64
    if isinstance(constant, Enum):
        return constant in members_of(type(constant))
    return type(constant) in (bool, float, Bits, str) or numpy_code(type(constant)) is not None


def is_plain_constant(value: Value) -> TypeGuard[Known]:
    """Whether operators on it are pure, and give nothing that could be changed."""
    return isinstance(value, Known) and (
        isinstance(value.value, _IMMUTABLE) or is_scalar_constant(value.value)
    )


def unfold(value: Value) -> Value:
    """A constant range, long int, short tuple or value class's instance, as a `Pack`."""
    if not isinstance(value, Known):
        return value
    constant = value.value
    if isinstance(constant, range):
        constant = Range(constant.start, constant.stop, constant.step)
    if type(constant) is int and not is_scalar_constant(constant):
        constant = split(constant) or constant
    kind = type(constant)
    if kind in (Closure, BuiltinMethod):
        return value
    if is_value_class(kind) or (kind is tuple and len(constant) <= _UNFOLDED_LENGTH):
        return Pack(tuple(map(Known, items_of(constant))), kind)
    return value


def make_tuple(items: list[Value] | tuple[Value, ...]) -> Value:
    if all(isinstance(item, Known) and not isinstance(item.value, Closure) for item in items):
        return Known(tuple(item.value for item in items))  # type: ignore[union-attr]
    return Pack(tuple(items))


def type_of(value: Value) -> Type:
    if isinstance(value, Runtime):
        return value.type
    if isinstance(value, Known) and is_scalar_constant(value.value):
        is_large = type(value.value) is int and value.value >= 1 << 63
        return NATURAL if is_large else Scalar(type(value.value))
    value = unfold(value)
    if isinstance(value, Pack):
        return TupleType(tuple(map(type_of, value.items)), value.kind)
    assert isinstance(value, Known)
    return Static(value.value)


def assemble(whole: Type, parts: Iterator[Operand]) -> Value:
    """The value of a type, taking as many registers as it needs."""
    if isinstance(whole, Static):
        return Known(whole.value)
    if isinstance(whole, TupleType):
        return Pack(tuple(assemble(item, parts) for item in whole.items), whole.kind)
    return Runtime(whole, tuple(next(parts) for _ in whole.machines))


def implementation_class(value: Value) -> Any:
    """The class whose methods a value has: for a set, the prelude's. None for a union."""
    if isinstance(value, Known):
        return type(value.value)
    if isinstance(value, Pack):
        return Lazy if isinstance(value.kind, Lazy) else value.kind
    held = value.type
    if isinstance(held, Scalar | ListType | FrozenType):
        return held.kind
    if isinstance(held, ObjectType):
        return held.layout.kind
    if isinstance(held, ViewType):
        borrowed = {ArrayShape: Array, SlotsShape: Slots}.get(type(held.shape))
        return borrowed or held.shape.kind  # type: ignore[attr-defined]
    return None


def class_of(value: Value) -> Any:
    """The class that the value has in Python."""
    kind = implementation_class(value)
    return getattr(kind, "stands_for", kind)


def describe(value: Value) -> str:
    kind = class_of(value)
    return {Lazy: "iterator", None: "value", Bound: "method"}.get(kind) or kind.__name__


def a_or_an(value: Value) -> str:
    return with_article(describe(value))


def closures_in(whole: Type) -> list[Closure]:
    """The nested functions in a type that are tied to a frame."""
    constants = (part.value for part in whole.walk() if isinstance(part, Static))
    return [value for value in constants if isinstance(value, Closure) and value.frame]


def same(one: Value, other: Value) -> bool:
    if one is other:
        return True
    if isinstance(one, Known) and isinstance(other, Known):
        return same_constant(one.value, other.value)
    if isinstance(one, Pack) and isinstance(other, Pack):
        alike = one.kind == other.kind and len(one.items) == len(other.items)
        return alike and all(map(same, one.items, other.items))
    return isinstance(one, Runtime) and one == other
